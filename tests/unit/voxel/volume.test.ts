import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { describe, expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { VoxelVolume } from "../../../src/core/voxel/voxelVolume.js";
import { ClipmapManager } from "../../../src/runtime/clipmapManager.js";
import { CreateCaveGenerator } from "../../../src/runtime/voxel/caveGenerator.js";
import { VoxelClipmap } from "../../../src/runtime/voxel/voxelClipmap.js";
import { seeded } from "../../support/random.js";

function eachVoxel({ min, max }, visit) {
    for (let z = min[2]; z < max[2]; z++) {
        for (let y = min[1]; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++) {
                visit([x, y, z]);
            }
        }
    }
}

const slotOf = (voxel) => voxel.reduce((slot, index) => 8 * slot + (index & 7), 0);

Logger.LogLevels = Logger.WarningLogLevel;

describe("the order of filling", () => {
    test.each([1, 2])("any mix of moves, changes and budgets ends with seeded levels up to date (seed %d)", (seed) => {
        const random = seeded(seed);
        const stored = [[], [], []];
        const edits = new Map();
        const parents = (voxel) => [-2, 3].map((shift) => voxel.map((index) => (index + shift) >> 1));
        const generate = (level, voxel, read) =>
            level === 2
                ? `${voxel}:${edits.get(String(voxel)) ?? 0}`
                : parents(voxel)
                      .map((parent) => read(level + 1, parent))
                      .join(" ");
        const truth = (level, voxel) => generate(level, voxel, truth);
        const read = (level, voxel) => stored[level][slotOf(voxel)];
        const fill = (level, box) =>
            eachVoxel(box, (voxel) => (stored[level][slotOf(voxel)] = generate(level, voxel, read)));
        const volume = new VoxelVolume(3, 8, 1, true, fill);

        let focus = [0, 0, 0];
        for (let frame = 1; frame <= 200; frame++) {
            focus = focus.map((value) => value + random.between(-1, 1) * (frame % 47 ? 1 : 40));
            const edited = focus.map((value) => Math.floor(value / 4) + random.integer(-2, 2));
            edits.set(String(edited), frame);
            volume.levels[2].changed.add(new Box(3).copyFrom({ min: edited, max: edited.map((index) => index + 1) }));
            do {
                volume.centerOn(focus);
                for (let pieces = random.integer(0, 12); pieces > 0 && volume.queue.nextLevel >= 0; pieces--) {
                    volume.queue.fill(random.integer(1, 150));
                }
            } while (frame % 10 === 0 && !volume.isFinished);
            volume.levels.forEach(({ window }, level) => {
                const wrong = [];
                if (volume.isFinished) {
                    eachVoxel(window.box, (voxel) => read(level, voxel) === truth(level, voxel) || wrong.push(voxel));
                }
                expect(wrong).toEqual([]);
            });
        }
    });

    test.each([1, 50, 1e6])("with pieces of %d voxels, a diagonal move writes each new voxel once", (limit) => {
        let written;
        const volume = new VoxelVolume(1, 8, 1, false, (_, box) =>
            eachVoxel(box, (voxel) => written.push(String(voxel))),
        );
        const fillAround = (focus) => {
            written = [];
            for (volume.centerOn(focus); !volume.isFinished;) {
                expect(volume.queue.fill(limit)).toBeLessThanOrEqual(Math.max(limit, 8));
            }
            return [written.length, new Set(written).size];
        };
        expect(fillAround([0, 0, 0])).toEqual([512, 512]);
        expect(fillAround([-1, 2, -3])).toEqual([512 - 7 * 6 * 5, 512 - 7 * 6 * 5]);
        expect(fillAround([7, 2, -3])).toEqual([512, 512]);
    });

    test("a change in every frame does not starve the finest level", () => {
        const filled = [];
        const volume = new VoxelVolume(3, 8, 1, false, (level) => filled.push(level));
        for (let frame = 0; frame < 12; frame++) {
            volume.invalidate([-99, -99, -99], [99, 99, 99]);
            volume.centerOn([0, 0, 0]);
            volume.queue.fill(512);
        }
        expect(filled.slice(-3).toSorted()).toEqual([0, 1, 2]);
    });
});

