import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { ClipmapManager, CreateSourceFromTiles } from "../../../src/index.js";
import { along, flat } from "../../support/edits.js";
import { gatedHeights, terrainOf } from "../../support/ground.js";

const brush = { x: 1000, z: 0, radius: 4, hardness: 1 };
const elsewhere = { ...brush, x: 2000 };
const useFakeTimers = () => jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask", "setImmediate"] });

afterEach(() => void jest.useRealTimers());

/** A valley along x = 1,000, whose floor a smoothing lifts from 0 to 1, once `open` lets the finest tiles come. */
function valley() {
    const { heights, open } = gatedHeights((x) => (x === 1000 ? 0 : 2));
    const terrain = terrainOf(heights);
    terrain.getScene().onDisposeObservable.add(() => heights.dispose());
    const errors = [];
    ClipmapManager.Get(terrain.getScene()).onErrorObservable.add(({ message }) => errors.push(message));
    return { terrain, edits: terrain.edits, open, errors };
}

async function savedRaiseAsync(amount, radius = 4) {
    const { edits } = terrainOf(flat());
    edits.raise({ ...brush, radius }, amount);
    return edits.saveAsync();
}

/** What saved edits make of flat ground under the two brushes. */
async function heightsInAsync(saving) {
    const terrain = terrainOf(flat());
    await terrain.edits.loadAsync(await saving);
    return along(terrain, [brush.x, elsewhere.x]);
}

describe("a flattening over tiles that have not come", () => {
    test("is made at once, so a raise lands on it and a save holds it", async () => {
        const { edits } = valley();
        void edits.flattenAsync(brush, 50);
        edits.raise(brush, 10);
        expect(await heightsInAsync(edits.saveAsync())).toEqual([60, 0]);
    });

    test("resolves when queries show it exactly", async () => {
        const { terrain, edits, open } = valley();
        const flattened = edits.flattenAsync({ ...brush, hardness: 0 }, 50, 0.5);
        setTimeout(open, 20);
        await flattened;
        expect(along(terrain, [1000])).toEqual([25]);
    });

    test("resolves and stays, with no error, if they never do", async () => {
        const { edits, errors } = valley();
        edits.timeout = 10;
        await edits.flattenAsync(brush, 50);
        expect([await heightsInAsync(edits.saveAsync()), errors]).toEqual([[50, 0], []]);
    });
});

describe("while a smoothing waits for tiles", () => {
    test("an edit of the same ground waits behind it, and others do not", async () => {
        const { terrain, edits, open } = valley();
        void edits.smoothAsync(brush);
        edits.raise({ ...brush, radius: 0.5 }, 10);
        edits.cutHole({ ...brush, x: 1002.5, radius: 0 });
        edits.raise(elsewhere, 5);
        const offsets = terrain.surface.layers.grid("offsets");
        expect([offsets.get(1000, 0), offsets.get(2000, 0), terrain.surface.isHole(1002, 0)]).toEqual([0, 5, true]);
        open();
        await edits.whenAppliedAsync();
        expect(await terrain.getHeightAtCoordinatesAsync(1000, 0)).toBe(11);
    });

    test("a save waits for it, and leaves out an edit that was called later and made sooner", async () => {
        const { edits, open } = valley();
        void edits.smoothAsync(brush);
        const saving = edits.saveAsync();
        edits.raise(elsewhere, 5);
        open();
        expect(await heightsInAsync(saving)).toEqual([1, 0]);
    });

    test("undo and redo count it, and a stroke of several is one step", async () => {
        const { edits, open } = valley();
        edits.raise(elsewhere, 5);
        edits.beginStroke();
        [1, 2, 3, 4, 5].forEach(() => void edits.smoothAsync(brush));
        edits.endStroke();
        expect([edits.undo(), edits.undo(), edits.undo(), edits.canUndo]).toEqual([true, true, false, false]);
        expect([edits.redo(), edits.canRedo]).toEqual([true, true]);
        open();
        expect(await heightsInAsync(edits.saveAsync())).toEqual([0, 5]);
    });

    test("a later edit acts where the terrain lay when it was called", async () => {
        const { terrain, edits, open } = valley();
        void edits.smoothAsync(brush);
        edits.raise(brush, 10);
        terrain.meshes[0].position.x = 500;
        terrain.meshes[0].scaling.y = 3;
        open();
        expect(await heightsInAsync(edits.saveAsync())).toEqual([11, 0]);
    });
});

