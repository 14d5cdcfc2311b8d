import path from "node:path";
import { build, stop } from "esbuild";

/** Ends esbuild's process too. Once a test file is over nothing answers it, so it would outlive Jest's worker and keep Jest waiting. */
export function bundleAsync(options) {
    return build(options).finally(stop);
}

/** Bundles a script for a process of its own, whose memory is its own and whose globals are not slowed by Jest's sandbox. */
export async function bundleScriptAsync(entry) {
    const outfile = path.resolve(".cache", entry.replace(/\.ts$/, ".js"));
    const options = { bundle: true, platform: "node", format: "esm", target: "node20", packages: "external" };
    await bundleAsync({ entryPoints: [entry], outfile, ...options });
    return outfile;
}
