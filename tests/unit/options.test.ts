import { expect, test } from "@jest/globals";
import * as library from "../../src/index.js";
import { roughHeights, terrainOf } from "../support/ground.js";

const triangle = [[0, 0, 0, 1, 0, 0, 0, 1, 0], null];
const calls = {
    CreateDetailedHeights: [roughHeights(9)],
    CreateNoiseHeights: [],
    CreatePlanetNoiseHeights: [],
    CreateHeightsFromFunction: [() => 0],
    CreateImageryFromFunction: [() => [0, 0, 0]],
    CreateSourceFromTiles: [() => null],
    OpenHeightsAsync: [new Blob()],
    OpenImageryAsync: [new Blob()],
    OpenDataMapAsync: [new Blob()],
    OpenVectorsAsync: [new Blob()],
    BakeDistanceField: triangle,
    BakeDistanceFieldAsync: triangle,
    CreateHeightsShape: [roughHeights(9)],
    CreateCaveGenerator: [],
};
const refusal = "options must be an object, but it is 6.";

test.each(Object.keys(calls))("%s refuses a number in place of its options", async (name) => {
    await expect(async () => library[name](...calls[name], 6)).rejects.toThrow(refusal);
});

test("so do those that take a terrain", () => {
    const terrain = terrainOf(roughHeights(9));
    const imagery = library.CreateImageryFromFunction(() => [0, 0, 0]);
    expect(() => terrain.addMap("map", imagery, 6)).toThrow(refusal);
    expect(() => new library.GroundFollower(terrain, terrain.getScene().activeCamera, 6)).toThrow(refusal);
    expect(() => new library.TerrainColliders(terrain, 6)).toThrow(refusal);
});
