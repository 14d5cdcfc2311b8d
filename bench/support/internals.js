import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

/** Imports from the source, for a benchmark that needs members whose names the build shortens. */
export async function importInternalsAsync(name, modules) {
    const outfile = path.resolve(".cache/bench", `${name}.js`);
    const contents = modules.map((module) => `export * from "./${module}.js";`).join("\n");
    const options = { bundle: true, platform: "node", format: "esm", target: "node20", packages: "external" };
    await build({ stdin: { contents, resolveDir: path.resolve("src") }, outfile, ...options });
    return import(pathToFileURL(outfile));
}