describe("a smoothing whose tiles never come", () => {
    test("is dropped after 30 s with an error, and the calls behind it go on", async () => {
        useFakeTimers();
        const { edits, errors } = valley();
        const dabs = [0, 1, 2].map(() => edits.smoothAsync(brush));
        edits.raise(brush, 10);
        const saving = edits.saveAsync();
        const dropped = () => errors.filter((message) => /^An edit was dropped.*30000 ms.*edits.timeout/.test(message));
        await jest.advanceTimersByTimeAsync(29_000);
        expect(dropped()).toHaveLength(0);
        await jest.advanceTimersByTimeAsync(2_000);
        expect(dropped()).toHaveLength(3);
        await expect(dabs[2]).rejects.toThrow("An edit was dropped");
        expect(await heightsInAsync(saving)).toEqual([10, 0]);
    });

    test("does not keep a last save from coming out when the terrain is disposed, and says that it is not in it", async () => {
        const { terrain, edits, errors } = valley();
        void edits.smoothAsync(brush);
        edits.raise(brush, 10);
        const saving = edits.saveAsync();
        terrain.dispose();
        expect(await heightsInAsync(saving)).toEqual([10, 0]);
        expect(errors).toEqual([expect.stringMatching(/^An edit was dropped.*disposed/)]);
    });
});

test("a smoothing waits for as long as its tiles keep coming", async () => {
    useFakeTimers();
    const getTile = ({ size }) => new Promise((resolve) => setTimeout(resolve, 9_000, new Float32Array(size * size)));
    const heights = CreateSourceFromTiles(getTile, { tileSize: 16, maxRequests: 1 });
    const { edits } = terrainOf(heights);
    let outcome = "pending";
    edits.smoothAsync({ ...brush, radius: 20 }).then(
        () => (outcome = "made"),
        () => (outcome = "dropped"),
    );
    await jest.advanceTimersByTimeAsync(60_000);
    expect(outcome).toBe("pending");
    await jest.advanceTimersByTimeAsync(600_000);
    expect(outcome).toBe("made");
    heights.dispose();
});

describe("a load", () => {
    test("is in a save that is called at once, with the edits between the two", async () => {
        const { edits } = terrainOf(flat());
        void edits.loadAsync(await savedRaiseAsync(7));
        edits.raise(elsewhere, 5);
        expect(await heightsInAsync(edits.saveAsync())).toEqual([7, 5]);
    });

    test("of endless heights over bounded ones is refused in plain words", async () => {
        const { edits } = terrainOf(
            CreateSourceFromTiles(({ size }) => new Float32Array(size * size), { width: 65, height: 65 }),
        );
        await expect(edits.loadAsync(await savedRaiseAsync(7))).rejects.toThrow(
            "for heights of endless extent, with samples 1 × 1 apart, but these have 65 × 65 samples, 1 × 1 apart",
        );
    });

    test("loses to a later one, however small", async () => {
        const { edits } = terrainOf(flat());
        const files = [await savedRaiseAsync(7, 300), await savedRaiseAsync(3)];
        await Promise.all(files.map((file) => edits.loadAsync(file)));
        expect(await heightsInAsync(edits.saveAsync())).toEqual([3, 0]);
    });

    test("that is not undoable leaves nothing to undo or redo", async () => {
        const terrain = terrainOf(flat());
        const { edits } = terrain;
        [1, 2].forEach((amount) => edits.raise(elsewhere, amount));
        edits.undo();
        await edits.loadAsync(await savedRaiseAsync(7), { undoable: false });
        expect([edits.undo(), edits.redo(), along(terrain, [1000, 2000])]).toEqual([false, false, [7, 0]]);
    });
});

