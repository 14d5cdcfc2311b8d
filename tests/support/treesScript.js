import path from "node:path";
import { build } from "esbuild";

const notOnGlobal = /tslib/;

/** Babylon's core is its global. */
const onGlobal = {
    name: "babylon",
    setup(bundler) {
        bundler.onResolve({ filter: /^@babylonjs\/core(\/|$)/ }, ({ path: name }) =>
            notOnGlobal.test(name) ? undefined : { path: "core", namespace: "babylon" },
        );
        bundler.onLoad({ filter: /./, namespace: "babylon" }, () => ({ contents: "module.exports = BABYLON" }));
    },
};

async function scriptOf(entry, globalName) {
    const options = { entryPoints: [path.resolve(entry)], bundle: true, write: false, globalName, plugins: [onGlobal] };
    return { content: (await build(options)).outputFiles[0].text };
}

/** The playground's trees as the global `TREES`, for `addScriptTag` in a page that has `BABYLON`. */
export const treesScript = () => scriptOf("playground/showcase/trees/index.ts", "TREES");

/** Lets such a page load glTF files, with `@babylonjs/loaders`. */
export const gltfScript = () => scriptOf("node_modules/@babylonjs/loaders/glTF/2.0/index.js");
