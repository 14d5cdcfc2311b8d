// Installs a folder's packages when they are missing or older than its lock file, so that each npm script works alone.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const folder = path.resolve(import.meta.dirname, "..", process.argv[2] ?? ".");
const changed = (name) => fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
    execSync("npm ci --include=dev --ignore-scripts", { cwd: folder, stdio: "inherit" });
}
