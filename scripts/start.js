// npm start -- [heightmap file or URL] [--port N] [--spacing M] [--width N] and so on, as in docs/playground.md
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { startPlayground } from "./playgroundServer.js";
import { shaderBuild } from "./shaders/build.js";

const names = "port width height sampleType bigEndian encoding channel spacing minHeight maxHeight sideFiles".split(
    " ",
);

try {
    const options = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const { port, ...query } = values;
    if (positionals.length > 1) {
        throw new Error(`Give one heightmap, not ${positionals.length}. Put a path that has spaces in quotes.`);
    }
    let [heights] = positionals;
    if (heights && !/^https?:\/\//.test(heights)) {
        // npm runs scripts in the project's folder, and says in INIT_CWD where it was called from.
        heights = path.resolve(process.env.INIT_CWD ?? ".", heights);
        if (!fs.statSync(heights, { throwIfNoEntry: false })?.isFile()) {
            throw new Error(`There is no file at ${heights}.`);
        }
    }
    console.log("Bundling the playground…");
    await (await shaderBuild()).watch();
    const { url } = await startPlayground({ heights, port, query, open: !!process.stdout.isTTY });
    console.log(`The playground is at ${url}`);
} catch (error) {
    console.error(error.message);
    process.exit(1);
}
