import type { Box } from "../../core/box.js";
import { check, checkOptions, checkPositive } from "../../core/checks.js";
import type { IClipmapSource, Samples } from "../../core/source.js";
import { Cache } from "../cache.js";
import { TiledSource } from "../tiles/tiledSource.js";
import { JobRunner } from "../workers/jobRunner.js";

/** Options of `CreateNoiseHeights`. */
export interface INoiseOptions {
    /** Chooses the landscape. The default is 0. */
    seed?: number;
    /** Metres between the finest samples. The default is 2. */
    spacing?: number;
}

const runner = /* @__PURE__ */ new JobRunner(
    () => import("./generated/noise.worker.js"),
    () => import("./noise.jobs.js"),
);

class NoiseSource extends TiledSource {
    public constructor(
        private readonly seed: number,
        spacing: number,
    ) {
        const extent = { width: Infinity, height: Infinity, tileSize: 64 };
        const placement = { x: 0, z: 0, isMap: false };
        super({ kind: "heights", spacing: { x: spacing, z: spacing }, placement, ...extent }, new Cache(), {
            loads: 32,
        });
    }

    protected loadAsync(level: number, { min }: Box, signal: AbortSignal): Promise<Samples> {
        const spacing = this.spacing.x * 2 ** level;
        const tile = { seed: this.seed, column: min[0], row: min[1], size: this.tileSize, spacing };
        return runner.runAsync("mountains", tile, { signal });
    }
}

/** Endless mountains from about 0 to 2,500 m, made off the main thread. */
export function CreateNoiseHeights(options: INoiseOptions = {}): IClipmapSource {
    const { seed = 0, spacing = 2 } = checkOptions(options);
    check(Number.isFinite(seed), "seed", "a number", seed);
    checkPositive("spacing", spacing);
    return new NoiseSource(seed, spacing);
}
