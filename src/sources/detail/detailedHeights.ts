import { Box } from "../../core/box.js";
import { check, checkFinite, checkInteger, checkOptions } from "../../core/checks.js";
import { DerivedSource } from "../../core/derivedSource.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import {
    asSource,
    type IClipmapSource,
    type ILease,
    type ILeaseListener,
    type Samples,
    type Source,
} from "../../core/source.js";
import { Cache } from "../cache.js";
import type { IFileSource } from "../openOptions.js";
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
class DetailedSource extends DerivedSource {
    private readonly fine: FineLevels;

    public constructor(original: Source, options: Required<IDetailOptions>) {
        super(original, { tileSize: 64 }, { levels: options.levels, reach: reach + 1 });
        this.fine = new FineLevels(this, options);
    }

    public override get pendingTiles(): number {
        return this.fine.pendingTiles + super.pendingTiles;
    }

    public override lease(level: number, listener?: ILeaseListener): ILease {
        return level < this.refinement.levels ? this.fine.lease(level, listener) : super.lease(level, listener);
    }

    public override has(level: number, box: Box): boolean {
        return level < this.refinement.levels ? this.fine.has(level, box) : super.has(level, box);
    }

    public override read(level: number, box: Box, target: Samples): void {
        return level < this.refinement.levels ? this.fine.read(level, box, target) : super.read(level, box, target);
    }

    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const { levels } = this.refinement;
        return level < levels
            ? this.fine.readCell(level, cell, target)
            : this.base.readCell(level - levels, cell, target);
    }

    public override dispose(): void {
        this.fine.dispose();
    }

    /** Readers hear once the tiles have been forgotten. */
    public override onChange(listener: (box: Box) => void): () => void {
        return this.fine.onChange(listener);
    }
}

class FineLevels extends TiledSource {
    private readonly original: Source;
    private readonly stopListening: () => void;
    private thrown: unknown;

    public constructor(
        whole: DerivedSource,
        private readonly options: Required<IDetailOptions>,
    ) {
        // A user's function is called as a load starts, so few start at once. Loads that wait for tiles cost nothing.
        super(whole, new Cache(), { loads: whole.base instanceof ResidentSource ? 8 : 64 });
        this.original = whole.base;
        this.stopListening = whole.base.onChange((box) => this.forget(whole.fromBase(box)));
    }

    public override dispose(): void {
        this.stopListening();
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
