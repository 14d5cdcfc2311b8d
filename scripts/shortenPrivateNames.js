// Gives private members short names in dist, which an app's minifier cannot know to be safe. Source maps keep the real ones.
import esbuild from "esbuild";
import fs from "node:fs";
import path from "node:path";
import { shortenPrivateNames } from "./privateNames.js";

const filesIn = (folder, ending) =>
    fs
        .readdirSync(folder, { recursive: true })
        .filter((file) => file.endsWith(ending))
        .map((file) => path.join(folder, file))
        .sort();

const names = shortenPrivateNames(filesIn("src", ".ts").map((file) => fs.readFileSync(file, "utf8")));
await esbuild.build({
    entryPoints: filesIn("dist", ".js"),
    outdir: "dist",
    outbase: "dist",
    allowOverwrite: true,
    sourcemap: true,
    tsconfigRaw: {},
    charset: "utf8",
    mangleProps: new RegExp(`^(${Object.keys(names).join("|")})$`),
    mangleCache: names,
});
