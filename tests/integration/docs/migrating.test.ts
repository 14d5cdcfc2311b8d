import { CreateGroundFromHeightMapVertexData } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { expect, test } from "@jest/globals";
import * as library from "../../../src/index.js";
import { gridOf, pngOf } from "../../support/fixtures.js";
import { codeBlocks } from "../../support/manual.js";
import { nullScene } from "../../support/nullScene.js";

const AsyncFunction = (async () => {}).constructor;

/** Runs the page's example that uses `name`, and expects its terrain to pass through `positions`. */
async function expectSameGroundAsync(name, givens, positions) {
    const { code } = codeBlocks.find(({ file, code }) => file === "docs/migrating.md" && code.includes(name));
    const scope = { ...library, scene: nullScene(), ...givens };
    const terrain = await AsyncFunction(...Object.keys(scope), `${code} return terrain;`)(...Object.values(scope));
    for (let at = 0; at < positions.length; at += 3) {
        expect(await terrain.getHeightAtCoordinatesAsync(positions[at], positions[at + 2])).toBeCloseTo(
            positions[at + 1],
            2,
        );
    }
}

test("the example for CreateGroundFromHeightMap gives Babylon's ground", () => {
    const grey = (x, y) => (x >> 3) + (y >> 4);
    const buffer = gridOf(Uint8Array, 1025, 1025, (x, y) => Array(3).fill(grey(x, y)).concat(255));
    const image = { buffer, bufferWidth: 1025, bufferHeight: 1025 };
    const options = { width: 2048, height: 2048, subdivisions: 4, minHeight: 0, maxHeight: 300, alphaFilter: 0 };
    const { positions } = CreateGroundFromHeightMapVertexData({ ...image, ...options });
    const OpenHeightsAsync = (_, options) => library.OpenHeightsAsync(pngOf(1025, 1025, grey), options);
    return expectSameGroundAsync("OpenHeightsAsync", { OpenHeightsAsync }, positions);
});

test("the example for DynamicTerrain passes through the points of its map", () => {
    const mapData = gridOf(Float32Array, 5, 3, (x, z) => [2 * (x - 2), x + 10 * z, 3 * (z - 1)]);
    return expectSameGroundAsync("mapData", { mapData, mapSubX: 5, mapSubZ: 3 }, mapData);
});
