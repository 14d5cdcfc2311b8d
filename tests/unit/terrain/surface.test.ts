import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import {
    CreateDetailedHeights,
    CreateHeightsFromArray,
    CreateHeightsShape,
    GlobalDistanceField,
    OpenHeightsAsync,
    OpenImageryAsync,
} from "../../../src/index.js";
import { pngOf } from "../../support/fixtures.js";
import { displace, terrainOf } from "../../support/ground.js";

const size = { width: 33, height: 33 };
const slope = () =>
    CreateHeightsFromArray(
        Float32Array.from({ length: 33 * 33 }, (_, at) => (at % 33) / 8 + Math.floor(at / 33) / 16),
        size,
    );

function fieldOver(terrain, transform) {
    const field = new GlobalDistanceField({ levels: 2, resolution: 48 });
    const instance = field.add(CreateHeightsShape(terrain.surface), transform);
    const groundAt = (x, z) => {
        field.update(0, 0, 0);
        return field.trace([x, 22, z], [0, -1, 0])?.position[1];
    };
    return { field, instance, groundAt };
}

test.each([false, true])("a field lies where the terrain does, as that changes (right-handed: %s)", (rightHanded) => {
    const terrain = displace(terrainOf(slope(), { rightHanded }));
    const { field, groundAt } = fieldOver(terrain);
    for (const change of [
        () => {},
        () => terrain.position.set(-4, 3, 1),
        () => terrain.scaling.set(-1, 2, 1.5),
        () => (terrain.scaling.y = 0),
        () => (terrain.scaling.y = -1),
    ]) {
        change();
        expect(groundAt(5, 7)).toBeCloseTo(terrain.getHeightAtCoordinates(5, 7), 1);
    }
    const { cells } = field.stats;
    field.update(0, 0, 0);
    expect(field.stats.cells).toBe(cells);
});

test("what an instance is given takes the place of the terrain's position or scaling", () => {
    const terrain = terrainOf(CreateHeightsFromArray(new Float32Array(33 * 33).fill(2), size));
    terrain.position.y = 5;
    const { field, instance, groundAt } = fieldOver(terrain, { position: terrain.position.asArray() });
    expect(groundAt(0, 0)).toBeCloseTo(7, 2);
    terrain.position.y = 9;
    terrain.scaling.y = 2;
    expect(groundAt(0, 0)).toBeCloseTo(9, 2);
    field.move(instance, { scale: [1, 2, 1] });
    terrain.scaling.y = 3;
    expect(groundAt(0, 0)).toBeCloseTo(9, 2);
});

test("a terrain over another's surface starts where that one is, and moves on its own", () => {
    const first = displace(terrainOf(slope()));
    const second = terrainOf(first.surface);
    const height = first.getHeightAtCoordinates(5, 7);
    expect(second.getHeightAtCoordinates(5, 7)).toBeCloseTo(height, 5);
    second.position.addInPlace(Vector3.Up());
    expect([first, second].map((each) => each.getHeightAtCoordinates(5, 7))).toEqual([height, height + 1]);
});

test("a surface has its source's georeference, so imagery lies on it as on the source", async () => {
    const picture = pngOf(10, 10, () => 7);
    const heights = await OpenHeightsAsync(picture, { bounds: [10, 40, 11, 41] });
    const imagery = await OpenImageryAsync(picture, { bounds: [10.5, 40, 12, 40.5] });
    const first = terrainOf(heights, { imagery });
    const detailed = CreateDetailedHeights(first.surface);
    const [own, second] = [first, terrainOf(first.surface, { imagery })].map((each) => each.getMap("imagery").source);
    expect([second.placement, second.spacing]).toEqual([own.placement, own.spacing]);
    expect([first.surface, detailed].map((each) => each.georeference === heights.georeference)).toEqual([true, true]);
    [heights, imagery, detailed].forEach((source) => source.dispose());
});

test.each([
    ["a surface", (surface) => surface],
    ["the surface of a terrain over one", (surface) => terrainOf(surface).surface],
    ["detail over a surface", (surface) => CreateDetailedHeights(surface, { levels: 2 })],
])("a terrain over %s has its holes, as they come and go, beside its own", async (_, derive) => {
    const first = terrainOf(slope());
    const [early, late, own] = [-8, 0, 8].map((x) => ({ x, z: 3, radius: 2 }));
    first.edits.cutHole(early);
    const source = derive(first.surface);
    const second = terrainOf(source);
    const holes = async () => {
        const heights = await Promise.all(
            [early, late, own].map(({ x, z }) => second.getHeightAtCoordinatesAsync(x, z)),
        );
        return heights.map((height) => height === null);
    };
    expect(await holes()).toEqual([true, false, false]);
    first.edits.cutHole(late);
    second.edits.cutHole(own);
    second.edits.fillHole(early);
    expect(await holes()).toEqual([true, true, true]);
    second.edits.clear();
    first.edits.fillHole(early);
    expect(await holes()).toEqual([false, true, false]);

    // What the GPU is given is what a terrain with that one hole of its own has.
    const cellsOf = ({ surface: { holeTable } }) =>
        holeTable.slots.reduce((sum, bits, at) => sum + (at % 4 > 1 ? bits.toString(2).split("1").length - 1 : 0), 0);
    expect(cellsOf(second)).toBe(cellsOf(first) / source.spacing.x ** 2);
    second.dispose();
    first.edits.clear();
    expect([cellsOf(first), cellsOf(second) > 0]).toEqual([0, true]);
    source.dispose();
});
