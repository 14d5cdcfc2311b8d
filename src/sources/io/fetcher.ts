import { check, checkInteger, checkPositive, invalidHeader, reasonOf, toError } from "../../core/checks.js";
import { priorities } from "../../core/source.js";
import { rankOf } from "../../core/urgency.js";
import { sleepAsync, withTimeoutAsync } from "../async.js";
import { NoAnswerError, StatusError, TransientError } from "../errors.js";
import { Limiter, type ITurn } from "../limiter.js";
import { readFileAsync } from "./nodeFile.js";
import type { IDownload, IRange, IRequest } from "./request.js";

/** How a source talks to its server. */
export interface INetworkOptions {
    /** Makes the requests, for keys and headers. Pass `init` on: it has the `Range` header and the abort signal. */
    fetch?: (url: string, init: RequestInit) => Promise<Response>;
    /** How many requests run at once. The default is 6. */
    maxRequests?: number;
    /** Milliseconds of silence after which a request is given up and tried again. The default is 30,000. */
    timeout?: number;
}

/** The requests of all sources, since those that share a host share its connections. */
const waiting = new Set<ITurn>();
const longestPause = 600_000;
const refusedRange: IDownload = { bytes: new Uint8Array(), isWhole: false, size: null, isRefused: true };

/** Makes a source's requests: a few at a time, with a time-out, and none while the server has asked for a pause. */
export class Fetcher {
    /** Whether the user makes the requests, and so decides what a URL means. */
    public readonly isCustom: boolean;
    private readonly limiter: Limiter;
    private readonly fetch: NonNullable<INetworkOptions["fetch"]>;
    private readonly timeout: number;
    private pausedUntil = 0;

    public constructor({ fetch = globalThis.fetch, maxRequests = 6, timeout = 30_000 }: INetworkOptions) {
        check(typeof fetch === "function", "fetch", "a function", fetch);
        checkInteger("maxRequests", maxRequests, 1, 1024);
        checkPositive("timeout", timeout);
        this.isCustom = fetch !== globalThis.fetch;
        this.limiter = new Limiter(maxRequests, waiting);
        this.fetch = (url, init) => fetch(url, init);
        this.timeout = timeout;
    }

    /** Resolves to null where the server has nothing. Errors do not name the URL, which may hold a key. */
    public getAsync(request: IRequest, signal?: AbortSignal): Promise<IDownload | null> {
        const requestAsync = async (): Promise<IDownload | null> => {
            if (/^file:/i.test(request.url)) {
                return readFileAsync(request);
            }
            while (Date.now() < this.pausedUntil) {
                await sleepAsync(this.pausedUntil - Date.now(), signal);
            }
            return withTimeoutAsync("The server", this.timeout, signal, (inner, onProgress) =>
                this.downloadAsync(request, inner, onProgress),
            );
        };
        return this.limiter.runAsync(requestAsync, signal, hostOf(request.url));
    }

    private async downloadAsync(
        request: IRequest,
        signal: AbortSignal,
        onProgress: () => void,
    ): Promise<IDownload | null> {
        const { url, range } = request;
        const response = await orOutageAsync(url, () => this.fetch(url, { ...initOf(request, signal), signal }));
        check(typeof response?.status === "number", "The result of fetch", "a Response", response);
        const reader = response.body?.getReader();
        try {
            if (response.status === 404 || response.status === 204) {
                return null;
            }
            const isEncoded = /gzip|deflate|br|zstd/i.test(response.headers.get("Content-Encoding") ?? "");
            if (range && (response.status === 416 || (response.status === 206 && isEncoded))) {
                return refusedRange;
            }
            this.checkStatus(response);
            const declared = Number(response.headers.get("Content-Length"));
            const chunks: Uint8Array[] = [];
            let size = 0;
            for (let part; reader && !(part = await orOutageAsync(url, () => reader.read())).done;) {
                onProgress();
                chunks.push(part.value);
                size += part.value.length;
                request.checkSize(Math.max(size, declared), chunks[0]);
            }
            // Another origin's Content-Encoding is hidden, and shows only in the length.
            return range && response.status === 206 && declared && size !== declared
                ? refusedRange
                : downloadOf(response, concatenate(chunks), range);
        } finally {
            reader?.cancel().catch(() => {});
        }
    }

    private checkStatus({ ok, status, headers }: Response): void {
        if (status === 408 || status === 429 || status >= 500) {
            const after = headers.get("Retry-After") ?? "";
            const pause = /^[\d.]+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - Date.now();
            this.pausedUntil = Math.max(this.pausedUntil, Date.now() + Math.min(pause || 0, longestPause));
            throw new TransientError(`The server answered HTTP ${status}.`);
        }
        if (!ok) {
            throw new StatusError(status);
        }
    }
}

/** With its own `fetch`, a program's URLs need not be absolute. */
const hostOf = (url: string): string | undefined => /\/\/[^/]*/.exec(url)?.[0];

function initOf({ range, isFresh }: IRequest, signal: AbortSignal): RequestInit {
    const last = range && range.length < Infinity ? range.offset + range.length - 1 : "";
    // On Windows, Chromium's cache fails requests for several ranges of one file at once.
    const avoidsCache = isFresh || (range && /Windows.*(Chrom|Edg)/.test(globalThis.navigator?.userAgent ?? ""));
    return {
        headers: range ? { Range: `bytes=${range.offset}-${last}` } : {},
        ...(avoidsCache && { cache: "no-store" }),
        ...(rankOf(signal) >= priorities.rest && { priority: "low" }),
    };
}

/** Tells a range from a whole file. Some servers send a range with the status 200. */
function downloadOf({ status, headers }: Response, bytes: IDownload["bytes"], range?: IRange): IDownload {
    const [, first, total] = /(\d+)-\d+\/(\d*)/.exec(headers.get("Content-Range") ?? "") ?? [];
    const isPart = status === 206 || (first && range && bytes.length <= range.length && bytes.length !== Number(total));
    if (isPart && first && Number(first) !== (range?.offset ?? 0)) {
        throw new Error("The server sent another range than the one asked for.");
    }
    if (!range && bytes.length < Number(total) && !headers.has("Content-Encoding")) {
        throw new Error(`The server sent ${bytes.length} bytes of ${total}, where all were asked for.`);
    }
    return { bytes, isWhole: !isPart, size: isPart ? Number(total) || null : bytes.length };
}

async function orOutageAsync<T>(url: string, step: () => Promise<T>): Promise<T> {
    try {
        return await step();
    } catch (thrown) {
        const { message, cause } = toError(thrown);
        const reason = (cause as { code?: string } | undefined)?.code ?? reasonOf(message.replaceAll(url, "…"));
        throw reason === invalidHeader
            ? new Error(`The request was not sent, as ${reason}.`)
            : new NoAnswerError(
                  `The request failed (${reason}). Check the connection, and that the server allows CORS.`,
              );
    }
}

export function concatenate(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
    const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    let at = 0;
    for (const part of parts) {
        whole.set(part, at);
        at += part.length;
    }
    return whole;
}
