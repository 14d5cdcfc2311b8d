// npm start -- [heightmap file or URL] [--imagery file or URL] [--port N] [--spacing M] and so on, as in docs/playground.md
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { startPlayground } from "./playgroundServer.js";
import { shaderBuild } from "./shaders/build.js";

const names =
    "port imagery width height sampleType bigEndian encoding channel spacing minHeight maxHeight sideFiles".split(" ");

function locate(input) {
    if (!input || /^https?:\/\//.test(input)) {
        return input;
    }
    // npm runs scripts in the project's folder, and says in INIT_CWD where it was called from.
    const file = path.resolve(process.env.INIT_CWD ?? ".", input);
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
        throw new Error(`There is no file at ${file}.`);
    }
    return file;
}

try {
    const options = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const { port, imagery, ...query } = values;
    if (positionals.length > 1) {
        throw new Error(`Give one heightmap, not ${positionals.length}. Put a path that has spaces in quotes.`);
    }
    const inputs = { heights: locate(positionals[0]), imagery: locate(imagery) };
    console.log("Bundling the playground…");
    await (await shaderBuild()).watch();
    const { url } = await startPlayground({ ...inputs, port, query, open: !!process.stdout.isTTY });
    console.log(`The playground is at ${url}`);
} catch (error) {
    console.error(error.message);
    process.exit(1);
}
