import { build } from "esbuild";

/** Babylon's modules are its global. */
const onGlobal = {
    name: "babylon",
    setup(bundler) {
        bundler.onResolve({ filter: /^@babylonjs\/core(\/|$)/ }, () => ({ path: "core", namespace: "babylon" }));
        bundler.onLoad({ filter: /./, namespace: "babylon" }, () => ({ contents: "module.exports = BABYLON" }));
    },
};

/** The playground's trees as the global `TREES`, for `addScriptTag` in a page that has `BABYLON`. */
export async function treesScript() {
    const { outputFiles } = await build({
        entryPoints: ["playground/showcase/trees/index.ts"],
        bundle: true,
        write: false,
        globalName: "TREES",
        plugins: [onGlobal],
    });
    return { content: outputFiles[0].text };
}
