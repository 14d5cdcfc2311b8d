import { Box } from "../../core/box.js";
import {
    channelCount,
    createSamples,
    levelSize,
    Source,
    type ILease,
    type ILeaseListener,
    type IPlacement,
    type ISpacing,
    type Samples,
    type SourceKind,
} from "../../core/source.js";
import type { Cache } from "../cache.js";
import type { Tile } from "./tile.js";
import { TileLease } from "./tileLease.js";
import { TileStore } from "./tileStore.js";

/** What a source is, apart from its samples. */
export interface ISourceShape {
    readonly kind: SourceKind;
    readonly width: number;
    readonly height: number;
    readonly spacing: ISpacing;
    readonly placement: IPlacement;
    readonly wraps: boolean;
    readonly tileSize: number;
    readonly spacingAliases?: readonly ISpacing[];
}

/** A source that makes its samples a tile at a time, and keeps them in a cache. */
export abstract class TiledSource extends Source {
    declare public readonly spacingAliases: readonly ISpacing[];
    public readonly kind: SourceKind;
    public readonly width: number;
    public readonly height: number;
    public readonly spacing: ISpacing;
    public readonly placement: IPlacement;
    public readonly wraps: boolean;
    public readonly tileSize: number;
    protected readonly store: TileStore;

    /** @param maxLoads How many tiles are loaded at once. */
    public constructor(
        shape: ISourceShape,
        public readonly cache: Cache,
        maxLoads: number,
    ) {
        super();
        this.kind = shape.kind;
        this.width = shape.width;
        this.height = shape.height;
        this.spacing = shape.spacing;
        this.placement = shape.placement;
        this.wraps = shape.wraps;
        this.tileSize = shape.tileSize;
        this.spacingAliases = shape.spacingAliases ?? this.spacingAliases;
        this.store = new TileStore(cache, maxLoads, (tile, signal) =>
            this.loadAsync(tile.level, this.boxOf(tile), signal),
        );
    }

    public get pendingTiles(): number {
        return this.store.pendingTiles;
    }

    public lease(level: number, listener: ILeaseListener): ILease {
        const lease = new TileLease(this.store, level, this.tilesUnder(this.levelBox(level)), this.tileSize, listener);
        this.store.leases.add(lease);
        return lease;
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
        const channels = channelCount(this.kind);
        const levelWidth = this.wraps ? Infinity : levelSize(this.kind, this.width, level);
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
        for (let y = min[1]; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++) {
                tiles.push(this.store.hold(level, x, y));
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
            tiles.forEach((tile) => this.store.letGo(tile));
        }
    }

    /** The indices that a level has. */
    public levelBox(level: number): Box {
        const width = this.wraps ? Infinity : levelSize(this.kind, this.width, level);
        const height = levelSize(this.kind, this.height, level);
        return new Box().set(width < Infinity ? 0 : -width, height < Infinity ? 0 : -height, width, height);
    }

    public dispose(): void {
        this.store.dispose();
    }

    /** Makes the samples of `box`, which is one tile, cut off at the level's edges. */
    protected abstract loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples>;

    protected boxOf({ level, x, y }: Tile): Box {
        const size = this.tileSize;
        return new Box().set(x * size, y * size, (x + 1) * size, (y + 1) * size).intersectInPlace(this.levelBox(level));
    }

    private tilesUnder({ min, max }: Box): Box {
        const size = this.tileSize;
        const { floor, ceil } = Math;
        return new Box().set(floor(min[0] / size), floor(min[1] / size), ceil(max[0] / size), ceil(max[1] / size));
    }
}
