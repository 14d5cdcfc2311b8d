import type { IDownload, IRequest } from "./request.js";

/** Reads a `file:` URL, or a range of it. Resolves to null if there is no such file. */
export async function readFileAsync({ url, range, checkSize }: IRequest): Promise<IDownload | null> {
    if (!globalThis.process?.versions?.node) {
        throw new Error("A browser cannot read a file: URL. Serve the file over HTTP, or pass it as a Blob.");
    }
    // A variable, so that bundlers leave the import alone.
    const name = "node:fs/promises";
    const fs: typeof import("node:fs/promises") = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    const file = await fs.open(new URL(url)).catch((error) => (error.code === "ENOENT" ? null : Promise.reject(error)));
    if (!file) {
        return null;
    }
    try {
        const { size } = await file.stat();
        const { offset = 0, length = size } = range ?? {};
        checkSize(length, new Uint8Array());
        const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
        const { bytesRead } = await file.read(bytes, 0, bytes.length, offset);
        return {
            bytes: bytesRead < bytes.length ? bytes.slice(0, bytesRead) : bytes,
            isWhole: bytesRead === size,
            size,
        };
    } finally {
        await file.close();
    }
}
