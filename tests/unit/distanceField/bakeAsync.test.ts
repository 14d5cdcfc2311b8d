import { expect, test } from "@jest/globals";
import { BakeDistanceField } from "../../../src/core/index.js";
import { BakeDistanceFieldAsync } from "../../../src/sources/bake/bakeAsync.js";
import { boxMesh } from "../../support/meshes.js";

const { positions, indices } = boxMesh([1, 2, 3]);

test("bakes that overlap in time each equal the direct bake of the mesh as it was given", async () => {
    const reused = [...positions];
    const first = BakeDistanceFieldAsync(reused, indices, { resolution: 11 });
    reused[0] = -4;
    const second = BakeDistanceFieldAsync(reused, indices, { resolution: 11 });
    expect(await first).toEqual(BakeDistanceField(positions, indices, { resolution: 11 }));
    expect(await second).toEqual(BakeDistanceField(reused, indices, { resolution: 11 }));
});

test("progress rises to 1", async () => {
    const fractions = [];
    await BakeDistanceFieldAsync(positions, indices, { resolution: 4, onProgress: (done) => fractions.push(done) });
    expect(fractions).toEqual([0.25, 0.5, 0.75, 1]);
});

test("a signal stops the bake", async () => {
    const controller = new AbortController();
    const baking = BakeDistanceFieldAsync(positions, indices, {
        resolution: 8,
        signal: controller.signal,
        onProgress: () => controller.abort(),
    });
    await expect(baking).rejects.toMatchObject({ name: "AbortError" });
});

test("a bad mesh rejects with its cause", async () => {
    await expect(BakeDistanceFieldAsync([], [])).rejects.toThrow(/mesh is empty/);
});
