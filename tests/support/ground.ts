import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../src/core/box.js";
import { ClipmapTerrain, CreateHeightsFromArray, CreateSourceFromTiles } from "../../src/index.js";
import { nullScene } from "./nullScene.js";
import { seeded } from "./random.js";

export function terrainOf(heights, { rightHanded = false, isLarge = false, ...options } = {}) {
    return new ClipmapTerrain("terrain", nullScene({ rightHanded, isLarge }), { heights, gridSize: 15, ...options });
}

export function roughData(width, height, seed = 1) {
    const random = seeded(seed);
    return Float32Array.from({ length: width * height }, () => random.between(-2, 2));
}

export const roughHeights = (width, height = width, spacing = 1) =>
    CreateHeightsFromArray(roughData(width, height), { width, height, spacing });

/** Moves and stretches a terrain, differently along each axis. */
export function displace(terrain) {
    terrain.meshes[0].position = new Vector3(3, -20, 5.5);
    terrain.meshes[0].scaling = new Vector3(2, 1.5, 0.5);
    return terrain;
}

/** Endless tiles of `heightAt(x, z, level)`. Those of level 0 wait until `open()` is called. */
export function gatedHeights(heightAt, options = {}) {
    let open;
    const gate = new Promise((resolve) => (open = resolve));
    const heights = CreateSourceFromTiles(
        async ({ level, x, z, size, spacing }) => {
            await (level === 0 && gate);
            return Float32Array.from({ length: size * size }, (_, at) =>
                heightAt(x + (at % size) * spacing, z + Math.floor(at / size) * spacing, level),
            );
        },
        { tileSize: 16, ...options },
    );
    return { heights, open };
}

/** All the samples of one level of a bounded source. */
export function readLevel(source, level) {
    const [width, height] = [source.width, source.height].map((size) => Math.ceil((size - 1) / 2 ** level) + 1);
    const samples = new Float32Array(width * height);
    source.read(level, new Box().set(0, 0, width, height), samples);
    return samples;
}

export const largestDifference = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
