import { Box } from "../../core/box.js";
import { check, checkFinite, checkInteger, checkOptions } from "../../core/checks.js";
import type { DerivedSource } from "../../core/derivedSource.js";
import { asSource, type IClipmapSource, type Samples, type Source } from "../../core/source.js";
import { Cache } from "../cache.js";
import type { IFileSource } from "../openOptions.js";
import { readBoxAsync } from "../readBox.js";
import { ResidentSource } from "../residentSource.js";
import { TiledSource } from "../tiles/tiledSource.js";
import { JobRunner } from "../workers/jobRunner.js";
import { RefinedSource } from "./refinedSource.js";
import { waterReach } from "./water.js";

/** Options of `CreateDetailedHeights`. */
export interface IDetailOptions {
    /** How many finer levels to add, from 0 to 16. Each halves the spacing. The default is 4. */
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

/** Detail on a plane. A planet adds its own to `base`, with the same options. */
export class DetailedSource extends RefinedSource {
    public constructor(
        original: Source,
        public readonly options: Required<IDetailOptions>,
    ) {
        super(original, { levels: options.levels, reach: reach + 1 }, (whole) => new FineLevels(whole, options));
    }
}

class FineLevels extends TiledSource {
    private readonly original: Source;
    private readonly stopListening: () => void;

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
        const samples = (await readBoxAsync(this.original, 0, known, signal)) as Float32Array;
        const [columns, rows] = [box.size(0), box.size(1)];
        const part = { scale, left: box.min[0] - left * scale, bottom: box.min[1] - bottom * scale, columns, rows };
        const where = { known: [...known.min, ...known.max], around: [left, bottom, right, top], part };
        const job = { samples, ...where, spacing, seed, strength };
        return runner.runAsync("refine", job, { signal, transfer: [samples.buffer] });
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
    checkInteger("levels", levels, 0, 16);
    checkFinite("seed", seed);
    check(Number.isFinite(strength) && strength >= 0 && strength <= 10, "strength", "a number from 0 to 10", strength);
    return new DetailedSource(original, { levels, seed, strength });
}
