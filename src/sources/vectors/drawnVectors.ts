import { Box, copyBox } from "../../core/box.js";
import { listen } from "../../core/listen.js";
import type { ChangeListener, ILease, ILeaseListener, Samples } from "../../core/source.js";
import { Cache } from "../cache.js";
import type { Edges } from "../geo/edges.js";
import { patchOf } from "../patch.js";
import { TiledSource } from "../tiles/tiledSource.js";
import type { VectorGrid } from "./grids/vectorGrid.js";
import type { ILength } from "./paint.js";
import type { IDrawing, IGridPatch } from "./raster/drawing.js";
import { vectorJobs } from "./runner.js";

const tileSize = 256;
/** Most tiles are clear, and share this. */
const clearTile = new Uint8Array(4 * tileSize ** 2);

/** Collects what is to be drawn on a patch, or gives null where that is nothing. */
export type Composer = (patch: IGridPatch, signal: AbortSignal) => Promise<IDrawing | null>;

export const buffersOf = ({ sheets }: IDrawing): Transferable[] => sheets.map(({ shapes }) => shapes.buffer);

/** Features as imagery on one ground's grid. Each level is drawn from the features, and none from another. */
export class DrawnVectors extends TiledSource {
    private readonly changeListeners = new Set<ChangeListener>();
    private readonly leasedLevels = new Set<number>();

    public constructor(
        private readonly grid: VectorGrid,
        private readonly composeAsync: Composer,
        cacheBytes: number | undefined,
        private readonly onDispose: () => void,
    ) {
        super({ ...grid.shape, tileSize, preload: "view" }, new Cache(cacheBytes), { loads: 12 });
    }

    public override lease(level: number, listener?: ILeaseListener): ILease {
        this.leasedLevels.add(level);
        return super.lease(level, listener);
    }

    public override onChange(listener: ChangeListener): () => void {
        return listen(this.changeListeners, listener);
    }

    /** Draws again what a feature has a part in, or with no footprint, all. */
    public redraw(footprint: Edges[] | null, reach: ILength): void {
        const tiles = this.store.tiles.all();
        if (!footprint) {
            tiles.forEach((tile) => this.store.reset(tile));
            this.changeListeners.forEach((listener) => listener(this.levelBox(0)));
            return;
        }
        // A width in pixels covers more ground at each coarser level, so each has boxes of its own.
        const boxesAt = this.grid.boxesOf(footprint, reach);
        const shared = new Box();
        for (const level of this.leasedLevels) {
            const boxes = merged(boxesAt(level));
            tiles
                .filter((tile) => tile.level === level)
                .filter(({ box }) => boxes.some((each) => !shared.copyFrom(each).intersectInPlace(box).isEmpty))
                .forEach((tile) => this.store.reset(tile));
            for (const { min, max } of boxes) {
                const scale = 2 ** level;
                const changed = new Box().set(min[0] * scale, min[1] * scale, max[0] * scale, max[1] * scale);
                this.changeListeners.forEach((listener) => listener(changed, level));
            }
        }
    }

    public override dispose(): void {
        super.dispose();
        this.onDispose();
    }

    protected async loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        let tile: Uint8Array = clearTile.subarray(0, 4 * box.cellCount);
        const drawAsync = async ({ face, part }: { face: number; part: Box }): Promise<void> => {
            const withRim = new Box().set(part.min[0] - 1, part.min[1] - 1, part.max[0] + 1, part.max[1] + 1);
            const drawing = await this.composeAsync({ ...patchOf(level, withRim), face }, signal);
            if (drawing) {
                const texels = await vectorJobs.runAsync("draw", drawing, { signal, transfer: buffersOf(drawing) });
                tile = part.equals(box) ? texels : copyBox(texels, part, tile.slice(), box);
            }
        };
        await Promise.all(this.grid.partsOf(level, box).map(drawAsync));
        return tile;
    }
}

/** Joins boxes that take no more room together. */
function merged(boxes: Box[]): Box[] {
    const kept: Box[] = [];
    const both = new Box();
    for (const box of boxes) {
        const other = kept.find(
            (each) => both.copyFrom(each).encloseInPlace(box).cellCount <= each.cellCount + box.cellCount,
        );
        if (other) {
            other.encloseInPlace(box);
        } else {
            kept.push(box);
        }
    }
    return kept;
}
