// Runs each name.glsl.ts of src, and writes the declarations that it exports to generated/name.ts, in both languages.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { context } from "esbuild";
import { root, sourcesEndingIn, write } from "../generated.js";
import * as scope from "./scope.js";

const relative = (from, to) => path.relative(from, to).replaceAll("\\", "/");
const generatedOf = (file) => path.join(file, "../generated", path.basename(file).replace(".glsl", ""));

/** Each declaration is a plain constant, so that bundlers drop the unused. `homes` has those that any file exports. */
function moduleCode(file, homes) {
    const from = (to) => `from "./${relative(path.dirname(generatedOf(file)), to).replace(/ts$/, "js")}";`;
    const lines = [`import type { IShaderFunction } ${from(`${root}/src/shaders/shaderFunction.ts`)}`];
    const names = new Map();
    const refer = (declaration) => names.get(declaration) ?? add(declaration, homes.get(declaration));
    const literal = (value) => (value.map ? `[${value.map(refer).join(", ")}]` : value === true || `\`${value}\``);

    function add(declaration, { home, name = `${declaration.name}${names.size}` } = {}) {
        names.set(declaration, name);
        if (home && home !== file) {
            lines.unshift(`import { ${name} } ${from(generatedOf(home))}`);
        } else {
            const members = Object.entries(declaration).filter(([key]) => key !== "symbols");
            const code = members.map(([key, value]) => `    ${key}: ${literal(value)},\n`).join("");
            lines.push(`\n${home ? "export " : ""}const ${name}: IShaderFunction = {\n${code}};`);
        }
        return name;
    }

    homes.forEach(({ home }, value) => home === file && value.wgsl && refer(value));
    return `${lines.join("\n")}\n`;
}

function generate({ text: bundle }) {
    // Parsing takes seconds, so a module names what it was made from.
    const own = fs.readdirSync(import.meta.dirname).map((name) => fs.readFileSync(new URL(name, import.meta.url)));
    const stamp = `// Made from inputs ${createHash("sha1").update(`${bundle}${own}`).digest("hex")}.\n`;
    const files = sourcesEndingIn(".glsl.ts");
    if (files.map(generatedOf).some((file) => !fs.existsSync(file) || !fs.readFileSync(file).includes(stamp))) {
        const run = new Function("module", "require", `${bundle}; return module.exports;`)({}, () => scope);
        const exportsOf = (home) => Object.entries(run(relative(`${root}/src`, home).replace(".glsl.ts", "")));
        const homes = new Map(files.flatMap((home) => exportsOf(home).map(([name, value]) => [value, { home, name }])));
        files.forEach((file) => write(file, path.basename(generatedOf(file)), stamp + moduleCode(file, homes)));
    }
}

function setup(build) {
    // Each template starts with its place, for errors.
    build.onLoad({ filter: /\.glsl\.ts$/ }, ({ path: file }) => {
        const mark = (line, index) => line.replace(/\bglsl`/, `$&/*${relative(root, file)}:${index + 1}*/`);
        return { contents: fs.readFileSync(file, "utf8").split("\n").map(mark).join("\n"), loader: "ts" };
    });
    build.onEnd(({ outputFiles }) => {
        try {
            outputFiles?.forEach(generate);
        } catch ({ message }) {
            return { errors: [{ text: message }] };
        }
    });
}

/** @returns an esbuild context, to `rebuild` or `watch`, and then `dispose` */
export function shaderBuild() {
    const stdin = { contents: "module.exports = (name) => require(`./src/${name}.glsl.ts`);", resolveDir: root };
    const options = { bundle: true, format: "cjs", external: ["*/scope.js"], write: false, logLevel: "error" };
    return context({ ...options, stdin, absWorkingDir: root, plugins: [{ name: "shaders", setup }] });
}
