import { NoAnswerError, rephrase, StatusError } from "../errors.js";
import { checkBytes, limits } from "../formats/limits.js";
import { binaryText, decodeText, readsByRange } from "../formats/sniff.js";
import { bytesInMemory, pageSize, type IBytes, type SideReader } from "./bytes.js";
import { concatenate, type Fetcher } from "./fetcher.js";
import type { IDownload, IRange } from "./request.js";
import { extensionOf, stemOf } from "./names.js";
import { fileNameOf } from "./urls.js";

const isOnDisk = (url: string): boolean => /^file:/i.test(url);

/** Opens a file by its first bytes, and reads the rest by range where the server allows that. */
export async function openUrlAsync(url: string, fetcher: Fetcher, signal?: AbortSignal): Promise<IBytes> {
    let isFresh = false;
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
        const download = await fetcher.getAsync({ url, range, isFresh, checkSize }, signal);
        if (!download) {
            throw new Error(isOnDisk(url) ? "There is no such file." : "The server has no such file (HTTP 404).");
        }
        return download;
    };
    const name = fileNameOf(url);
    // Many servers send a .gz file as an encoding, of which a range cannot be decoded.
    const start = /\.gz$/i.test(name) ? null : await getAsync({ offset: 0, length: pageSize }, signal);
    const { bytes: head, isWhole, size: shown } = start && !start.isRefused ? start : await getAsync(undefined, signal);
    const around = { besideAsync: sideReader(url, head, fetcher), isRemote: !isOnDisk(url) };
    // Where CORS hides Content-Range, a range with the status 200 looks like a file of just that length.
    const hidesRanges =
        isWhole &&
        head === start?.bytes &&
        head.length === pageSize &&
        (await getAsync({ offset: pageSize, length: 1 }, signal)).bytes.length === 1;
    if ((isWhole || shown === head.length) && !hidesRanges) {
        return { ...bytesInMemory(name, head), ...around };
    }
    const size = hidesRanges ? null : shown;
    const readAsync: IBytes["readAsync"] = async (offset, wanted, signal) => {
        if (offset + wanted <= head.length || offset >= (size ?? Infinity)) {
            return head.slice(offset, offset + wanted);
        }
        const length = Math.min(wanted, (size ?? Infinity) - offset);
        checkBytes("A part of the file", length);
        const wasFresh = isFresh;
        let asked = await getAsync({ offset, length }, signal);
        if (size && !asked.bytes.length && !wasFresh) {
            // Chromium's cache can keep a file's ranges in such a state that it gives some of them empty, ever after.
            isFresh = true;
            asked = await getAsync({ offset, length }, signal);
        }
        const part = asked.isRefused && !size ? await getAsync({ offset, length: Infinity }, signal) : asked;
        if (part.size && size && part.size !== size && !part.isWhole) {
            throw new Error("The file has changed on the server since it was opened. Open it again.");
        }
        if (!part.isWhole && size && part.bytes.length < length) {
            if (!part.bytes.length) {
                throw new Error(`The server's answer for the bytes from ${offset} on is truncated.`);
            }
            // Some servers send only so much of a range.
            return concatenate([
                part.bytes,
                await readAsync(offset + part.bytes.length, length - part.bytes.length, signal),
            ]);
        }
        return part.isWhole && !hidesRanges ? part.bytes.slice(offset, offset + length) : part.bytes;
    };
    const readAllAsync: IBytes["readAllAsync"] = async (signal) => (await getAsync(undefined, signal)).bytes;
    return { name, head, size, readAsync, readAllAsync, ...around };
}

/** A server cannot be asked what it has, and says in many ways that it lacks a file. */
function sideReader(url: string, head: Uint8Array, fetcher: Fetcher): SideReader | undefined {
    const [, path, query] = /^([^?#]*)(.*)$/s.exec(url)!;
    const extension = extensionOf(path.replace(/^[^/]*\/\/[^/]*/, ""));
    if (!extension || /^(data|blob):/i.test(url)) {
        return undefined;
    }
    // Another origin's 404 without CORS headers, or a program's own fetch that knows one URL, looks like an outage.
    const mayHide404 =
        fetcher.isCustom || ("location" in globalThis && new URL(url, location.href).origin !== location.origin);
    const readAsync: SideReader = async (ending, signal) => {
        const checkSize = (size: number): void =>
            checkBytes("A side file", size, isOnDisk(url) ? limits.bytes : limits.sideFileBytes);
        const getAsync = (): Promise<IDownload | null> =>
            fetcher.getAsync({ url: stemOf(path) + ending + query, checkSize }, signal);
        const side = await getAsync()
            .catch((error) => (error instanceof NoAnswerError ? getAsync() : Promise.reject(error)))
            .catch((error) => {
                if (
                    (error instanceof NoAnswerError && mayHide404) ||
                    error instanceof StatusError ||
                    error instanceof RangeError
                ) {
                    return null;
                }
                const cure = "If there is none, set sideFiles to false.";
                throw rephrase(error, (message) => `Its ${ending} file cannot be had. ${message} ${cure}`);
            });
        const isSameFile = side && binaryText(side.bytes, 256) === binaryText(head, 256);
        return side && (isOnDisk(url) || (!isSameFile && isDescription(side.bytes))) ? side.bytes : null;
    };
    return async (ending, signal) => {
        const cases = [ending.toLowerCase(), ending.toUpperCase()];
        const [likely, other] = /[a-z]/.test(extension) ? cases : cases.reverse();
        return (await readAsync(likely, signal)) ?? (isOnDisk(url) ? readAsync(other, signal) : null);
    };
}

/** Whether this is text, and not a page that a server sends in place of any file that it lacks. */
function isDescription(bytes: Uint8Array): boolean {
    const text = decodeText(bytes.subarray(0, 2048)).trim();
    return /<PAMDataset/.test(text) || (/\d/.test(text) && !/^[<{]|\0|not found|error/i.test(text));
}
