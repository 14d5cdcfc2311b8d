// Writes the files that the hosted Node Material Editor imports. Runs after the compiler, on what that has written.
import fs from "node:fs";
import { createHostedBlocks } from "../dist/editor/hostedBlocks.js";

const folder = new URL("../dist/custom-blocks/", import.meta.url);
fs.mkdirSync(folder, { recursive: true });
for (const [name, block] of Object.entries(createHostedBlocks())) {
    fs.writeFileSync(new URL(`${name}.json`, folder), `${JSON.stringify(block, null, 2)}\n`);
}
