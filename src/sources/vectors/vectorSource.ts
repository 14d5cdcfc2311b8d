import { abortError } from "../../core/checks.js";
import { Source } from "../../core/source.js";
import { endSpareWorkers } from "../workers/jobWorker.js";
import { buffersOf, DrawnVectors } from "./drawnVectors.js";
import type { FeatureSet } from "./features/featureSet.js";
import { gatherAsync } from "./gather.js";
import { CubeGrid } from "./grids/cubeGrid.js";
import { FlatGrid } from "./grids/flatGrid.js";
import type { VectorGrid } from "./grids/vectorGrid.js";
import { furthest, noLength } from "./paint.js";
import { texelSize, type IDrawing, type IGridPatch } from "./raster/drawing.js";
import { vectorJobs } from "./runner.js";
import { wideReach } from "./shapeWriter.js";
import { Styler } from "./styler.js";
import type { IFeatureSupply } from "./supply.js";
import type { IOpenVectorsOptions, IVectorFeature, IVectorStyle, VectorStyling } from "./vectorOptions.js";

/** Where to look for features, and how closely. Lengths are in metres of the heights. */
export interface IFeatureSearch {
    readonly heights: Source;
    readonly isRightHanded: boolean;
    /** On the heights' map. */
    readonly point: ArrayLike<number>;
    /** Across a texel of the level that shows there. */
    readonly texel: number;
    readonly tolerance: number;
}

/** Features and their styles. They have no samples until they are laid on a ground. */
export class VectorSource extends Source {
    private readonly drawn = new Set<DrawnVectors>();
    private readonly disposal = new AbortController();
    private styler: Styler;
    /** Calls of `setStyleAsync` are numbered, so that a slow one does not undo a later. */
    private stylings = 0;
    private shownStyling = 0;

    public constructor(
        private readonly supply: IFeatureSupply,
        private readonly options: Pick<IOpenVectorsOptions, "spacing" | "cacheBytes">,
    ) {
        const { spacing = 1 } = options;
        const extent = { width: Infinity, height: Infinity, spacing: { x: spacing, z: spacing } };
        super({ kind: "imagery", ...extent, placement: { x: 0, z: 0, isMap: false }, tileSize: 256 });
        this.styler = new Styler(supply, {});
    }

    public get features(): readonly IVectorFeature[] {
        return this.supply.whole?.features ?? [];
    }

    public get pendingTiles(): number {
        return [...this.drawn].reduce((sum, each) => sum + each.pendingTiles, 0);
    }

    public override layOn(heights: Source, isRightHanded: boolean): Source {
        this.disposal.signal.throwIfAborted();
        const grid = this.gridOn(heights, isRightHanded);
        const bounds = this.supply.whole?.bounds;
        if (bounds && grid instanceof FlatGrid && !grid.meets(bounds)) {
            const [left, bottom, right, top] = bounds.map((edge) => +edge.toPrecision(7));
            const order = this.supply.system.crs ? "x, or the longitude, comes first" : "they are [x, z]";
            throw new Error(
                `The features lie from [${left}, ${bottom}] to [${right}, ${top}], and none is on the terrain. ` +
                    `Check their coordinates: ${order}.`,
            );
        }
        const drawn: DrawnVectors = new DrawnVectors(
            grid,
            async (patch, signal) => (await this.composeAsync(grid, patch, null, signal))?.drawing ?? null,
            this.options.cacheBytes,
            () => this.drawn.delete(drawn),
        );
        this.drawn.add(drawn);
        return drawn;
    }

    public async setStyleAsync(style: VectorStyling, signal = this.disposal.signal): Promise<void> {
        Styler.Check(style);
        const { supply } = this;
        const styler = new Styler(supply, typeof style === "function" ? style : { ...style });
        const styling = ++this.stylings;
        if (supply.whole) {
            await styler.styleAsync(supply.whole, signal);
        }
        if (styling > this.shownStyling) {
            styler.takeOverrides(this.styler);
            this.styler = styler;
            this.shownStyling = styling;
            this.drawn.forEach((each) => each.redraw(null, noLength));
        }
    }

