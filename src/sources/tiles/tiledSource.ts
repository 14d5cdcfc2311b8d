import { Box } from "../../core/box.js";
import { listen } from "../../core/listen.js";
import {
    createSamples,
    Source,
    type ILease,
    type ILeaseListener,
    type Samples,
    type SourceShape,
} from "../../core/source.js";
import { rankOf } from "../../core/urgency.js";
import type { Cache } from "../cache.js";
import type { Tile } from "./tile.js";
import { evenCuts, TileGrid, type ICuts } from "./tileGrid.js";
import { TileLease } from "./tileLease.js";
import { TileStore, type ILoadLimit } from "./tileStore.js";

const [range, part] = [new Box(), new Box()];

const wordViews = new WeakMap<Samples, Int32Array>();

/** The same memory four bytes at a time, which copies colours several times faster. */
function wordsOf(samples: Samples): Int32Array {
    if (!wordViews.has(samples)) {
        wordViews.set(samples, new Int32Array(samples.buffer, samples.byteOffset, samples.byteLength >> 2));
    }
    return wordViews.get(samples)!;
}

/** A source that makes its samples a tile at a time, and keeps them in a cache. */
export abstract class TiledSource extends Source {
    protected readonly store: TileStore;
    private readonly grids: TileGrid[] = [];
    private readonly listeners = new Set<(box: Box) => void>();

    public constructor(
        shape: SourceShape,
        public readonly cache: Cache,
        limit: ILoadLimit,
    ) {
        super(shape);
        this.store = new TileStore(cache, limit, (tile, signal) => this.loadAsync(tile.level, tile.box, signal));
    }

    public get pendingTiles(): number {
        return this.store.pendingTiles;
    }

    public lease(level: number, listener: ILeaseListener = {}): ILease {
        const lease = new TileLease(this.store, level, this.gridOf(level), this.spacing.x * 2 ** level, listener);
        this.store.leases.add(lease);
        return lease;
    }

    public onChange(listener: (box: Box) => void): () => void {
        return listen(this.listeners, listener);
    }

    public has(level: number, box: Box): boolean {
        const { min, max } = this.gridOf(level).tilesUnderToRef(box, range);
        for (let y = min[1]; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++) {
                if (!this.store.tiles.get(level, x, y)?.samples) {
                    return false;
                }
            }
        }
        return true;
    }

    public read(level: number, box: Box, target: Samples): void {
        const { min, max } = this.gridOf(level).tilesUnderToRef(box, range);
        const words = wordsOf(target);
        const sampleWords = (this.format.channels * target.BYTES_PER_ELEMENT) >> 2;
        const targetStride = ((box.max[0] - box.min[0]) * sampleWords) | 0;
        for (let y = min[1]; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++) {
                const tile = this.store.tiles.get(level, x, y)!;
                const samples = wordsOf(tile.samples!);
                const stride = (tile.box.size(0) * sampleWords) | 0;
                const corner = part.copyFrom(box).intersectInPlace(tile.box).min;
                const rows = part.size(1) | 0;
                const length = (part.size(0) * sampleWords) | 0;
                const from = ((corner[1] - tile.box.min[1]) * stride + (corner[0] - tile.box.min[0]) * sampleWords) | 0;
                const to = ((corner[1] - box.min[1]) * targetStride + (corner[0] - box.min[0]) * sampleWords) | 0;
                for (let row = 0; row < rows; row++) {
                    const fromRow = from + row * stride;
                    const toRow = to + row * targetStride;
                    for (let at = 0; at < length; at++) {
                        words[toRow + at] = samples[fromRow + at];
                    }
                }
            }
        }
    }

    /** Most queries need one tile, which takes one look-up. */
    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const grid = this.gridOf(level);
        const tile = this.store.tiles.get(level, grid.indexAt(0, cell.min[0]), grid.indexAt(1, cell.min[1]));
        if (tile && (cell.max[0] > tile.box.max[0] || cell.max[1] > tile.box.max[1])) {
            return super.readCell(level, cell, target);
        }
        const samples = tile?.samples;
        if (samples) {
            const { min, max } = tile.box;
            const stride = (max[0] - min[0]) | 0;
            const at = ((cell.min[1] - min[1]) * stride + (cell.min[0] - min[0])) | 0;
            target[0] = samples[at];
            target[1] = samples[at + 1];
            target[2] = samples[at + stride];
            target[3] = samples[at + stride + 1];
        }
        return !!samples;
    }

    /** Loads a box at once, without a lease and without retries, for a load that depends on it. */
    public async readAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const grid = this.gridOf(level);
        const { min, max } = grid.tilesUnderToRef(box, new Box());
        const tiles: Tile[] = [];
        const holder = { rankOf: () => rankOf(signal) };
        for (let y = min[1]; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++) {
                tiles.push(this.store.hold(level, grid, x, y, holder));
            }
        }
        try {
            while (!this.has(level, box)) {
                await Promise.all(tiles.map((tile) => this.store.requireAsync(tile, signal)));
            }
            const samples = createSamples(this.kind, box.cellCount);
            this.read(level, box, samples);
            return samples;
        } finally {
            tiles.forEach((tile) => this.store.letGo(tile, holder));
        }
    }

    public dispose(): void {
        this.store.dispose();
    }

    /** Makes the samples of `box`, which is one tile, cut off at the level's edges. */
    protected abstract loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples>;

    /**
     * Loads anew the tiles that a box of level 0 touches, and tells of the change.
     * @param filterReach how far beyond itself a change reaches at coarser levels, in their samples
     */
    protected forget(changed: Box, filterReach = 0): void {
        for (const tile of this.store.tiles.all()) {
            const reach = tile.level > 0 ? filterReach : 0;
            const { min, max } = tile.box;
            const touches = (axis: number): boolean =>
                (min[axis] - reach) * 2 ** tile.level < changed.max[axis] &&
                (max[axis] + reach) * 2 ** tile.level > changed.min[axis];
            if (touches(0) && touches(1)) {
                this.store.reset(tile);
            }
        }
        this.listeners.forEach((listener) => listener(changed));
    }

    /** Where a level is cut into tiles, along x and y, if not every `tileSize` samples. */
    protected cutsOf?(level: number): (ICuts | null)[];

    private gridOf(level: number): TileGrid {
        return this.grids[level] ?? this.createGrid(level);
    }

    private createGrid(level: number): TileGrid {
        const cuts = (this.cutsOf?.(level) ?? [null, null]).map((each) => each ?? evenCuts(this.tileSize));
        return (this.grids[level] = new TileGrid(cuts, this.levelBox(level)));
    }
}
