// Apart from the writer, which every app bundles, so that it loads only with saved edits.
import type { ISection } from "./sections.js";

const lengthsBytes = 12;
/** No deflate stream grows more than this. */
const mostGrowth = 1032;

export const damaged = (): Error => new Error("These edits are damaged or cut short. Load another copy.");

/** Throws where the file is damaged, which can be after its last section. */
export async function* readSections(file: Blob): AsyncGenerator<Required<ISection>> {
    for (let at = 0, count = 0; at + lengthsBytes <= file.size; count++) {
        const lengths = await file.slice(at, (at += lengthsBytes)).arrayBuffer();
        const [packedBytes, headBytes, dataBytes] = new Uint32Array(lengths);
        if (packedBytes === 0 && headBytes === count && dataBytes === 0 && at === file.size) {
            return;
        }
        const bytes = await inflateAsync(file.slice(at, (at += packedBytes)), headBytes + dataBytes);
        const head = parseJson(bytes.subarray(0, headBytes)) as ISection["head"] | null;
        if (typeof head?.type !== "string") {
            break;
        }
        yield { head, data: bytes.subarray(headBytes) };
    }
    throw damaged();
}

export function parseJson(bytes: Uint8Array): unknown {
    try {
        return JSON.parse(new TextDecoder().decode(bytes));
    } catch {
        throw damaged();
    }
}

/** Throws unless the checksum and the length are right. Stops at once where there is too much. */
export async function inflateAsync(packed: Blob, length: number): Promise<Uint8Array<ArrayBuffer>> {
    if (length > mostGrowth * packed.size) {
        throw damaged();
    }
    const bytes = new Uint8Array(length);
    let at = 0;
    const write = (chunk: Uint8Array): void => bytes.set(chunk, (at += chunk.length) - chunk.length);
    const inflated = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    await inflated.pipeTo(new WritableStream({ write })).catch(() => (at = NaN));
    if (at !== length) {
        throw damaged();
    }
    return bytes;
}
