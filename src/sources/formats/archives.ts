import { gunzipSync, unzipSync, ZipPassThrough } from "fflate";
import { checkBytes } from "./limits.js";

export function zipNames(archive: Uint8Array): string[] {
    const names: string[] = [];
    unzipSync(archive, { filter: ({ name }) => names.push(name) < 0 });
    return names;
}

export function unzipOne(archive: Uint8Array, name: string, maxBytes: number): Uint8Array {
    const filter = (entry: { name: string; originalSize: number }): boolean => {
        if (entry.name === name) {
            checkBytes("The unpacked file", entry.originalSize, maxBytes);
        }
        return entry.name === name;
    };
    return checked(unzipSync(archive, { filter })[name], zipChecksums(archive));
}

export function gunzip(bytes: Uint8Array): Uint8Array {
    return checked(gunzipSync(bytes), [new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 8, true)]);
}

/** The checksums in an archive's directory, from the last. */
function* zipChecksums(archive: Uint8Array): Iterable<number> {
    const view = new DataView(archive.buffer, archive.byteOffset);
    for (let at = archive.length - 20; at >= 0; at--) {
        if (view.getUint32(at, true) === 0x02014b50) {
            yield view.getUint32(at + 16, true);
        }
    }
}

/** fflate does not look at checksums, so damage would pass for data. */
function checked(unpacked: Uint8Array, checksums: Iterable<number>): Uint8Array {
    const summer = Object.assign(new ZipPassThrough(""), { ondata() {} });
    summer.push(unpacked, true);
    for (const checksum of checksums) {
        if (checksum === summer.crc >>> 0) {
            return unpacked;
        }
    }
    throw new Error("It is damaged, as its checksum is wrong.");
}
