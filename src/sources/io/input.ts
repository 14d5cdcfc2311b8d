import { check } from "../../core/checks.js";
import { bytesInMemory, bytesOfBlobAsync, type IBytes } from "./bytes.js";
import type { Fetcher } from "./fetcher.js";
import { findBeside, isSideFile, onlyRaster, rastersAmong } from "./names.js";
import { openUrlAsync } from "./urlBytes.js";
import { fileNameOf, resolveUrl } from "./urls.js";

/** A file: a URL, its contents, or a list that holds it and its side files. */
export type FileInput = string | URL | Blob | ArrayBuffer | ArrayBufferView | readonly File[] | FileList;

const expected = "a URL, a Blob, a buffer or a list of files";

export const isUrl = (input: unknown): input is string | URL => typeof input === "string" || input instanceof URL;

const isList = (input: unknown): input is readonly File[] => Array.isArray(input);

export function nameOf(input: FileInput): string {
    if (isList(input)) {
        const names = input.map((file) => `${file?.name}`);
        const rasters = names.length === 1 ? names : rastersAmong(names);
        return rasters.length === 1 ? rasters[0] : "the list of files";
    }
    return isUrl(input) ? fileNameOf(String(input)) : ((input as File)?.name ?? "");
}

export async function openBytesAsync(input: FileInput, fetcher: Fetcher, signal?: AbortSignal): Promise<IBytes> {
    if (isUrl(input)) {
        check(String(input) !== "", "The input", expected, input);
        return openUrlAsync(resolveUrl(String(input), fetcher.isCustom), fetcher, signal);
    }
    if (isList(input)) {
        return openListAsync(input);
    }
    if (ArrayBuffer.isView(input)) {
        return bytesInMemory("", new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
    }
    if (input instanceof Blob) {
        return bytesOfBlobAsync(input);
    }
    check(typeof (input as ArrayBuffer)?.byteLength === "number", "The input", expected, input);
    return bytesInMemory("", new Uint8Array(input as ArrayBuffer));
}

async function openListAsync(files: readonly File[]): Promise<IBytes> {
    files.forEach((file) => check(file instanceof Blob && !!file.name, "Each item of the list", "a File", file));
    const names = files.map(({ name }) => name);
    const main = names.length === 1 && !isSideFile(names[0]) ? names[0] : onlyRaster(names);
    const besideAsync: IBytes["besideAsync"] = async (ending) => {
        // A browser renames one of a set that it has downloaded before, as in "dem (1).prj".
        const plain = names.map((name) => name.replace(/ ?\(\d+\)(?=\.)/, ""));
        const file = files[plain.indexOf(findBeside(plain, plain[names.indexOf(main)], ending)!)];
        return file ? new Uint8Array(await file.arrayBuffer()) : null;
    };
    return { ...(await bytesOfBlobAsync(files[names.indexOf(main)])), besideAsync };
}
