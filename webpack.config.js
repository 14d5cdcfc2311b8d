import path from "node:path";

const root = import.meta.dirname;

const typescript = {
    context: root,
    module: {
        rules: [
            {
                test: /\.ts$/,
                loader: "ts-loader",
                options: { transpileOnly: true, compilerOptions: { noEmit: false } },
            },
        ],
    },
    resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
    performance: false,
    stats: "errors-warnings",
};

/** The script for pages that have the global `BABYLON`. */
export const umd = {
    ...typescript,
    name: "umd",
    mode: "production",
    devtool: "source-map",
    entry: "./src/umd.ts",
    output: {
        path: path.join(root, "dist"),
        filename: "babylon-clipmaps.umd.js",
        chunkFilename: "babylon-clipmaps.[name].umd.js",
        library: { name: "CLIPMAPS", type: "umd" },
        globalObject: "globalThis",
    },
    externals: ({ request }, done) =>
        /^@babylonjs\/core(\/|$)/.test(request)
            ? done(null, { root: "BABYLON", commonjs: "babylonjs", commonjs2: "babylonjs", amd: "babylonjs" })
            : done(),
};

export default [umd];
