import type { Box } from "../../core/box.js";
import { GridMap } from "../../core/gridMap.js";
import type { Samples } from "../../core/source.js";
import type { ICached } from "../cache.js";

/** A lease or a load that keeps a tile. */
export interface ITileHolder {
    /** How urgently it needs the tile, as `rankOf` counts. */
    rankOf(tile: Tile): number;
}

/** One rectangle of one level, from the moment that it is wanted until it is evicted. */
export class Tile implements ICached {
    public samples: Samples | null = null;
    public readonly holders: ITileHolder[] = [];
    public load: { readonly controller: AbortController; readonly done: Promise<void> } | null = null;
    /** The last failure, while the tile has not arrived. */
    public error: Error | null = null;
    public failures = 0;
    public retryTimer: ReturnType<typeof setTimeout> | undefined;

    public constructor(
        public readonly level: number,
        public readonly x: number,
        public readonly y: number,
        public readonly box: Box,
        private readonly table: TileTable,
    ) {}

    public get bytes(): number {
        return this.samples?.byteLength ?? 0;
    }

    /** Its place in the queue, lowest first. */
    public get rank(): number {
        return this.holders.reduce((least, holder) => Math.min(least, holder.rankOf(this)), Infinity);
    }

    public evict(): void {
        this.table.delete(this);
    }
}

/** The tiles of all levels. */
export class TileTable {
    private readonly levels: GridMap<Tile>[] = [];

    public get(level: number, x: number, y: number): Tile | undefined {
        return this.levels[level]?.get(x, y);
    }

    public create(level: number, x: number, y: number, box: Box): Tile {
        return (this.levels[level] ??= new GridMap()).set(x, y, new Tile(level, x, y, box, this));
    }

    public delete({ level, x, y }: Tile): void {
        this.levels[level].delete(x, y);
    }

    public all(): Tile[] {
        const tiles: Tile[] = [];
        this.levels.forEach((level) => level.forEach((tile) => tiles.push(tile)));
        return tiles;
    }
}