    public setFeatureStyle(feature: IVectorFeature, style: IVectorStyle | null): void {
        // First, as a supply may refuse it.
        const footprint = feature && this.supply.keyOf(feature) !== undefined ? this.supply.footprintOf(feature) : null;
        const reach = this.styler.override(feature, style);
        this.drawn.forEach((each) => each.redraw(footprint, reach));
    }

    /** The features at a point, topmost first, and then those near it, nearest first. */
    public async findAsync({
        heights,
        isRightHanded,
        point,
        texel,
        tolerance,
    }: IFeatureSearch): Promise<IVectorFeature[]> {
        const { signal } = this.disposal;
        signal.throwIfAborted();
        const grid = this.gridOn(heights, isRightHanded);
        const finest = texelSize(grid.metric, 0);
        const patch = grid.patchAt(point, Math.max(0, Math.log2(texel / finest)));
        const margin = tolerance / Math.max(texel, finest);
        const found = await this.composeAsync(grid, patch, margin, signal);
        if (!found) {
            return [];
        }
        const { drawing, sets } = found;
        const job = { ...drawing, tolerance: margin };
        const hits = await vectorJobs.runAsync("hit", job, { signal, transfer: buffersOf(drawing) });
        const features = hits.map(({ sheet, owner }) => sets[sheet].features[owner]);
        return [...new Map(features.map((feature) => [this.supply.keyOf(feature), feature])).values()];
    }

    public lease(): never {
        throw new Error("Vectors are drawn on a ground's own grid. Give them to addOverlay, or as a ground's imagery.");
    }

    public has(): boolean {
        return false;
    }

    public read(): never {
        return this.lease();
    }

    public onChange(): never {
        return this.lease();
    }

    public dispose(): void {
        this.disposal.abort(abortError("The source"));
        this.drawn.forEach((each) => each.dispose());
        this.supply.dispose();
        endSpareWorkers();
    }

    private gridOn(heights: Source, isRightHanded: boolean): VectorGrid {
        const { system } = this.supply;
        const { spacing } = this.options;
        return heights.body
            ? new CubeGrid(system, heights, spacing)
            : new FlatGrid(system, heights, isRightHanded, spacing);
    }

    /** @param tolerance for a pick, in texels */
    private async composeAsync(
        grid: VectorGrid,
        patch: IGridPatch,
        tolerance: number | null,
        signal: AbortSignal,
    ): Promise<{ drawing: IDrawing; sets: FeatureSet[] } | null> {
        const { supply, styler } = this;
        const { metric } = grid;
        const unitsPerTexel = grid.unitsPerTexel * 2 ** patch.level;
        const edges = supply.whole ? null : grid.edgesOf(patch, noLength);
        const found = supply.whole
            ? [supply.whole]
            : edges
              ? await supply.findAsync({ edges, unitsPerTexel }, signal)
              : [];
        const styled = await Promise.all(found.map((set) => styler.styleAsync(set, this.disposal.signal)));
        const { metres, pixels } = furthest([noLength, ...styled.map(({ reach }) => reach)]);
        const metresPerTexel = texelSize(metric, patch.level);
        const reaches = metres > wideReach * metresPerTexel ? [wideReach * metresPerTexel, metres] : [metres];
        const areas = reaches
            .map((reach) =>
                grid.edgesOf(patch, { metres: reach, pixels: pixels + (tolerance ?? 0) }, supply.whole?.bounds),
            )
            .filter((edges) => edges !== null);
        if (!areas.length) {
            return null;
        }
        const gathering = {
            areas,
            period: supply.system.period,
            unitsPerTexel,
            metresPerTexel,
            keepsAll: tolerance !== null,
        };
        const all = await Promise.all(styled.map((each) => gatherAsync(each, gathering, signal)));
        const sheets = all.filter(({ shapes }) => shapes.length > 0);
        const sets = found.filter((_, index) => all[index].shapes.length > 0);
        if (!sets.length) {
            return null;
        }
        return { drawing: { patch, metric, meshes: areas.map((edges) => grid.meshOf(patch, edges)), sheets }, sets };
    }
}
