import { expect, test } from "@jest/globals";
import { useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

test("a bake runs in a worker, reports progress, and equals the direct bake", async () => {
    const result = await context.page.evaluate(async () => {
        const { positions, indices } = BABYLON.CreateTorusVertexData({ tessellation: 24 });
        const fractions = [];
        let jobs = 0;
        const { postMessage } = Worker.prototype;
        Worker.prototype.postMessage = function (...message) {
            jobs++;
            postMessage.apply(this, message);
        };
        const baked = await CLIPMAPS.BakeDistanceFieldAsync(positions, indices, {
            onProgress: (done) => fractions.push(done),
        });
        Worker.prototype.postMessage = postMessage;

        const direct = CLIPMAPS.BakeDistanceField(positions, indices);
        const field = new CLIPMAPS.GlobalDistanceField({ levels: 1, cellSize: 0.025 });
        field.add(baked);
        field.update(0, 0, 0);
        const isEqual = direct.distances.every((value, at) => value === baked.distances[at]);
        return { jobs, fractions, isEqual, fromHole: field.trace([0, 0, 0], [1, 0, 0]).distance };
    });
    expect(result).toEqual({
        jobs: 8,
        fractions: [1, 2, 3, 4, 5, 6, 7, 8].map((done) => done / 8),
        isEqual: true,
        fromHole: expect.closeTo(0.25, 2),
    });
});
