// Writes the `generated` folders of src, so that users' bundlers see plain modules and need no configuration:
//   name.jobs.ts   → generated/name.worker.ts, the whole script of a worker as a string
//   name.inline.js → generated/name.ts, the module with its packages and WebAssembly inside it
//   name.table.js  → generated/name.ts, the module's default export as it is now, without the `packages` that it read
//   name.glsl.ts   → generated/name.ts, the shader functions that it exports, in GLSL and WGSL
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root, sourcesEndingIn, write } from "./generated.js";
import { shaderBuild } from "./shaders/build.js";

/** The licences of the packages that a bundle took code from, as a comment that minifiers keep. */
function licences(inputs) {
    const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
    const notices = [...folders].sort().map((folder) => {
        const read = (name) => fs.readFileSync(path.resolve(root, folder, name), "utf8");
        const { name, version, license } = JSON.parse(read("package.json"));
        const texts = fs
            .readdirSync(path.resolve(root, folder), { recursive: true })
            .filter((file) => /^(codec.)?licen[cs]e/i.test(file));
        return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
    });
    return notices.length ? `/*! Bundled packages:\n\n${notices.join("\n\n").replaceAll("*/", "* /")}\n*/\n` : "";
}

async function generate(from, name, options, wrap) {
    const { outputFiles, metafile } = await build({
        absWorkingDir: root,
        bundle: true,
        minify: true,
        write: false,
        metafile: true,
        target: "es2022",
        define: { "import.meta.url": '""' },
        loader: { ".wasm": "binary" },
        logLevel: "error",
        ...options,
    });
    const { inputs } = Object.values(metafile.outputs)[0];
    const used = Object.keys(inputs).filter((input) => inputs[input].bytesInOutput > 0);
    write(from, name, licences(used) + wrap(outputFiles[0].text));
}

const generateEach = (suffix, make) =>
    Promise.all(sourcesEndingIn(suffix).map((file) => make(file, path.basename(file, suffix))));

const shaders = await shaderBuild();
// esbuild has printed the cause.
await shaders.rebuild().catch(() => process.exit(1));
await shaders.dispose();

await generateEach(".inline.js", (file, name) =>
    generate(file, `${name}.ts`, { entryPoints: [file], format: "esm" }, (code) => code),
);
await generateEach(".table.js", async (file, name) => {
    const { default: table, packages } = await import(pathToFileURL(file));
    const notice = licences(packages.map((each) => `node_modules/${each}`));
    write(file, `${name}.ts`, `${notice}export default JSON.parse(${JSON.stringify(JSON.stringify(table))});\n`);
});
await generateEach(".jobs.ts", (file, name) => {
    const contents = `import * as jobs from ${JSON.stringify(file)};
        import { serveJobs } from "./src/sources/workers/serveJobs.ts";
        serveJobs(jobs);`;
    const options = { stdin: { contents, resolveDir: root }, format: "iife" };
    return generate(
        file,
        `${name}.worker.ts`,
        options,
        (code) => `export default ${JSON.stringify(code)} as string;\n`,
    );
});
