// Fails when a folder of src imports from a folder below it, or when an engine-free folder imports Babylon.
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

// Files at the top of src are entry points, which may import anything.
const files = fs
    .readdirSync(source, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name) && name.includes(path.sep))
    .map((name) => path.join(source, name));

for (const file of files) {
    for (const { fileName } of ts.preProcessFile(fs.readFileSync(file, "utf8"), true, true).importedFiles) {
        if (!isAllowed(file, fileName)) {
            console.error(`${path.relative(source, file)} may not import ${fileName}`);
            process.exitCode = 1;
        }
    }
}
