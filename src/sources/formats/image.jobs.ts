import { isSideFile, onlyRaster, stemOf } from "../io/names.js";
import { gunzip, unzipOne, zipNames } from "./archives.js";
import { decodeAsc } from "./asc.js";
import { withColorCheck } from "./colors.js";
import { inflatesNatively } from "./inflate.js";
import { checkBytes } from "./limits.js";
import { decodePlainPngAsync } from "./plainPng.js";
import { decodePng } from "./png.js";
import type { IDecoded } from "./raster.js";
import { decodeXyz } from "./xyz.js";

type Bytes = Uint8Array<ArrayBuffer>;

export async function png(bytes: Bytes): Promise<IDecoded> {
    const plain = inflatesNatively(bytes.length) && (await decodePlainPngAsync(bytes));
    return withColorCheck(plain || decodePng(bytes));
}

export function asc({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): IDecoded {
    return decodeAsc(bytes, maxBytes);
}

export function xyz({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): IDecoded {
    return decodeXyz(bytes, maxBytes);
}

/** A file out of an archive, and its side files by their names. */
interface IUnpacked {
    readonly name: string;
    readonly bytes: Uint8Array;
    readonly sides?: Map<string, Uint8Array>;
}

export function gzip({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): IUnpacked {
    if (bytes.length < 18) {
        throw new Error("It is truncated.");
    }
    const view = new DataView(bytes.buffer);
    checkBytes("The unpacked file", view.getUint32(bytes.length - 4, true), maxBytes);
    return { name: "", bytes: gunzip(bytes) };
}

/** The one raster in an archive. */
export function zip({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): IUnpacked {
    const names = zipNames(bytes);
    const name = onlyRaster(names);
    const stem = stemOf(name).toLowerCase();
    const sides = names.filter((each) => isSideFile(each) && each.toLowerCase().startsWith(`${stem}.`));
    return {
        name,
        bytes: unzipOne(bytes, name, maxBytes),
        sides: new Map(sides.map((side) => [side, unzipOne(bytes, side, maxBytes)])),
    };
}
