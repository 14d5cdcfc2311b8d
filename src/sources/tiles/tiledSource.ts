import { Box } from "../../core/box.js";
import { listen } from "../../core/listen.js";
import { levelSize } from "../../core/sampleFormat.js";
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
import { TileLease } from "./tileLease.js";
import { TileStore, type ILoadLimit } from "./tileStore.js";

/** A source that makes its samples a tile at a time, and keeps them in a cache. */
export abstract class TiledSource extends Source {
    protected readonly store: TileStore;
    private readonly listeners = new Set<(box: Box) => void>();

    public constructor(
        shape: SourceShape,
        public readonly cache: Cache,
        limit: ILoadLimit,
    ) {
        super(shape);
        this.store = new TileStore(cache, limit, (tile, signal) =>
            this.loadAsync(tile.level, this.boxOf(tile), signal),
        );
    }

    public get pendingTiles(): number {
        return this.store.pendingTiles;
    }

    public lease(level: number, listener: ILeaseListener = {}): ILease {
        const bounds = this.tilesUnder(this.levelBox(level));
        const lease = new TileLease(this.store, level, bounds, this.tileSize, this.spacing.x * 2 ** level, listener);
        this.store.leases.add(lease);
        return lease;
    }

    public onChange(listener: (box: Box) => void): () => void {
        return listen(this.listeners, listener);
    }

    public has(level: number, { min, max }: Box): boolean {
        const size = this.tileSize;
        for (let y = Math.floor(min[1] / size); y * size < max[1]; y++) {
            for (let x = Math.floor(min[0] / size); x * size < max[0]; x++) {
                if (!this.store.tiles.get(level, x, y)?.samples) {
                    return false;
                }
            }
        }
        return true;
    }

    public read(level: number, { min, max }: Box, target: Samples): void {
        const size = this.tileSize;
        const { channels } = this.format;
        const levelWidth = this.wraps ? Infinity : levelSize(this.format, this.width, level);
        const targetStride = ((max[0] - min[0]) * channels) | 0;
        for (let y = Math.floor(min[1] / size); y * size < max[1]; y++) {
            const bottom = Math.max(min[1], y * size);
            const rows = (Math.min(max[1], (y + 1) * size) - bottom) | 0;
            for (let x = Math.floor(min[0] / size); x * size < max[0]; x++) {
                const samples = this.store.tiles.get(level, x, y)!.samples!;
                const stride = (Math.min(size, levelWidth - x * size) * channels) | 0;
                const left = Math.max(min[0], x * size);
                const length = ((Math.min(max[0], (x + 1) * size) - left) * channels) | 0;
                const from = ((bottom - y * size) * stride + (left - x * size) * channels) | 0;
                const to = ((bottom - min[1]) * targetStride + (left - min[0]) * channels) | 0;
                for (let row = 0; row < rows; row++) {
                    const fromRow = from + row * stride;
                    const toRow = to + row * targetStride;
                    for (let at = 0; at < length; at++) {
                        target[toRow + at] = samples[fromRow + at];
                    }
                }
            }
        }
    }

    /** Most queries need one tile of the finest level, which takes one look-up. */
    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const size = this.tileSize;
        const column = Math.floor(cell.min[0] / size);
        const row = Math.floor(cell.min[1] / size);
        const x = (cell.min[0] - column * size) | 0;
        const y = (cell.min[1] - row * size) | 0;
        if (level > 0 || x === size - 1 || y === size - 1) {
            return super.readCell(level, cell, target);
        }
        const samples = this.store.tiles.get(0, column, row)?.samples;
        if (samples) {
            const stride = Math.min(size, this.width - column * size) | 0;
            const at = y * stride + x;
            target[0] = samples[at];
            target[1] = samples[at + 1];
            target[2] = samples[at + stride];
            target[3] = samples[at + stride + 1];
        }
        return !!samples;
    }

    /** Loads a box at once, without a lease and without retries, for a load that depends on it. */
    public async readAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const { min, max } = this.tilesUnder(box);
        const tiles: Tile[] = [];
        const holder = { rankOf: () => rankOf(signal) };
        for (let y = min[1]; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++) {
                tiles.push(this.store.hold(level, x, y, holder));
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
            const { min, max } = this.boxOf(tile);
            const touches = (axis: number): boolean =>
                (min[axis] - reach) * 2 ** tile.level < changed.max[axis] &&
                (max[axis] + reach) * 2 ** tile.level > changed.min[axis];
            if (touches(0) && touches(1)) {
                this.store.reset(tile);
            }
        }
        this.listeners.forEach((listener) => listener(changed));
    }

    private boxOf({ level, x, y }: Tile): Box {
        const size = this.tileSize;
        return new Box().set(x * size, y * size, (x + 1) * size, (y + 1) * size).intersectInPlace(this.levelBox(level));
    }

    private tilesUnder({ min, max }: Box): Box {
        const size = this.tileSize;
        const { floor, ceil } = Math;
        return new Box().set(floor(min[0] / size), floor(min[1] / size), ceil(max[0] / size), ceil(max[1] / size));
    }
}
