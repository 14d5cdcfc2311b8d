// Does to dist what an app's minifier cannot know to be safe. Source maps keep the real names.
import esbuild from "esbuild";
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { internalNames } from "./shrink/internalNames.js";
import { graphOf, joinModulesAsync, loadedWith, specifierOf } from "./shrink/joinModules.js";
import { publicNames } from "./shrink/publicNames.js";
import { shortenShadersIn } from "./shrink/shaderText.js";

const read = (file) => fs.readFileSync(file, "utf8");
const isGenerated = (file) => /[\\/]generated[\\/]/.test(file);
const filesIn = (folder, ending) =>
    fs
        .readdirSync(folder, { recursive: true })
        .filter((file) => file.endsWith(ending))
        .map((file) => path.join(folder, file))
        .sort();
const isIn = (folder, file) => file.startsWith(path.join("dist", folder, path.sep));

function shortenShaders() {
    const unpacker = "dist/shaders/unpackShader.js";
    fs.copyFileSync("scripts/shrink/unpackShader.js", unpacker);
    for (const file of filesIn("dist/shaders", ".js").filter(isGenerated)) {
        const module = read(file).replace(/^\/\/# sourceMappingURL.*/m, "");
        fs.writeFileSync(file, shortenShadersIn(module, specifierOf(unpacker, file)));
    }
}

async function shortenNamesAsync() {
    const { config } = ts.readConfigFile("tsconfig.build.json", read);
    const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
    const program = ts.createProgram(fileNames, options);
    const files = fileNames.filter((file) => !isGenerated(file)).map((file) => program.getSourceFile(file));
    const types = filesIn("dist", ".d.ts");
    const entries = types.filter((file) => path.basename(file) === "index.d.ts");
    // Workers' scripts are strings by now, and read the fields of what is cloned for them by the real names.
    const fields = new Set(filesIn("dist", ".worker.js").flatMap((file) => read(file).match(/\w+/g)));
    const names = internalNames(program, files, { ...publicNames(entries.map(read), types.map(read)), fields });
    await esbuild.build({
        entryPoints: filesIn("dist", ".js").filter((file) => fs.existsSync(`${file}.map`) && !isGenerated(file)),
        outdir: "dist",
        outbase: "dist",
        allowOverwrite: true,
        sourcemap: true,
        tsconfigRaw: {},
        charset: "utf8",
        mangleProps: new RegExp(`^(${Object.keys(names).join("|")})$`),
        mangleCache: names,
    });
}

/**
 * A bundler wraps, or cuts into a chunk of its own, each module that code loaded on demand imports too. So those that come
 * together anyway are joined: what every bundle has with the blocks, what every terrain and planet has besides, and
 * the part of both that also runs without Babylon.
 */
async function joinCommonCodeAsync() {
    const modules = filesIn("dist", ".js");
    const graph = await graphOf(modules, "dist");
    const blocks = loadedWith(graph, ["dist/blocks/index.js"]);
    const planet = loadedWith(graph, ["dist/terrain/planet/clipmapPlanet.js"]);
    const ground = [...loadedWith(graph, ["dist/terrain/clipmapTerrain.js"])].filter((file) => planet.has(file));
    const engineFree = loadedWith(graph, [
        "dist/core/index.js",
        ...modules.filter((file) => isIn("sources", file) || isIn("cli", file)),
    ]);
    const folderOf = (file) => (engineFree.has(file) ? "core" : blocks.has(file) ? "blocks" : "terrain");
    for (const folder of ["core", "blocks", "terrain"]) {
        const members = [...new Set([...blocks, ...ground])].filter((file) => folderOf(file) === folder);
        await joinModulesAsync(graph, members, path.resolve("dist", folder, "joined.js"));
    }
}

shortenShaders();
await shortenNamesAsync();
await joinCommonCodeAsync();
