// What a page downloads before it can use the UMD bundle.
import fs from "node:fs";
import { gzipSync } from "node:zlib";

export default function measureSize() {
    const value = gzipSync(fs.readFileSync("dist/babylon-clipmaps.umd.js")).length / 1000;
    return [{ name: "UMD main file, gzipped", value, unit: "kB", target: "≤ 60" }];
}
