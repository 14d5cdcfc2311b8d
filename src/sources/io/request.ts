export interface IRange {
    readonly offset: number;
    /** Infinity reaches to the end of the file. */
    readonly length: number;
}

export interface IRequest {
    readonly url: string;
    readonly range?: IRange;
    /** Whether the answer must come from the server, and not from the browser's cache. */
    readonly isFresh?: boolean;
    /** Throws if a whole file that starts with `start` may not have `size` bytes. */
    checkSize(size: number, start: Uint8Array): void;
}

export interface IDownload {
    readonly bytes: Uint8Array<ArrayBuffer>;
    /** Whether these are all of the file, as they are from a server that ignores `Range`. */
    readonly isWhole: boolean;
    /** The file's size, where the server shows it. */
    readonly size: number | null;
    /** Whether the range could not be had: it overran the file, or was cut from a compressed stream. */
    readonly isRefused?: boolean;
}
