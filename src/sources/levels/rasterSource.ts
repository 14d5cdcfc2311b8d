import type { Box } from "../../core/box.js";
import type { Samples, Source, SourceShape } from "../../core/source.js";
import type { Cache } from "../cache.js";
import { rephrase } from "../errors.js";
import { TiledSource } from "../tiles/tiledSource.js";
import type { ICuts } from "../tiles/tileGrid.js";
import { HeightLevels } from "./heightLevels.js";
import type { Pyramid } from "./pyramid.js";
import { readWrappedAsync } from "./wrappedLevels.js";

/** For levels that are not cut where the file's blocks meet. */
const tileSize = 128;
/** Many tiles wait for the same block, so it takes this many to keep several requests running. */
const maxLoads = 64;

/** A source over a file or a tile service. */
export class RasterSource extends TiledSource {
    private heights: HeightLevels | null;
    private coarsestLoad: Promise<unknown> | undefined;

    /**
     * @param name What errors call the file.
     * @param align Absent for a source that is never laid over another by its map, which then loads no code for that.
     */
    public constructor(
        shape: Omit<SourceShape, "tileSize">,
        private pyramid: Pyramid | null,
        private readonly name: string,
        cache: Cache,
        private readonly align?: (source: TiledSource, heights: Source) => Source | null,
    ) {
        super({ ...shape, tileSize, preload: "view" }, cache, { loads: maxLoads });
        this.heights = shape.kind === "heights" ? new HeightLevels(pyramid!, cache) : null;
    }

    public override alignByMap(heights: Source): Source | null {
        return this.align?.(this, heights) ?? null;
    }

    public override dispose(): void {
        super.dispose();
        // They hold what is outside the cache: a decoded image, and the levels that were made whole.
        this.pyramid = this.heights = null;
    }

    protected override cutsOf(level: number): (ICuts | null)[] {
        const [x, y] = this.pyramid?.cutsOf(level) ?? [null, null];
        // Each turn of a source that wraps has its blocks elsewhere.
        return [this.wraps ? null : x, y];
    }

    /**
     * The first picture needs the coarsest level, which is the end of a chain of halvings. Finer levels wait for it, or
     * each link would stand in line behind their jobs, and a larger file would take longer to show.
     */
    protected async loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        if (!this.pyramid!.isBeyondOverviews(level)) {
            await this.coarsestLoad;
            signal.throwIfAborted();
            return this.makeAsync(level, box, signal);
        }
        const load = this.makeAsync(level, box, signal);
        this.coarsestLoad ??= Promise.allSettled([load]);
        return load;
    }

    private async makeAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        try {
            const samples = await (this.wraps
                ? readWrappedAsync(this.kind, this.pyramid!, level, box, signal)
                : (this.heights ?? this.pyramid!).readAsync(level, box, signal));
            return this.kind === "data" && samples.includes(NaN) ? samples.map((value) => value || 0) : samples;
        } catch (error) {
            throw rephrase(error, (message) => `Cannot read ${this.name}. ${message}`);
        }
    }
}
