import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { ClipmapTerrain, CreateHeightsFromFunction } from "../../../src/index.js";
import { nullScene } from "../../support/nullScene.js";
import { boxesOn } from "../../support/scatter.js";

const flat = () =>
    new ClipmapTerrain("terrain", nullScene(), {
        heights: CreateHeightsFromFunction(() => 0),
        gridSize: 15,
        levels: 2,
    });

test.each([
    [{ wind: 0.5 }, "wind must be true, or { strength, direction, speed }, but it is 0.5."],
    [{ wind: new Vector3(1, 0, 0) }, "wind must be true, or"],
    [{ wind: { strength: 5 } }, "wind.strength must be a share of the mesh's height, from 0 to 1, but it is 5."],
    [{ wind: { speed: -1 } }, "wind.speed must be"],
    [{ wind: { direction: [1, 0, 0] } }, "wind.direction must be a Vector3 that is not zero, but it is [1, 0, 0]."],
    [{ wind: { direction: Vector3.Zero() } }, "wind.direction must be"],
    [{ variation: "0.2" }, "variation must be a number from 0 to 1"],
    [{ impostor: { distance: 10, size: 100 } }, "impostor.size must be 32, 64, 128 or 256, but it is 100."],
])("%j is refused, and leaves nothing in the scene but the user's mesh", (options, message) => {
    const terrain = flat();
    const before = terrain.getScene().meshes.length;
    expect(() => boxesOn(terrain, options)).toThrow(message);
    expect(terrain.getScene().meshes).toHaveLength(before + 1);
});

test("a wind that is changed later is checked too, and stays as it was", () => {
    const { wind } = boxesOn(flat(), { wind: true });
    wind.strength = 0.2;
    expect(() => (wind.strength = undefined)).toThrow("wind.strength must be");
    expect(() => (wind.direction = { x: 1, y: 0, z: 0 })).toThrow("wind.direction must be");
    expect({ ...wind }).toEqual({ strength: 0.2, direction: new Vector3(0.8, 0.3, 0.5), speed: 1 });
});

test("a direction that has shrunk to nothing in place holds up no other change", () => {
    const { wind } = boxesOn(flat(), { wind: true });
    wind.direction.setAll(0);
    wind.strength = 0.3;
    expect(wind.strength).toBe(0.3);
});

test("a `colorsGround` of null is the default", () => {
    expect(boxesOn(flat(), { colorsGround: null }).groundOverlay).toBeNull();
});

test("there is no wind unless it is asked for, and what is left out has its default", () => {
    const terrain = flat();
    expect([undefined, false].map((wind) => boxesOn(terrain, { wind }).wind)).toEqual([null, null]);
    expect(boxesOn(terrain, { wind: true }).wind).toMatchObject({ strength: 0.05, speed: 1 });
    expect(boxesOn(terrain, { wind: { speed: 0 } }).wind).toMatchObject({ strength: 0.05, speed: 0 });
});

test("with no GPU, a scatter settles without its impostor", async () => {
    const scatter = boxesOn(flat(), { impostor: { distance: 10 } });
    await scatter.whenSettledAsync();
    expect(scatter.stats.instances).toBeGreaterThan(100);
});
