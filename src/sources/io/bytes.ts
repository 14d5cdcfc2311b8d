import { check } from "../../core/checks.js";
import { cached, type Cache } from "../cache.js";
import { checkBytes, limits } from "../formats/limits.js";
import { readsByRange } from "../formats/sniff.js";
import { concatenate, type Fetcher, type IDownload, type IRange } from "./fetcher.js";
import { fileNameOf, resolveUrl } from "./urls.js";

/** A file: a URL, or its contents. */
export type FileInput = string | URL | Blob | ArrayBuffer | ArrayBufferView;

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
}

const pageSize = 32_768;

export function nameOf(input: FileInput): string {
    return typeof input === "string" || input instanceof URL
        ? fileNameOf(String(input))
        : ((input as File)?.name ?? "");
}

export async function openBytesAsync(input: FileInput, fetcher: Fetcher, signal?: AbortSignal): Promise<IBytes> {
    if (typeof input === "string" || input instanceof URL) {
        check(String(input) !== "", "The input", "a URL, a Blob or a buffer", input);
        return openUrlAsync(resolveUrl(String(input), fetcher.isCustom), fetcher, signal);
    }
    if (ArrayBuffer.isView(input)) {
        return bytesInMemory("", new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
    }
    if (input instanceof Blob) {
        const readAsync: IBytes["readAsync"] = async (offset, length) => {
            checkBytes("A part of the file", length);
            return new Uint8Array(await input.slice(offset, offset + length).arrayBuffer());
        };
        const head = await readAsync(0, pageSize);
        return { name: nameOf(input), head, size: input.size, readAsync, readAllAsync: () => readAsync(0, input.size) };
    }
    check(typeof input?.byteLength === "number", "The input", "a URL, a Blob or a buffer", input);
    return bytesInMemory("", new Uint8Array(input));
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

async function openUrlAsync(url: string, fetcher: Fetcher, signal?: AbortSignal): Promise<IBytes> {
    const getAsync = async (range: IRange | undefined, signal?: AbortSignal): Promise<IDownload> => {
        const checkSize = (size: number, start: Uint8Array): void => {
            if (range && size > Math.max(range.length, limits.bytesWithoutRange) && readsByRange(start)) {
                throw new Error(
                    "The server ignores the Range header, and the file is too large to download whole " +
                        `(over ${limits.bytesWithoutRange / 2 ** 20} MiB). Use a host that answers range requests.`,
                );
            }
            checkBytes("The file", size);
        };
        const download = await fetcher.getAsync({ url, range, checkSize }, signal);
        if (!download) {
            throw new Error(/^file:/i.test(url) ? "There is no such file." : "The server has no such file (HTTP 404).");
        }
        return download;
    };
    const name = fileNameOf(url);
    const { bytes: head, isWhole, size } = await getAsync({ offset: 0, length: pageSize }, signal);
    if (isWhole || size === head.length) {
        return bytesInMemory(name, head);
    }
    const readAsync: IBytes["readAsync"] = async (offset, length, signal) => {
        if (offset + length <= head.length || offset >= (size ?? Infinity)) {
            return head.slice(offset, offset + length);
        }
        checkBytes("A part of the file", length);
        const part = await getAsync({ offset, length }, signal);
        if (part.size && size && part.size !== size && !part.isWhole) {
            throw new Error("The file has changed on the server since it was opened. Open it again.");
        }
        if (!part.isWhole && part.bytes.length < Math.min(length, (size ?? 0) - offset)) {
            throw new Error(`The server's answer for the bytes from ${offset} on is truncated.`);
        }
        return part.isWhole ? part.bytes.slice(offset, offset + length) : part.bytes;
    };
    return { name, head, size, readAsync, readAllAsync: async (signal) => (await getAsync(undefined, signal)).bytes };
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
