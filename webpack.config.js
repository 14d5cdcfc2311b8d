import fs from "node:fs";
import path from "node:path";
import MinimizerPlugin from "minimizer-webpack-plugin";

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

/** Bundles that somebody waits for take the quicker way from TypeScript, and reuse their last build. */
const quick = (name, ...rules) => ({
    name,
    devtool: false,
    module: { rules: [{ test: /\.ts$/, loader: path.join(root, "scripts/typescriptLoader.js") }, ...rules] },
    cache: {
        type: "filesystem",
        cacheDirectory: path.join(root, ".cache/webpack"),
        buildDependencies: { config: [import.meta.filename] },
        // By default, saving the editor or the Inspector would hold up the very page that asked for it.
        idleTimeoutAfterLargeChanges: 30_000,
    },
});

/** The script for pages that have the global `BABYLON`. */
export const umd = {
    ...typescript,
    name: "umd",
    mode: "production",
    devtool: "source-map",
    entry: "./src/umd.ts",
    // A function that is inlined at its only call becomes a closure, which each frame would then allocate.
    optimization: { minimizer: [new MinimizerPlugin({ minimizerOptions: { compress: { reduce_funcs: false } } })] },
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

const notOnGlobal = /tslib|shaderImportLoader|ShadersInclude|floatingOrigin|thinMath/;

/** A script of playground/script/ that takes Babylon's core from its global. */
const besideBabylon = (name, output) => ({
    ...umd,
    ...quick(name),
    entry: `./playground/script/${name}.ts`,
    output: { path: umd.output.path, filename: `${name}.js`, asyncChunks: false, ...output },
    externalsType: "var",
    externals: ({ context, request }, done) => {
        const target = request.startsWith(".") ? path.join(context, request) : request;
        const isOnGlobal = /@babylonjs.core/.test(target) && !notOnGlobal.test(target);
        return isOnGlobal ? done(null, "BABYLON") : done();
    },
});

/** The UMD bundle as the script page and the tests load it: quick to build, with Babylon's other libraries beside it. */
export const pageScripts = [
    { ...umd, ...quick("library") },
    besideBabylon("materials"),
    besideBabylon("navigation", { library: { name: "NAVIGATION", type: "window" } }),
].map((config) => ({ ...config, optimization: { minimize: false } }));

/** Each folder of playground/ that has a main.ts is a page. */
const pages = fs
    .readdirSync(path.join(root, "playground"))
    .filter((page) => fs.existsSync(path.join(root, "playground", page, "main.ts")));

export const playground = {
    ...typescript,
    ...quick("playground", { test: /playground.examples.+\.js$/, type: "asset/source" }),
    mode: "development",
    entry: Object.fromEntries(pages.map((page) => [page, `./playground/${page}/main.ts`])),
    output: { path: path.join(root, ".cache/playground"), publicPath: "/bundles/" },
    resolve: {
        ...typescript.resolve,
        alias: {
            "babylon-clipmaps$": path.join(root, "src/index.ts"),
            "babylon-clipmaps/core": path.join(root, "src/core/index.ts"),
            "babylon-clipmaps/editor": path.join(root, "src/editor/index.ts"),
            "babylon-clipmaps/inspector": path.join(root, "src/editor/inspector/index.ts"),
        },
    },
    // Shared chunks would be cut anew for each part that is bundled late, which reloads every open page.
    optimization: { splitChunks: false },
    experiments: {
        // The editor and the Inspector take many times longer to bundle than all the rest, so they wait until opened.
        lazyCompilation: {
            test: /playground.editor.main|editor.inspector.index|@babylonjs.(.+-editor|serializers|gui)/i,
            backend: { listen: { host: "127.0.0.1" } },
        },
    },
};

export default [umd, playground];
