// The sections of type "blocks", which docs/editing.md describes.
import { blockLength, blockSize } from "../blocks.js";
import type { IBlock } from "../editLayers.js";
import type { ISection } from "./sections.js";

/** Packing this many takes a few milliseconds, so frames go on between two sections. */
const blocksPerSection = 64;

/** Swaps rows and columns. With like bytes of all the numbers together, they compress to far less. */
export function transpose(bytes: Uint8Array, columns: number): Uint8Array<ArrayBuffer> {
    const result = new Uint8Array(bytes.length);
    const rows = (bytes.length / columns) | 0;
    for (let row = 0, at = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++) {
            result[column * rows + row] = bytes[at++];
        }
    }
    return result;
}

/** From a word to the same word of the next value, along x and along y. */
export const stridesOf = (bytes: number): number[] => [bytes >> 2, (blockSize * bytes) >> 2];

/** Neighbours are alike, so their differences along x and then along y leave little. */
function encode(numbers: ArrayBuffer, bytes: number): Uint8Array<ArrayBuffer> {
    const words = new Int32Array(numbers);
    for (const stride of stridesOf(bytes)) {
        for (let at = words.length - 1; at >= stride; at--) {
            words[at] -= words[at - stride];
        }
    }
    for (let at = 0; at < words.length; at++) {
        words[at] = (words[at] << 1) ^ (words[at] >> 31);
    }
    return transpose(new Uint8Array(numbers), bytes);
}

/** 0 for blocks that can share a section. */
const compareKinds = (a: IBlock, b: IBlock): number =>
    a.level - b.level || +(a.layer > b.layer) - +(a.layer < b.layer) || a.values.byteLength - b.values.byteLength;

/** The same blocks give the same sections, in whatever order they were made. */
export function* toSections(blocks: IBlock[]): Generator<ISection> {
    const sorted = blocks.toSorted((a, b) => compareKinds(a, b) || a.row - b.row || a.column - b.column);
    for (let start = 0; start < sorted.length;) {
        const first = sorted[start];
        const some = sorted.slice(start, start + blocksPerSection).filter((block) => !compareKinds(block, first));
        const bytes = first.values.BYTES_PER_ELEMENT;
        const numbers = new (bytes === 4 ? Float32Array : Float64Array)(some.length * blockLength);
        some.forEach(({ values }, index) => numbers.set(values, index * blockLength));
        const places = some.map(({ column, row }) => [column, row]);
        const head = { type: "blocks", layer: first.layer, level: first.level, bytes, places };
        yield { head, data: encode(numbers.buffer, bytes) };
        start += some.length;
    }
}
