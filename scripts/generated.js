// The `generated` folders of src, which git ignores.
import fs from "node:fs";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "..");

export const sourcesEndingIn = (suffix) =>
    fs
        .readdirSync(path.join(root, "src"), { recursive: true })
        .filter((name) => name.endsWith(suffix))
        .map((name) => path.join(root, "src", name));

/** Writes a module into the `generated` folder beside `from`. */
export function write(from, name, code) {
    const text = `// @ts-nocheck\n${code}`;
    const target = path.join(path.dirname(from), "generated", name);
    // An untouched file keeps watchers and caches quiet.
    if (!fs.existsSync(target) || fs.readFileSync(target, "utf8") !== text) {
        fs.mkdirSync(path.dirname(target), { recursive: true });
        fs.writeFileSync(target, text);
    }
}
