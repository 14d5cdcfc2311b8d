import { abortError, toError } from "../../core/checks.js";
import type { Samples } from "../../core/source.js";
import { rankedController } from "../../core/urgency.js";
import { abortable, backOff } from "../async.js";
import type { Cache } from "../cache.js";
import { TransientError } from "../errors.js";
import { endSpareWorkers } from "../workers/jobWorker.js";
import { TileTable, type ITileHolder, type Tile } from "./tile.js";
import type { TileGrid } from "./tileGrid.js";

/** What a store asks of a lease. */
interface ITileReader {
    /** Hears that a tile has arrived or failed. */
    report(tile: Tile): void;
}

/** How many tiles are loaded at once. */
export interface ILoadLimit {
    readonly loads: number;
    /** Otherwise those of a lower priority do not count: they only wait in other queues, which the urgent ones pass. */
    readonly isStrict?: boolean;
}

/** The longest waits between two tries, in milliseconds: through an outage, and for data that is damaged or refused. */
const longestBackOff = { transient: 4000, lasting: 30_000 };

/** Errors that name their tile are all different, and would pile up for as long as a fault lasts. */
const mostErrors = 256;

/** Goes up when a rank may have changed. One source's loads can wait for another's tiles, so all share it. */
let revision = 0;

/** Loads the tiles that are held, the most urgent first, tries failed ones again, and aborts abandoned ones. */
export class TileStore {
    public readonly tiles = new TileTable();
    public readonly leases = new Set<ITileReader>();
    /** Tiles that are held and have not arrived. */
    private readonly missing = new Set<Tile>();
    /** The current failures by message, so that many tiles which fail for one reason give one error. */
    private readonly errors = new Map<string, Error>();
    /** Next to load last. */
    private queue: { tile: Tile; rank: number }[] = [];
    private sortedAt = 0;
    private isPumpDue = false;
    /** One for each load: a tile that was reset can have a second before the first has ended. */
    private readonly loading = new Set<{ readonly tile: Tile }>();
    private isDisposed = false;

    public constructor(
        private readonly cache: Cache,
        private readonly limit: ILoadLimit,
        private readonly loadAsync: (tile: Tile, signal: AbortSignal) => Promise<Samples>,
    ) {}

    public get pendingTiles(): number {
        let count = 0;
        if (this.missing.size > 0) {
            for (const { error } of this.missing) {
                count += Number(!error || error instanceof TransientError);
            }
        }
        return count;
    }

    public hold(level: number, grid: TileGrid, x: number, y: number, holder: ITileHolder): Tile {
        const tile = this.tiles.get(level, x, y) ?? this.tiles.create(level, x, y, grid.boxOf(x, y));
        tile.holders.push(holder);
        this.cache.pin(tile);
        if (this.isDisposed) {
            tile.error = this.shared(abortError("The source"));
        } else if (!tile.samples) {
            this.want(tile);
        }
        return tile;
    }

    public letGo(tile: Tile, holder: ITileHolder): void {
        const { holders } = tile;
        holders.splice(holders.indexOf(holder), 1);
        revision += tile.samples ? 0 : 1;
        if (!holders.length && tile.samples) {
            this.cache.unpin(tile);
        } else if (!holders.length) {
            this.reset(tile);
        }
    }

    /** Loads a held tile ahead of the queue. A load that needs it would otherwise wait for its own place there. */
    public async requireAsync(tile: Tile, signal: AbortSignal): Promise<void> {
        while (!tile.samples) {
            if (tile.error && (tile.retryTimer || this.isDisposed)) {
                throw tile.error;
            }
            await abortable((tile.load ?? this.start(tile)).done, signal);
        }
    }

    /** Forgets all that is known of a tile, and loads it anew if it is held. */
    public reset(tile: Tile): void {
        this.cache.remove(tile);
        tile.load?.controller.abort();
        clearTimeout(tile.retryTimer);
        Object.assign(tile, { samples: null, load: null, error: null, failures: 0, retryTimer: undefined });
        this.missing.delete(tile);
        if (!tile.holders.length) {
            tile.evict();
        } else if (this.isDisposed) {
            this.fail(tile, abortError("The source"));
        } else {
            this.want(tile);
        }
    }

    public dispose(): void {
        this.isDisposed = true;
        endSpareWorkers();
        this.tiles.all().forEach((tile) => this.reset(tile));
        this.cache.dispose();
    }

    private want(tile: Tile): void {
        this.missing.add(tile);
        revision++;
        if (!this.isPumpDue) {
            // Not now: the other levels are held later in the same frame.
            this.isPumpDue = true;
            queueMicrotask(() => this.pump());
        }
    }

    private pump(): void {
        this.isPumpDue = false;
        if (this.sortedAt !== revision) {
            this.sortedAt = revision;
            const waiting = [...this.missing].filter((tile) => !tile.load && !tile.retryTimer);
            this.queue = waiting.map((tile) => ({ tile, rank: tile.rank })).sort((a, b) => b.rank - a.rank);
        }
        while (this.queue.length && this.hasRoom(Math.floor(this.queue.at(-1)!.rank))) {
            const { tile } = this.queue.pop()!;
            if (this.missing.has(tile) && !tile.load && !tile.retryTimer) {
                this.start(tile);
            }
        }
    }

    private hasRoom(priority: number): boolean {
        const { loads, isStrict } = this.limit;
        return (
            this.loading.size < loads ||
            (!isStrict && [...this.loading].filter(({ tile }) => tile.rank < priority + 1).length < loads)
        );
    }

    private start(tile: Tile): NonNullable<Tile["load"]> {
        const controller = rankedController(() => tile.rank);
        const { signal } = controller;
        const loading = { tile };
        this.loading.add(loading);
        const done = abortable(this.loadAsync(tile, signal), signal)
            .then(
                (samples) => void (signal.aborted || this.arrive(tile, samples)),
                (thrown) => void (signal.aborted || this.fail(tile, toError(thrown))),
            )
            .finally(() => {
                this.loading.delete(loading);
                this.pump();
            });
        return (tile.load = { controller, done });
    }

    private arrive(tile: Tile, samples: Samples): void {
        Object.assign(tile, { samples, load: null, error: null });
        this.missing.delete(tile);
        this.cache.add(tile);
        if (this.missing.size === 0) {
            this.errors.clear();
        }
        this.leases.forEach((lease) => lease.report(tile));
    }

    private fail(tile: Tile, error: Error): void {
        // Ends what else the load was waiting for.
        tile.load?.controller.abort();
        tile.load = null;
        tile.error = this.shared(error);
        if (!this.isDisposed) {
            const isTransient = error instanceof TransientError;
            const retry = (): void => {
                tile.retryTimer = undefined;
                this.want(tile);
            };
            tile.retryTimer = setTimeout(
                retry,
                backOff(++tile.failures, longestBackOff[isTransient ? "transient" : "lasting"]),
            );
            if (!isTransient) {
                // Nobody waits for this try, so it must not keep Node running.
                tile.retryTimer.unref?.();
            }
        }
        this.leases.forEach((lease) => lease.report(tile));
    }

    private shared(error: Error): Error {
        if (!this.errors.has(error.message)) {
            this.errors.set(error.message, error);
            if (this.errors.size > mostErrors) {
                this.errors.delete(this.errors.keys().next().value!);
            }
        }
        return this.errors.get(error.message)!;
    }
}