describe("a query that is awaited", () => {
    test("answers after the edits before it, and waits for none that are later", async () => {
        const { terrain, edits, open } = valley();
        void edits.smoothAsync(brush);
        void edits.flattenAsync(brush, 77);
        const answers = [terrain.getHeightAtCoordinatesAsync(1000, 0), terrain.getNormalAtCoordinatesAsync(1000, 0)];
        const endless = new TransformStream();
        const loading = edits.loadAsync(endless.readable);
        open();
        expect([await answers[0], (await answers[1]).y]).toEqual([77, 1]);
        await endless.writable.abort(new Error("Cut off"));
        await expect(loading).rejects.toThrow("Cut off");
    });

    test("does not wait for a smoothing elsewhere", async () => {
        const getTile = ({ x, size }) => (x > 1500 ? new Float32Array(size * size).fill(3) : new Promise(() => {}));
        const heights = CreateSourceFromTiles(getTile, { tileSize: 16 });
        const terrain = terrainOf(heights);
        const smoothing = terrain.edits.smoothAsync(brush).catch(() => "dropped");
        expect(await Promise.race([terrain.getHeightAtCoordinatesAsync(elsewhere.x, 0), smoothing])).toBe(3);
        terrain.dispose();
        heights.dispose();
    });

    test("answers after a load, also on a terrain made from the one that loads, and if it fails", async () => {
        const terrain = terrainOf(flat());
        const both = [terrain, terrainOf(terrain.surface)];
        const askAsync = () => Promise.all(both.map((each) => each.getHeightAtCoordinatesAsync(1000, 0)));
        void terrain.edits.loadAsync(await savedRaiseAsync(7));
        expect(await askAsync()).toEqual([7, 7]);
        terrain.edits.loadAsync(new Uint8Array(50)).catch(() => {});
        terrain.edits.raise(brush, 1);
        expect(await askAsync()).toEqual([8, 8]);
    });
});

test("undo counts a load that waits, and takes back the step before if that fails", async () => {
    const terrain = terrainOf(flat());
    const { edits } = terrain;
    edits.raise(brush, 5);
    edits.loadAsync(new Uint8Array(50)).catch(() => {});
    expect([edits.undo(), edits.undo()]).toEqual([true, true]);
    await edits.whenAppliedAsync();
    expect([along(terrain, [1000]), edits.redo(), edits.redo()]).toEqual([[0], true, false]);
});

describe("a load from a stream", () => {
    test("takes what saveAsStream gives, even of the same terrain", async () => {
        const terrain = terrainOf(flat());
        const { edits } = terrain;
        edits.raise(brush, 5);
        const stream = edits.saveAsStream();
        edits.clear();
        await edits.loadAsync(stream);
        expect(along(terrain, [1000])).toEqual([5]);
        await expect(edits.loadAsync(stream)).rejects.toThrow("This stream has been read");
    });

    test("is refused if it stalls or is not of bytes, and the calls behind it go on", async () => {
        const { edits } = terrainOf(flat());
        edits.timeout = 10;
        const stalled = edits.loadAsync(new ReadableStream());
        edits.raise(brush, 5);
        await expect(stalled).rejects.toThrow("None of the stream arrived for 10 ms");
        const text = new ReadableStream({ start: (controller) => controller.enqueue("CLIPEDIT") });
        await expect(edits.loadAsync(text)).rejects.toThrow("Each chunk of the stream must be a Uint8Array");
        expect(await heightsInAsync(edits.saveAsync())).toEqual([5, 0]);
    });
});
