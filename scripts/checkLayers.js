// Fails when a folder of src imports from a folder below it, when an engine-free folder imports Babylon, or when files
// import each other in a cycle, even for types alone.
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";

const layers = ["core", "shaders", "sources", "runtime", "blocks", "terrain", "editor"];
const engineFree = ["core", "shaders", "sources", "cli"];
const source = path.resolve(process.argv[2] ?? "src");

const folderOf = (file) => path.relative(source, file).split(path.sep)[0];
const importable = (folder) =>
    folder === "cli" ? ["core", "sources", "cli"] : layers.slice(0, layers.indexOf(folder) + 1);

function isAllowed(file, specifier) {
    const folder = folderOf(file);
    return specifier.startsWith(".")
        ? importable(folder).includes(folderOf(path.resolve(path.dirname(file), specifier)))
        : !(engineFree.includes(folder) && specifier.includes("babylon"));
}

function fail(message) {
    console.error(message);
    process.exitCode = 1;
}

const nameOf = (file) => path.relative(source, file);
const withoutExtension = (file) => file.replace(/\.[jt]sx?$/, "");
/** What each module imports from src, by paths with no extension. */
const imports = new Map();

for (const name of fs.readdirSync(source, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
    const file = path.join(source, name);
    const { importedFiles } = ts.preProcessFile(fs.readFileSync(file, "utf8"), true, true);
    const specifiers = importedFiles.map(({ fileName }) => fileName);
    // Files at the top of src are entry points, which may import anything.
    for (const specifier of name.includes(path.sep) ? specifiers : []) {
        if (!isAllowed(file, specifier)) {
            fail(`${name} may not import ${specifier}`);
        }
    }
    const targets = specifiers
        .filter((specifier) => specifier.startsWith("."))
        .map((specifier) => withoutExtension(path.resolve(path.dirname(file), specifier)));
    imports.set(withoutExtension(file), new Set(targets));
}

const visited = new Set();

function findCycles(module, importers) {
    if (importers.includes(module)) {
        fail(`An import cycle: ${[...importers.slice(importers.indexOf(module)), module].map(nameOf).join(" → ")}`);
    } else if (!visited.has(module)) {
        visited.add(module);
        imports.get(module)?.forEach((imported) => findCycles(imported, [...importers, module]));
    }
}

imports.forEach((_, module) => findCycles(module, []));
