// node soak.js FRAMES
// Flies every kind of clipmap over a failing server, and prints as JSON how the end compares with a fresh build.
import { setImmediate } from "node:timers/promises";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager, CreateSphereShape, OpenHeightsAsync } from "../../src/index.js";
import { GpuTexture } from "../../src/runtime/gpuTexture.js";
import { createKind, errorsOf, hills, kindNames, liveBytesAsync } from "./faults.js";
import { pngOf, serveAsync, terrarium } from "./fixtures.js";
import { seeded } from "./random.js";
import { pauseAsync } from "./sources.js";

const frames = Number(process.argv[2]);
Logger.LogLevels = Logger.NoneLogLevel;

// NullEngine keeps no texels, so each texture's are kept here, by their place.
const texels = new WeakMap();
GpuTexture.prototype.write = function (slice, left, bottom, width, height, samples, depth = 1) {
    const scene = this.texture.getScene();
    const named = texels.get(scene) ?? texels.set(scene, {}).get(scene);
    const { size } = this.options;
    const channels = samples.length / (width * height * depth);
    for (let row = 0; row < height * depth; row++) {
        const name = `${this.name}, slice ${slice + Math.floor(row / height)}`;
        if (named[name]?.length !== size * size * channels) {
            named[name] = new Float32Array(size * size * channels).fill(NaN);
        }
        const values = samples.subarray(row * width * channels, (row + 1) * width * channels);
        named[name].set(values, ((bottom + (row % height)) * size + left) * channels);
    }
};

/** For each slice of a texture that `fresh` has written, how many of those texels `scene` has otherwise. */
function differences(scene, fresh) {
    const counts = Object.entries(texels.get(fresh)).map(([name, values]) => {
        const isWrong = (value, at) => !Number.isNaN(value) && value !== texels.get(scene)[name]?.[at];
        return [name, values.filter(isWrong).length];
    });
    return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

const tiles = Array.from({ length: 61 }, (_, at) => pngOf(64, 64, (x, y) => terrarium(hills(x + 9 * at, y - at))));
const faults = [
    (response) => response.writeHead(503).end(),
    (response) => response.writeHead(403).end(),
    (response) => response.destroy(),
    (response, tile) => response.end(tile.subarray(0, -30)),
    (response, tile) => response.write(tile.subarray(0, 40)),
];

async function buildAsync(server, focus, timeout) {
    const options = { encoding: "terrarium", maxZoom: 5, spacing: 1, cacheBytes: 1e6, timeout };
    const heights = await OpenHeightsAsync(`${server.url}/{z}/{x}/{y}.png`, options);
    const scene = new Scene(new NullEngine());
    scene.activeCamera = new FreeCamera("camera", Vector3.Zero(), scene);
    const errors = errorsOf(scene);
    const all = kindNames.map((kind) => Object.assign(createKind(kind, scene, { heights, onError() {} }), { focus }));
    const [, terrain, volume, fieldTexture] = all;
    const { field } = fieldTexture;
    // Or its textures would have the names of the volume's.
    fieldTexture.name = "field";
    /** Makes an edit in each kind that takes any, and returns what takes it back. */
    const edit = ({ position, radius, amount }) => {
        const brush = { x: position[0], z: position[2], radius };
        terrain.edits.beginStroke();
        terrain.edits.raise(brush, amount);
        terrain.edits.cutHole({ ...brush, radius: 1 });
        const shape = volume.addSphere({ position, radius, carve: amount < 0 });
        const instance = field.add(CreateSphereShape(radius), { position });
        return () => [terrain.edits.undo(), volume.removeShape(shape), field.remove(instance)];
    };
    return { scene, heights, all, errors, edit };
}

const [random, luck] = [seeded(1), seeded(2)];
let failureRate = 0;
const server = await serveAsync((request, response) => {
    const [zoom, x, y] = request.url.match(/\d+/g).map(Number);
    const tile = tiles[(zoom + 7 * x + 13 * y) % tiles.length];
    server.requests.length = 0;
    return luck() < failureRate ? faults[luck.integer(0, 4)](response, tile) : response.end(tile);
});
const focus = new Vector3();
const { scene, heights, all, errors, edit } = await buildAsync(server, focus, 1000);
ClipmapManager.Get(scene).budget = { milliseconds: Infinity, bytes: 12_000 };
const edits = [];
const addEdit = () => {
    const position = focus.asArray().map((value) => value + random.between(-4, 4));
    const options = { position, radius: random.between(1.5, 4), amount: random.between(-3, 3) };
    edits.push({ options, undo: edit(options) });
};
const velocity = new Vector3();
const memory = [];
let errorCount = 0;
for (let frame = 1; frame <= frames; frame++) {
    // One stretch in four is an outage.
    failureRate = frame % 400 > 300 ? 1 : 0.15;
    // The last stretch stays on the map and low, so that the end shows what scrolling and edits have left.
    if (frame === frames - 300) {
        focus.set(random.between(-500, 500), 0, random.between(-500, 500));
        velocity.set(0.11, 0, -0.07);
    } else if (frame < frames - 300 && random() < 0.004) {
        // Now and then beyond the map's edge, or high above it.
        focus.set(random.between(-1100, 1100), random() < 0.2 ? 300 : 0, random.between(-1100, 1100));
        velocity.set(random.between(-0.7, 0.7), random.between(-0.02, 0.02), random.between(-0.7, 0.7));
    }
    focus.addInPlace(velocity);
    if (random() < 0.1 && Math.max(Math.abs(focus.x), Math.abs(focus.z)) < 1000) {
        (edits.length < random.integer(1, 12) ? addEdit : edits.pop().undo)();
    }
    scene.render();
    errorCount += errors.splice(0).length;
    await setImmediate();
    if (frame % Math.floor(frames / 8) === 0) {
        memory.push(await liveBytesAsync());
    }
}

failureRate = 0;
// Whatever chance has left, one edit is made and another taken back in what is loaded.
[addEdit, addEdit, () => scene.render(), () => edits.pop().undo()].forEach((step) => step());
const fresh = await buildAsync(server, focus);
edits.forEach(({ options }) => fresh.edit(options));
await Promise.all(fresh.all.map((each) => each.whenSettledAsync()));
// A tile that was refused is asked for again within 30 s, and nobody waits for that.
const hasHealed = () => all.every((each) => each.isSettled) && !Object.keys(differences(scene, fresh.scene)).length;
for (const start = Date.now(); Date.now() - start < 60_000 && (scene.render(), !hasHealed());) {
    await pauseAsync(10);
}
[heights, fresh.heights].forEach((source) => source.dispose());
server.close();

// Loads that are under way add to a measurement, and never take from it.
const megabytes = (Math.min(...memory.slice(4)) - Math.min(...memory.slice(0, 4))) / 1e6;
const outcome = {
    slices: Object.keys(texels.get(fresh.scene)).length,
    differences: differences(scene, fresh.scene),
    unsettled: all.filter((each) => !each.isSettled).map((each) => each.getClassName()),
    freshErrors: fresh.errors,
};
console.log(JSON.stringify({ ...outcome, errorCount, megabytes }));
