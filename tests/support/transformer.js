import { transformSync } from "esbuild";
import { typescriptOptions } from "../../scripts/typescriptLoader.js";

/** Strips types for Jest, as for the playground's bundles. */
export default {
    process: (source, sourcefile) => transformSync(source, { ...typescriptOptions, sourcefile, sourcemap: true }),
};
