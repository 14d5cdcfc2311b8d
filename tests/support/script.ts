import path from "node:path";
import { buildSync } from "esbuild";

/** Bundles a script for a process of its own, whose memory is its own and whose globals are not slowed by Jest's sandbox. */
export function bundleScript(entry) {
    const outfile = path.resolve(".cache", entry.replace(/\.ts$/, ".js"));
    const options = { bundle: true, platform: "node", format: "esm", target: "node20", packages: "external" };
    buildSync({ entryPoints: [entry], outfile, ...options });
    return outfile;
}
