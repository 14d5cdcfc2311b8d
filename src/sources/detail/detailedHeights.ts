import { Box } from "../../core/box.js";
import { check, checkFinite, checkInteger, checkOptions } from "../../core/checks.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import {
    asSource,
    type IClipmapSource,
    type ILease,
    type ILeaseListener,
    type ISourcePose,
    type Samples,
    type Source,
} from "../../core/source.js";
import { Cache } from "../cache.js";
import type { IFileSource, IGeoreference } from "../openOptions.js";
import { ResidentSource } from "../residentSource.js";
import { TiledSource } from "../tiles/tiledSource.js";
import { JobRunner } from "../workers/jobRunner.js";
import { waterReach } from "./water.js";

/** Options of `CreateDetailedHeights`. */
export interface IDetailOptions {
    /** How many finer levels to add, from 0 to 8. Each halves the spacing. The default is 4. */
    levels?: number;
    /** Chooses the detail. The default is 0. */
    seed?: number;
    /** Scales the detail's height, from 0, which only smooths, to 10. The default is 1. */
    strength?: number;
}

const runner = /* @__PURE__ */ new JobRunner(
    () => import("./generated/detail.worker.js"),
    () => import("./detail.jobs.js"),
);

/** A fine sample depends on the original's samples up to this far from its cell. The search for water looks farthest. */
const reach = waterReach;

/** Makes the finest levels in tiles of its own, and leaves the others to the original. */
class DetailedSource extends TiledSource implements IFileSource {
    public readonly georeference: IGeoreference | null;
    public override readonly addedLevels: number;
    private readonly changes: ILease;
    private thrown: unknown;

    public constructor(
        private readonly original: Source,
        private readonly options: Required<IDetailOptions>,
    ) {
        const scale = 2 ** options.levels;
        const [width, height] = [original.width, original.height].map((size) => (size - 1) * scale + 1);
        const spacing = { x: original.spacing.x / scale, z: original.spacing.z / scale };
        const shape = { width, height, spacing, placement: original.placement, wraps: false, tileSize: 64 };
        // A user's function is called as a load starts, so few start at once. Loads that wait for tiles cost nothing.
        super(
            { kind: "heights", ...shape, spacingAliases: original.spacingAliases },
            new Cache(),
            original instanceof ResidentSource ? 8 : 64,
        );
        this.georeference = (original as Partial<IFileSource>).georeference ?? null;
        this.addedLevels = options.levels + original.addedLevels;
        this.changes = original.lease(0, { onArrival() {}, onError() {}, onChange: (box) => this.forget(box) });
    }

    public override get pendingTiles(): number {
        return this.store.pendingTiles + this.original.pendingTiles;
    }

    public override lease(level: number, listener: ILeaseListener): ILease {
        if (level < this.options.levels) {
            return super.lease(level, listener);
        }
        return this.original.lease(level - this.options.levels, {
            onArrival: () => listener.onArrival(),
            onError: (error, isFinal) => listener.onError(error, isFinal),
            onChange: (box) => listener.onChange(this.toFinest(box, 0)),
        });
    }

    public override has(level: number, box: Box): boolean {
        const { levels } = this.options;
        return level < levels ? super.has(level, box) : this.original.has(level - levels, box);
    }

    public override read(level: number, box: Box, target: Samples): void {
        const { levels } = this.options;
        return level < levels ? super.read(level, box, target) : this.original.read(level - levels, box, target);
    }

    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const { levels } = this.options;
        return level < levels
            ? super.readCell(level, cell, target)
            : this.original.readCell(level - levels, cell, target);
    }

    public override getPose(): ISourcePose | undefined {
        return this.original.getPose?.();
    }

    public override isHole(x: number, y: number): boolean {
        const scale = 2 ** this.options.levels;
        return !!this.original.isHole?.(Math.floor(x / scale), Math.floor(y / scale));
    }

    public override watchHoles(listener: (box: Box) => void, signal: AbortSignal): void {
        this.original.watchHoles?.((box) => listener(this.toFinest(box, 1)), signal);
    }

    public override dispose(): void {
        this.changes.release();
        super.dispose();
    }

    protected async loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const { width, height, spacing } = this.original;
        const { levels, seed, strength } = this.options;
        const scale = 2 ** (levels - level);
        const [left, bottom] = box.min.map((first) => Math.floor(first / scale) - reach);
        const [right, top] = box.max.map((end) => Math.floor((end - 1) / scale) + 2 + reach);
        const known = new Box().set(left, bottom, right, top);
        if (width < Infinity) {
            known.intersectInPlace(new Box().set(0, 0, width, height));
        }
        const samples = await this.readOriginalAsync(known, signal);
        const [columns, rows] = [box.size(0), box.size(1)];
        const part = { scale, left: box.min[0] - left * scale, bottom: box.min[1] - bottom * scale, columns, rows };
        const where = { known: [...known.min, ...known.max], around: [left, bottom, right, top], part };
        const job = { samples, ...where, spacing, seed, strength };
        return runner.runAsync("refine", job, { signal, transfer: [samples.buffer] });
    }

    /** Fails at a passing fault too, so that this source's own readers hear of it, and it tries again. */
    private readOriginalAsync(box: Box, signal: AbortSignal): Promise<Float32Array> {
        const read = (): Float32Array => {
            const samples = new Float32Array(box.cellCount);
            try {
                this.original.read(0, box, samples);
            } catch (error) {
                // A bad function fails in other words at each place, and one report is enough.
                throw (this.thrown ??= error);
            }
            return samples;
        };
        return new Promise((resolve, reject) =>
            withBoxLoadedAsync(this.original, 0, box, signal, read, reject).then(resolve, reject),
        );
    }

    private forget(box: Box): void {
        const changed = this.toFinest(box, reach + 1);
        for (const tile of this.store.tiles.all()) {
            const { min, max } = this.boxOf(tile);
            const touches = (axis: number): boolean =>
                min[axis] * 2 ** tile.level < changed.max[axis] && max[axis] * 2 ** tile.level > changed.min[axis];
            if (touches(0) && touches(1)) {
                this.store.reset(tile);
            }
        }
        this.store.leases.forEach(({ listener }) => listener.onChange(changed));
    }

    /** From the original's samples, and `margin` more around them, to those of level 0. */
    private toFinest({ min, max }: Box, margin: number): Box {
        const scale = 2 ** this.options.levels;
        const [left, bottom] = min.map((first) => (first - margin) * scale);
        const [right, top] = max.map((end) => (end - 1 + margin) * scale + 1);
        return new Box().set(left, bottom, right, top);
    }
}

/**
 * Heights with levels finer than those of `source`: a smooth surface through its samples, with gullies and rock on
 * slopes, a gentle roll on level ground, and nothing on flat water. They are made off the main thread.
 * The result lies where `source` does, has its georeference, and follows its changes. Disposing it leaves `source` open.
 */
export function CreateDetailedHeights(source: IClipmapSource, options: IDetailOptions = {}): IFileSource {
    const { levels = 4, seed = 0, strength = 1 } = checkOptions(options);
    const original = asSource("The first argument", source);
    check(original.kind === "heights", "The first argument", "a source of heights", original.kind);
    checkInteger("levels", levels, 0, 8);
    checkFinite("seed", seed);
    check(Number.isFinite(strength) && strength >= 0 && strength <= 10, "strength", "a number from 0 to 10", strength);
    return new DetailedSource(original, { levels, seed, strength });
}
