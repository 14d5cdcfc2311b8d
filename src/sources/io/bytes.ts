import { cached, type Cache } from "../cache.js";
import { checkBytes } from "../formats/limits.js";
import { concatenate } from "./fetcher.js";

/** Reads the file whose name is that of another, but for its `ending`, such as ".prj". Null if there is none. */
export type SideReader = (ending: string, signal?: AbortSignal) => Promise<Uint8Array | null>;

/** A file's bytes, wherever they are. What a method returns is the caller's to keep or give away. */
export interface IBytes {
    /** The file's name, or "" if it has none. */
    readonly name: string;
    readonly head: Uint8Array;
    /** Null where a server does not show it. */
    readonly size: number | null;
    /** Gives fewer bytes than asked for at the end of the file. */
    readAsync(offset: number, length: number, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>>;
    readAllAsync(signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>>;
    /** Absent for a file that came alone. */
    readonly besideAsync?: SideReader;
    /** Whether it is on a server, where each look for a side file is a request. */
    readonly isRemote?: boolean;
}

export const pageSize = 32_768;

export async function bytesOfBlobAsync(blob: Blob): Promise<IBytes> {
    const readAsync: IBytes["readAsync"] = async (offset, length) => {
        checkBytes("A part of the file", length);
        return new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());
    };
    const { name = "", size } = blob as File;
    return { name, head: await readAsync(0, pageSize), size, readAsync, readAllAsync: () => readAsync(0, size) };
}

export function bytesInMemory(name: string, all: Uint8Array): IBytes {
    return {
        name,
        head: all.subarray(0, pageSize),
        size: all.length,
        readAsync: async (offset, length) => all.slice(offset, offset + length),
        readAllAsync: async () => all.slice(),
    };
}

/** Reads through cached pages, for the many small reads of headers and indexes. */
export function pagedReader(bytes: IBytes, cache: Cache): IBytes["readAsync"] {
    const pageAsync = cached(cache, (page, signal) => bytes.readAsync(page * pageSize, pageSize, signal));
    return async (offset, length, signal) => {
        if (length > pageSize) {
            return bytes.readAsync(offset, length, signal);
        }
        const pages = new Set([offset, offset + length - 1].map((at) => Math.floor(at / pageSize)));
        const [first, second] = await Promise.all([...pages].map((page) => pageAsync(page, signal)));
        const start = first.subarray(offset % pageSize, (offset % pageSize) + length);
        return concatenate(second ? [start, second.subarray(0, length - start.length)] : [start]);
    };
}
