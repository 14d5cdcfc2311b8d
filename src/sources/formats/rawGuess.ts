// What the values of a file with no header give away.
import { pageSize, type IBytes } from "../io/bytes.js";
import { swapBytes } from "./blocks.js";

/** Pages that are looked at, where a file starts flat, as one of an island does. */
const mostPages = 63;

/** The first page that has more than flat ground in it, from the start and then ever more finely through the file. */
export async function livelyPageAsync(bytes: IBytes, size: number, signal?: AbortSignal): Promise<Uint8Array> {
    const pages = Math.ceil(size / pageSize);
    const seen = new Set([0]);
    let [best, most] = [bytes.head, changesIn(bytes.head)];
    for (let parts = 2; parts <= mostPages + 1 && most < 1024; parts *= 2) {
        const fresh = Array.from({ length: parts }, (_, at) => Math.floor((pages * at) / parts)).filter(
            (page) => !seen.has(page) && seen.add(page),
        );
        for (const page of await Promise.all(fresh.map((at) => bytes.readAsync(at * pageSize, pageSize, signal)))) {
            const changes = changesIn(page);
            if (changes > most) {
                [best, most] = [page, changes];
            }
        }
    }
    return best;
}

function changesIn(page: Uint8Array): number {
    return page.reduce((count, byte, at) => count + Number(at >= 8 && byte !== page[at - 8]), 0);
}

/** Whether bytes make floats that could be heights. */
export function areSaneFloats(page: Uint8Array, valueBytes = 4): boolean {
    const { buffer } = page.slice(0, page.length - (page.length % valueBytes));
    const isSane = (value: number): boolean =>
        !value || Math.abs(value) > 3e38 || Math.abs(Math.log10(Math.abs(value)) + 2) < 8;
    return valueBytes === 4 ? new Float32Array(buffer).every(isSane) : new Float64Array(buffer).every(isSane);
}

/** Whether values are noise as they are, and are ground with their bytes swapped. */
export function looksBigEndian(page: Uint8Array, valueBytes: number, isFloat: boolean): boolean {
    if (isFloat) {
        const swapped = page.slice(0, page.length - (page.length % valueBytes));
        swapBytes(swapped, valueBytes);
        return !areSaneFloats(page, valueBytes) && areSaneFloats(swapped, valueBytes);
    }
    const roughness = Array(valueBytes).fill(0);
    for (let at = valueBytes; at < page.length; at++) {
        const step = Math.abs(page[at] - page[at - valueBytes]);
        roughness[at % valueBytes] += Math.min(step, 256 - step);
    }
    const [first, last] = [Math.max(...roughness.slice(0, -1)), roughness.at(-1)];
    // Where the first byte never changes, these may be 8-bit heights made wider, unless they are far too steep for that.
    return last > 8 * first && last > (first ? 256 : page.length);
}
