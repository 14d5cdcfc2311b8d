import v8 from "node:v8";
import vm from "node:vm";
import * as library from "../../src/index.js";
import { gridOf } from "./fixtures.js";
import { kinds } from "./page/kinds.js";
import { pauseAsync } from "./sources.js";

export const kindNames = Object.keys(kinds);

export const hills = (x, z) => 3 * Math.sin(x / 5) + 2 * Math.cos(z / 7);

/** A clipmap of one kind over the ground `heightAt(x, z)`, which `heights` can give in its place. */
export function createKind(kind, scene, { heightAt = hills, ...options } = {}) {
    const heights = library.CreateHeightsFromFunction(heightAt);
    const generator = ([x, y, z], size) => y * size - heightAt(x * size, z * size);
    return kinds[kind](library, scene, { heights, generator, ...options });
}

/** `hills` in tiles, each of which first waits for `before(request)`. */
export function hillTiles(before = () => {}) {
    const getTile = async (request) => {
        const { x, z, size, spacing } = request;
        await before(request);
        return gridOf(Float32Array, size, size, (column, row) => hills(x + column * spacing, z + row * spacing));
    };
    return library.CreateSourceFromTiles(getTile, { tileSize: 16 });
}

/** The messages that a scene's manager reports from now on. */
export function errorsOf(scene) {
    const errors = [];
    library.ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => errors.push(message));
    return errors;
}

/** The bytes of objects and buffers that a full collection leaves. */
export async function liveBytesAsync() {
    v8.setFlagsFromString("--expose-gc");
    const collect = vm.runInNewContext("gc");
    // Weak references last until the task ends, and buffers are freed some time after the collection that finds them.
    for (let round = 0; round < 2; round++) {
        await pauseAsync(5);
        collect();
    }
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
}
