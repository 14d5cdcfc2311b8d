import { check } from "../core/checks.js";
import { rankedController, rankOf } from "../core/urgency.js";
import { abortable } from "./async.js";

/** Something that takes memory, and can be made again. */
export interface ICached {
    readonly bytes: number;
    evict(): void;
}

/** A source's memory: its tiles and decoded file blocks share one limit, and the least recently used go first. */
export class Cache {
    public bytes = 0;
    private readonly evictable = new Set<ICached>();

    public constructor(private limit = 64 * 2 ** 20) {
        check(typeof limit === "number" && limit >= 0, "cacheBytes", "a number of bytes", limit);
    }

    /** Counts an item that is in use. */
    public add(item: ICached): void {
        this.bytes += item.bytes;
        this.trim();
    }

    /** Keeps an item from being evicted until `unpin`. */
    public pin(item: ICached): void {
        this.evictable.delete(item);
    }

    public unpin(item: ICached): void {
        this.evictable.add(item);
        this.trim();
    }

    public remove(item: ICached): void {
        this.evictable.delete(item);
        this.bytes -= item.bytes;
    }

    public dispose(): void {
        this.limit = -1;
        this.trim();
    }

    private trim(): void {
        for (const item of this.evictable) {
            if (this.bytes <= this.limit) {
                return;
            }
            this.remove(item);
            item.evict();
        }
    }
}

interface IEntry<T> extends ICached {
    bytes: number;
    readonly users: (AbortSignal | undefined)[];
    readonly controller: AbortController;
    readonly value: Promise<T>;
}

/** What even an empty result is counted as, so that their number is bounded too. */
const entryOverhead = 1024;

/**
 * Makes `load` run once for each key, however many ask. A load is as urgent as any who asked, and is aborted when
 * all have given up. A failure is forgotten, and a result stays while the cache has room.
 */
export function cached<T extends { readonly byteLength: number } | null, Key = number>(
    cache: Cache,
    load: (key: Key, signal: AbortSignal) => Promise<T>,
): (key: Key, signal?: AbortSignal) => Promise<T> {
    const entries = new Map<Key, IEntry<T>>();
    const start = (key: Key, users: IEntry<T>["users"]): IEntry<T> => {
        const controller = rankedController(() =>
            users.reduce((least, user) => Math.min(least, rankOf(user)), Infinity),
        );
        const value = load(key, controller.signal).then((result) => {
            controller.signal.throwIfAborted();
            entry.bytes = (result?.byteLength ?? 0) + entryOverhead;
            cache.add(entry);
            return result;
        });
        const entry: IEntry<T> = { bytes: 0, users, controller, value, evict: () => entries.delete(key) };
        entries.set(key, entry);
        return entry;
    };
    return async (key, signal) => {
        signal?.throwIfAborted();
        // A load can ask for its rank as it starts.
        entries.get(key)?.users.push(signal);
        const entry = entries.get(key) ?? start(key, [signal]);
        cache.pin(entry);
        try {
            return await abortable(entry.value, signal);
        } finally {
            entry.users.splice(entry.users.indexOf(signal), 1);
            if (!entry.users.length && entry.bytes) {
                cache.unpin(entry);
            } else if (!entry.users.length) {
                entry.evict();
                entry.controller.abort();
            }
        }
    };
}
