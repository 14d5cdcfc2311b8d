// Bundles the README's first example from dist, without Babylon, and sees which chunks a browser loads to draw it.
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import esbuild from "esbuild";
import { writeArrayBuffer } from "geotiff";
import webpack from "webpack";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFiles } from "../../scripts/fileServer.js";

const folder = path.resolve(".cache/first-example");
const entry = path.join(folder, "main.js");
// Bundlers would follow tsconfig.json to src.
const alias = { "babylon-clipmaps": path.resolve("dist/index.js") };
const importMap = JSON.stringify({ imports: { "@babylonjs/core/": "/babylon/" } });

/** Each writes chunks, and gives the modules in each and whether the entry needs it to start. */
export const bundlers = {
    async esbuild(outdir) {
        const options = { bundle: true, minify: true, splitting: true, format: "esm", external: ["@babylonjs/*"] };
        const { metafile } = await esbuild.build({ entryPoints: [entry], outdir, alias, metafile: true, ...options });
        const outputs = Object.entries(metafile.outputs);
        const initial = new Set(outputs.map(([file]) => file).filter((file) => path.basename(file) === "main.js"));
        for (const file of initial) {
            const imports = metafile.outputs[file]?.imports ?? [];
            imports.filter(({ kind }) => kind === "import-statement").forEach(({ path }) => initial.add(path));
        }
        return outputs.map(([file, { inputs }]) => ({
            file: path.basename(file),
            isInitial: initial.has(file),
            modules: Object.keys(inputs).filter((name) => inputs[name].bytesInOutput > 0),
        }));
    },
    async webpack(outdir) {
        const stats = await promisify(webpack)({
            mode: "production",
            entry,
            resolve: { alias, tsconfig: false },
            output: { path: outdir, filename: "[name].js", module: true },
            experiments: { outputModule: true },
            externals: /^@babylonjs\//,
            externalsType: "module",
        });
        const { chunkGraph, chunks, errors } = stats.compilation;
        if (errors.length > 0) {
            throw new Error(errors[0].message);
        }
        return [...chunks].map((chunk) => ({
            file: [...chunk.files][0],
            isInitial: chunk.canBeInitial(),
            modules: chunkGraph
                .getChunkModules(chunk)
                .flatMap((module) => module.modules ?? module)
                .flatMap(({ resource }) => (resource ? path.relative(".", resource).replaceAll(path.sep, "/") : [])),
        }));
    },
};

/** Runs in the page. */
async function drawAsync() {
    const [{ Engine }, { Scene }, { FreeCamera }, { Vector3 }] = await Promise.all(
        ["Engines/engine", "scene", "Cameras/freeCamera", "Maths/math.vector"].map(
            (name) => import(`@babylonjs/core/${name}.js`),
        ),
    );
    const scene = new Scene(new Engine(document.querySelector("canvas")));
    Object.assign(globalThis, { scene, camera: new FreeCamera("camera", Vector3.Zero(), scene) });
    await import("/main.js");
    do {
        await new Promise((resolve) => setTimeout(resolve));
        scene.render();
    } while (!scene.isReady() || scene.getActiveIndices() === 0);
}

/** In degrees, as the Grand Canyon's file is. */
async function writeHeightsAsync(file) {
    const size = { width: 600, height: 600, ModelPixelScale: [1 / 3600, 1 / 3600, 0] };
    const place = { ModelTiepoint: [0, 0, 0, -113, 37, 0], GeographicTypeGeoKey: 4326, GTModelTypeGeoKey: 2 };
    const heights = new Float32Array(size.width * size.height).map((_, at) => at % size.width);
    fs.writeFileSync(file, Buffer.from(await writeArrayBuffer(heights, { ...size, ...place })));
}

/** The modules that the build has joined into a file, or the file itself. */
function partsOf(file) {
    const { sources } = file.endsWith("/joined.js") ? JSON.parse(fs.readFileSync(`${file}.map`, "utf8")) : {};
    return sources?.map((source) => path.posix.join(file, "..", source).replace(/^src(.*)ts$/, "dist$1js")) ?? file;
}

/** The kB, gzipped a chunk at a time, and the modules: of the entry, of the file's decoder, and of the rest that is loaded. */
export async function measureFirstExampleAsync(bundler) {
    const outdir = path.join(folder, bundler);
    fs.rmSync(outdir, { recursive: true, force: true });
    fs.mkdirSync(outdir, { recursive: true });
    fs.writeFileSync(entry, /```ts\n(.*?)```/s.exec(fs.readFileSync("README.md", "utf8"))[1]);
    const chunks = await bundlers[bundler](outdir);
    await writeHeightsAsync(path.join(outdir, "grand-canyon.tif"));
    const html = `<script type="importmap">${importMap}</script><canvas width="64" height="64"></canvas>`;
    fs.writeFileSync(path.join(outdir, "index.html"), html);

    const server = await serveFiles({ "/babylon": "node_modules/@babylonjs/core", "/": outdir });
    const browser = await launchChromium();
    try {
        const page = await browser.newPage();
        await page.goto(server.url);
        await page.evaluate(drawAsync);
    } finally {
        await browser.close();
        await server.close();
    }

    const groups = Object.fromEntries(["entry", "decoder", "rest"].map((name) => [name, { kB: 0, modules: [] }]));
    for (const { file, isInitial, modules } of chunks.filter(({ file }) => server.bytesSent.has(`/${file}`))) {
        const group = groups[isInitial ? "entry" : modules.some((name) => /tiff/.test(name)) ? "decoder" : "rest"];
        group.kB += gzipSync(fs.readFileSync(path.join(outdir, file))).length / 1000;
        group.modules.push(...modules.flatMap(partsOf));
    }
    return groups;
}
