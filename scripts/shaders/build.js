// Runs each name.glsl.ts of src, and writes the declarations that it exports to generated/name.ts, in both languages.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { context } from "esbuild";
import { root, sourcesEndingIn, write } from "../generated.js";
import * as scope from "./scope.js";
import { generatedOf, homesOf, moduleCode } from "./write.js";

/** Starts each template with its place, for errors. */
function load({ path: file }) {
    const lines = fs.readFileSync(file, "utf8").split("\n");
    const name = path.relative(root, file).replaceAll("\\", "/");
    return {
        contents: lines.map((line, index) => line.replace(/\bglsl`/, `$&/*${name}:${index + 1}*/`)).join("\n"),
        loader: "ts",
    };
}

function generate(files, bundle) {
    // Parsing takes seconds, so a module names what it was made from.
    const ownFiles = fs.readdirSync(import.meta.dirname).map((name) => path.join(import.meta.dirname, name));
    const inputs = bundle + ownFiles.map((file) => fs.readFileSync(file)).join("");
    const stamp = `// Made from inputs ${createHash("sha1").update(inputs).digest("hex")}.\n`;
    if (files.map(generatedOf).some((file) => !fs.existsSync(file) || !fs.readFileSync(file).includes(stamp))) {
        const module = {};
        new Function("module", "require", bundle)(module, () => scope);
        const homes = homesOf(files, module.exports.default);
        files.forEach((file) => write(file, path.basename(generatedOf(file)), stamp + moduleCode(file, homes)));
    }
}

/** @returns an esbuild context, to `rebuild` or `watch`, and then `dispose` */
export function shaderBuild() {
    let files;
    const setup = (build) => {
        build.onResolve({ filter: /^shaders$/ }, () => ({ path: "all", namespace: "shaders" }));
        build.onLoad({ filter: /^all$/, namespace: "shaders" }, () => {
            files = sourcesEndingIn(".glsl.ts");
            const imports = files.map((file, index) => `import * as m${index} from ${JSON.stringify(file)};`);
            const contents = `${imports.join("")} export default [${files.map((_, index) => `m${index}`)}];`;
            return { contents, resolveDir: root, watchDirs: files.map((file) => path.dirname(file)) };
        });
        build.onResolve({ filter: /\/scope\.js$/ }, () => ({ path: "scope", external: true }));
        build.onLoad({ filter: /\.glsl\.ts$/ }, load);
        build.onEnd(({ outputFiles }) => {
            try {
                outputFiles?.forEach(({ text }) => generate(files, text));
            } catch ({ message }) {
                return { errors: [{ text: message }] };
            }
        });
    };
    const options = { entryPoints: ["shaders"], bundle: true, format: "cjs", write: false, logLevel: "error" };
    return context({ ...options, absWorkingDir: root, plugins: [{ name: "shaders", setup }] });
}