describe("VoxelClipmap", () => {
    const create = (options = {}) =>
        new VoxelClipmap("volume", new Scene(new NullEngine()), {
            levels: 2,
            resolution: 16,
            generator: CreateCaveGenerator(),
            ...options,
        });

    test("a box, a moved shape and a new uniform refill what they reach, and the same values nothing", async () => {
        const volume = create();
        const voxelsFor = async (change) => {
            await volume.whenSettledAsync();
            const before = volume.stats.voxels;
            change();
            await volume.whenSettledAsync();
            return volume.stats.voxels - before;
        };
        const ball = volume.addSphere({ radius: 1, position: [100, 0, 0] });
        expect(await voxelsFor(() => volume.invalidate({ min: [0, 0, 0], max: new Vector3(2, 2, 2) }))).toBe(27 + 8);
        expect(await voxelsFor(() => volume.moveShape(ball, { position: [90, 0, 0] }))).toBe(0);
        expect(await voxelsFor(() => volume.moveShape(ball, { position: [0, 0, 0] }))).toBe(13 ** 3 + 11 ** 3);
        expect(await voxelsFor(() => volume.moveShape(ball, { position: [0, 0, 0] }))).toBe(0);
        expect(await voxelsFor(() => volume.setUniform("seed", 1))).toBe(2 * 16 ** 3);
        expect(await voxelsFor(() => volume.setUniform("seed", 1))).toBe(0);
    });

    test("a function that fails is reported once, and is tried again after invalidate", async () => {
        let value = undefined;
        const volume = create({ generator: () => value });
        const errors = [];
        ClipmapManager.Get(volume.getScene()).onErrorObservable.add((error) => errors.push(error));
        await expect(volume.whenSettledAsync()).rejects.toThrow(/voxel \[.*\] must be a number, but it is undefined/);
        await expect(volume.whenSettledAsync()).rejects.toThrow();
        value = 1;
        volume.invalidate();
        await volume.whenSettledAsync();
        expect(errors).toHaveLength(1);
    });

    test.each([
        ["a default value", (voxel, _, readCoarser = null) => readCoarser?.(voxel) ?? 0],
        ["a rest parameter", (voxel, ...rest) => rest[1]?.(voxel) ?? 0],
    ])("a function that takes readCoarser with %s is told why it cannot be seeded", async (_, generator) => {
        const volume = create({ generator });
        ClipmapManager.Get(volume.getScene()).onErrorObservable.add(() => {});
        await expect(volume.whenSettledAsync()).rejects.toThrow("must then be its third parameter");
    });

    test("a focus beyond the reach of 32-bit voxels is refused until it returns", async () => {
        const volume = create();
        ClipmapManager.Get(volume.getScene()).onErrorObservable.add(() => {});
        volume.focus = new Vector3(0, -3e9, 0);
        await expect(volume.whenSettledAsync()).rejects.toThrow("within 2^30 voxels");
        volume.focus = null;
        await volume.whenSettledAsync();
    });

    test.each([
        [() => create({ generator: undefined }), "generator must be { glsl, wgsl }, a function, or null"],
        [() => create({ format: "R32" }), 'format must be "r32f", "r16f" or "rgba8", but it is "R32"'],
        [() => create({ voxelSize: 0 }), "voxelSize must be a number above 0"],
        [() => create({ generator: { glsl: "", uniforms: { "a b": 1 } } }), 'an identifier, but it is "a b"'],
        [() => create().setUniform("sead", 1), "one of the generator's uniforms (seed, groundHeight"],
        [() => create().setUniform("seed", [1, 2]), "The uniform seed must be a finite number"],
        [() => create().addSphere({ radius: 1, position: [0, NaN, 0] }), "position must be 3 finite numbers"],
        [() => create().addBox({ size: [1, -1, 1] }), "size must be a number above 0"],
        [() => create({ maxShapes: 0 }).addBox({ size: 1 }), "raise maxShapes"],
        [() => create().moveShape(create().addBox({ size: 1 }), {}), "one that is in this volume"],
        [() => create().invalidate({ min: [1, 0, 0], max: [0, 0, 0] }), "The box's min must be at most its max"],
        [() => create().level(2), "level must be a whole number from 0 to 1"],
    ])("bad input %# is refused with its cause", (act, message) => {
        expect(act).toThrow(message);
    });
});
