import { setImmediate as nextTurnAsync } from "node:timers/promises";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { afterEach, expect, jest, test } from "@jest/globals";
import { ClipmapManager, CreateSourceFromTiles, TerrainLayers } from "../../../src/index.js";
import { EditModel, paints } from "../../support/editModel.js";
import { terrainOf } from "../../support/ground.js";
import { whenBuiltAsync } from "../../support/nullScene.js";
import { seeded } from "../../support/random.js";

const seeds = Number(process.env.CLIPMAPS_EDIT_SEEDS ?? 12);
const [side, half, tileSize] = [97, 48, 16];
const heightAt = (x, z) => Math.fround(3 * Math.sin(x / 2.3) * Math.cos(z / 1.7) + x / 9);
/** The tiles of level 0 that never come, by column and row. */
const lostTiles = { "1 1": "fails", "4 3": "hangs", "1 5": "is damaged" };
const tileOf = (x, z) => [x, z].map((metres) => Math.floor((metres + half) / tileSize)).join(" ");

afterEach(() => void jest.useRealTimers());

/** Tiles come in any order, some only at the second try, and are evicted as soon as nothing holds them. */
function unreliableHeights(random) {
    const getTile = async ({ level, x, z, size, spacing }) => {
        await new Promise((resolve) => setTimeout(resolve, random.between(0, 400)));
        const fate = level === 0 && lostTiles[tileOf(x, z)];
        if (fate === "hangs") {
            return new Promise(() => {});
        }
        if (fate === "fails" || random() < 0.1) {
            throw new Error("The server is busy.");
        }
        return new Float32Array(fate ? 3 : size * size).map((_, at) =>
            heightAt(x + (at % size) * spacing, z + Math.floor(at / size) * spacing),
        );
    };
    return CreateSourceFromTiles(getTile, { width: side, height: side, tileSize, cacheBytes: 1, maxRequests: 99 });
}

async function paintedTerrainAsync(heights) {
    const terrain = terrainOf(heights);
    await whenBuiltAsync(terrain.material);
    const layers = ["grass", ...paints].map((name) => ({ name, albedo: Color3.Gray() }));
    await TerrainLayers.CreateAsync(terrain, { layers, stackSize: 16 });
    return terrain;
}

/** A method's name and arguments. */
function randomCall(random) {
    const pick = (items) => items[random.integer(0, items.length - 1)];
    const [x, z] = [0, 0].map(() => random.between(-36, 36));
    const [hardness, shape] = [pick([0, 0.5, 1]), pick(["circle", "square"])];
    const brush = { x, z, radius: random.between(2, 9), hardness, shape };
    const [amount, strength] = [random.between(1, 9), pick([1, random.between(0.2, 1)])];
    const rectangle = { x: Math.round(x), z: Math.round(z), columns: 7, rows: 5 };
    return pick([
        [pick(["raise", "lower"]), brush, amount],
        ["flattenAsync", brush, amount, strength],
        ["setHeightsAsync", rectangle, Array.from({ length: 35 }, () => random.between(-9, 9))],
        ...Array(3).fill(["smoothAsync", brush, strength]),
        [pick(["cutHole", "cutHole", "fillHole"]), brush],
        pick([...paints.map((name) => ["paint", brush, name, strength]), ["erasePaint", brush, strength]]),
        [pick(["beginStroke", "endStroke"])],
        [pick(["undo", "undo", "redo"])],
        [pick(["undo", "redo", "redo", "clear"])],
        ["saveAsync"],
        pick([["saveAsync"], ["loadAsync", random(), { undoable: random() < 0.8 }]]),
    ]);
}

/** A smoothing reads the cells under its brush, and one sample more on each side. */
function needsLostTile({ x, z, radius }) {
    const span = (center) => [Math.floor(center - radius) - 1, center, Math.floor(center + radius) + 2];
    return span(x).some((column) => span(z).some((row) => tileOf(column, row) in lostTiles));
}

/** How far a terrain's edits are from a state of the model, whichever tiles it has. */
function errorOf({ surface }, model, state) {
    const box = surface.extent(0);
    let error = 0;
    const compare = (ours, theirs) =>
        ours.forEach((value, at) => (error = Math.max(error, Math.abs(value - theirs[at]))));
    compare(surface.layers.layOver("offsets", 0, box, Float32Array.from(model.untouched.heights)), state.heights);
    compare(surface.holes.read(box), state.holes);
    for (const name of paints) {
        compare(surface.layers.layOver(`paint ${name}`, 0, box, new Float32Array(box.cellCount)), state[name]);
    }
    return error;
}

test.each(Array.from({ length: seeds }, (_, seed) => seed))(
    "calls that nobody awaits, over tiles that are late or lost, do what they do one by one on arrays (seed %i)",
    async (seed) => {
        const random = seeded(seed);
        const heights = unreliableHeights(seeded(-seed));
        const terrain = await paintedTerrainAsync(heights);
        jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask", "setImmediate"] });
        const { edits } = terrain;
        const reported = [];
        ClipmapManager.Get(terrain.getScene()).onErrorObservable.add(({ message }) => reported.push(message));
        const model = new EditModel(side, heightAt);
        const saves = [{ bytes: await edits.saveAsync(), expected: model.saveAsync() }];
        const [outcomes, expectedOutcomes] = [[], []];
        const passAsync = async (milliseconds) => (await jest.advanceTimersByTimeAsync(milliseconds), nextTurnAsync());
        const drainAsync = async () => {
            while (outcomes.includes("pending")) {
                await passAsync(250);
            }
        };

        for (let turn = 0; turn < 120; turn++) {
            const [method, ...args] = randomCall(random);
            let [modelArgs, isRefused] = [args, method === "smoothAsync" && needsLostTile(args[0])];
            if (method === "loadAsync") {
                const finished = saves.filter(({ bytes }) => bytes);
                const { bytes, expected } = finished[Math.floor(args[0] * finished.length)];
                isRefused = random() < 0.2;
                [args[0], modelArgs] = [isRefused ? bytes.slice(0, -1) : bytes, [expected, args[1]]];
            }
            const save = { expected: isRefused ? undefined : model[method](...modelArgs) };
            const result = edits[method](...args);
            if (result instanceof Promise) {
                const index = outcomes.push("pending") - 1;
                expectedOutcomes.push(`${method} ${isRefused ? "rejects" : "resolves"}`);
                result.then(
                    (bytes) => ((save.bytes = bytes), (outcomes[index] = `${method} resolves`)),
                    () => (outcomes[index] = `${method} rejects`),
                );
            }
            if (method === "saveAsync") {
                saves.push(save);
            }
            if (turn % 30 === 29) {
                await drainAsync();
                expect(errorOf(terrain, model, model.state)).toBeLessThan(1e-4);
                expect([edits.canUndo, edits.canRedo]).toEqual([model.done.length > 0, model.undone.length > 0]);
            } else if (random() < 0.3) {
                await passAsync(random.between(0, 300));
            }
        }

        expect(outcomes).toEqual(expectedOutcomes);
        expect(reported.filter((message) => message.startsWith("An edit was dropped"))).toHaveLength(
            outcomes.filter((outcome) => outcome === "smoothAsync rejects").length,
        );
        for (const state of model.done.toReversed()) {
            expect([edits.undo(), errorOf(terrain, model, state) < 1e-4]).toEqual([true, true]);
        }
        expect(edits.undo()).toBe(false);
        for (const { bytes, expected } of saves) {
            await edits.loadAsync(bytes);
            expect(errorOf(terrain, model, expected.state)).toBeLessThan(1e-4);
        }
        heights.dispose();
    },
);
