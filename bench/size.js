// What a page downloads: for the README's first example under each bundler, and before it can use the UMD bundle.
import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { bundlers, measureFirstExampleAsync } from "./support/firstExample.js";

export default async function measureSizeAsync() {
    const rows = [];
    for (const bundler of Object.keys(bundlers)) {
        const { entry, rest, decoder } = await measureFirstExampleAsync(bundler);
        rows.push(
            { name: `${bundler}: the entry`, value: entry.kB },
            { name: `${bundler}: all but the decoder`, value: entry.kB + rest.kB, target: "≤ 60" },
            { name: `${bundler}: the GeoTIFF decoder`, value: decoder.kB },
        );
    }
    const umd = gzipSync(fs.readFileSync("dist/babylon-clipmaps.umd.js")).length / 1000;
    return [...rows, { name: "UMD main file", value: umd }].map((row) => ({ ...row, unit: "kB gzipped" }));
}
