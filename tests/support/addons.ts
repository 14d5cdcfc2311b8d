import { build } from "esbuild";

/** A script that gives a page the global `ADDONS`, with the atmosphere over its `BABYLON`. */
export async function bundleAddonsAsync() {
    // Shaders' texts are not on the global.
    const onGlobal = ({ path }) => (/Shaders(WGSL)?\//.test(path) ? null : { path: "core", namespace: "global" });
    const { outputFiles } = await build({
        entryPoints: ["@babylonjs/addons/atmosphere/atmosphere.js"],
        bundle: true,
        write: false,
        globalName: "ADDONS",
        plugins: [
            {
                name: "global",
                setup(bundler) {
                    bundler.onResolve({ filter: /^@babylonjs\/core|shaderStore\.js$/ }, onGlobal);
                    bundler.onLoad({ filter: /./, namespace: "global" }, () => ({
                        contents: "module.exports = BABYLON",
                    }));
                },
            },
        ],
    });
    return outputFiles[0].text;
}
