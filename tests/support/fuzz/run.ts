// node run.js TARGET FIRST_SEED COUNT FOLDER
// Prints each seed before its input is tried, and then a line of JSON that says what became of it.
import fs from "node:fs";
import { limits } from "../../../src/sources/formats/limits.js";
import { seeded } from "../random.js";
import { mutateBytes, mutateNumbers, mutateText, pick } from "./mutate.js";
import { targets } from "./targets.js";

// Far lower than the real limits, so that whatever gets past them stands out.
Object.assign(limits, { bytes: 2 ** 21, samplesWithoutOverviews: 2 ** 19 });

const [name, first, count, folder] = process.argv.slice(2);
for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
    const random = seeded(seed);
    // Seed 0 changes nothing, which shows that the inputs start out valid.
    const using = (mutate, keep) => (value) => (seed ? mutate(random, value) : keep(value));
    const change = {
        pick: (items) => (seed ? pick(random, items) : items[0]),
        bytes: using(mutateBytes, Buffer.from),
        text: using(mutateText, String),
        numbers: using(mutateNumbers, Array.from),
    };
    fs.writeSync(1, `{"seed":${seed}`);
    const start = process.cpuUsage();
    let error;
    try {
        await targets[name](change, folder);
    } catch (thrown) {
        error = `${thrown?.name}: ${thrown?.message}`.slice(0, 400);
    }
    const { user, system } = process.cpuUsage(start);
    const outcome = { error, seconds: (user + system) / 1e6, megabytes: process.resourceUsage().maxRSS / 1024 };
    fs.writeSync(1, `,${JSON.stringify(outcome).slice(1)}\n`);
}
