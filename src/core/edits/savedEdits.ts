// The saved form, which docs/editing.md describes.
import { check } from "../checks.js";
import { isPaint, type EditedHeights, type EditLayer, type IChange } from "./editedHeights.js";
import { blockAt, blockSize } from "./sparseGrid.js";

const signature = [..."CLIPEDIT"].map((letter) => letter.charCodeAt(0));
const version = 2;
const headerBytes = 20;
/** Version 1 has no paint, and so neither a list of it nor that list's length in its header. */
const firstHeaderBytes = 16;
const fixedLayers: EditLayer[] = ["offsets", "holes"];
const mostListBytes = 1 << 20;
const mostBlocks = 65536;
/** A block's layer, column and row, and then its values. */
const blockLength = 3 + blockSize ** 2;

const gridOf = ({ width, height, spacing }: EditedHeights): number[] => [width, height, spacing.x, spacing.z];
/** Heights are 32-bit floats, which must have room for an offset and for its filtering. */
const isInRange = (value: number): boolean => Math.abs(value) < 1e36;
const describe = ([width, height, x, z]: number[]): string => `${width} × ${height} samples, ${x} × ${z} apart`;

/** Swaps rows and columns. With like bytes of all the numbers together, they compress to far less. */
function transpose(bytes: Uint8Array, columns: number): Uint8Array<ArrayBuffer> {
    const result = new Uint8Array(bytes.length);
    const rows = bytes.length / columns;
    for (let row = 0, at = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++) {
            result[column * rows + row] = bytes[at++];
        }
    }
    return result;
}

/** All the edits, as changes to a source that has none. */
export function listEdits(heights: EditedHeights): IChange[] {
    const changes: IChange[] = [];
    heights.layers.forEach(({ finest }, layer) =>
        finest.forEachBlock((box, values) => changes.push({ layer, box, values })),
    );
    return changes;
}

export async function saveEditsAsync(heights: EditedHeights): Promise<Uint8Array<ArrayBuffer>> {
    const changes = listEdits(heights);
    check(changes.length <= mostBlocks, "The number of edited blocks", `at most ${mostBlocks}`, changes.length);
    const layers = [...new Set([...fixedLayers, ...changes.map(({ layer }) => layer)])];
    const list = new TextEncoder().encode(JSON.stringify(layers.slice(fixedLayers.length)));
    const numbers = new Float64Array(4 + changes.length * blockLength);
    numbers.set(gridOf(heights));
    changes.forEach(({ layer, box: { min }, values }, index) => {
        numbers.set([layers.indexOf(layer), min[0] / blockSize, min[1] / blockSize], 4 + index * blockLength);
        numbers.set(values, 7 + index * blockLength);
    });
    const planes = new Blob([transpose(new Uint8Array(numbers.buffer), 8), list]);
    const body = await new Response(planes.stream().pipeThrough(new CompressionStream("gzip"))).blob();
    const file = new Blob([Uint8Array.from(signature), Uint32Array.of(version, changes.length, list.length), body]);
    return new Uint8Array(await file.arrayBuffer());
}

/** Reads and checks a whole file, and changes nothing. */
export async function parseEditsAsync(file: Blob, heights: EditedHeights): Promise<IChange[]> {
    const header = await file.slice(0, headerBytes).arrayBuffer();
    if (header.byteLength < headerBytes || signature.some((byte, at) => new Uint8Array(header)[at] !== byte)) {
        throw new Error("This is not a file of terrain edits, such as saveAsync gives.");
    }
    const [saved, count, listed] = new Uint32Array(header, signature.length);
    if (saved > version) {
        throw new Error(
            `These edits have version ${saved}, but the newest known is ${version}. Update babylon-clipmaps.`,
        );
    }
    const damaged = new Error("These edits are damaged or cut short. Load another copy.");
    const length = 4 + count * blockLength;
    const [start, listBytes] = saved === 1 ? [firstHeaderBytes, 0] : [headerBytes, listed];
    const isInLimits = saved && count <= mostBlocks && listBytes <= mostListBytes;
    const body = isInLimits && (await inflateAsync(file.slice(start), 8 * length + listBytes));
    const paints = body && (saved === 1 ? [] : parsePaints(body.subarray(8 * length)));
    if (!body || !paints) {
        throw damaged;
    }
    const layers = [...fixedLayers, ...paints];
    const numbers = new Float64Array(transpose(body.subarray(0, 8 * length), length).buffer);
    const [theirs, ours] = [[...numbers.subarray(0, 4)], gridOf(heights)];
    if (ours.some((value, at) => value !== theirs[at] && !(Math.abs(value / theirs[at] - 1) < 1e-9))) {
        throw new Error(`These edits are for heights of ${describe(theirs)}, but these have ${describe(ours)}.`);
    }
    return Array.from({ length: count }, (_, index) => {
        const block = numbers.subarray(4 + index * blockLength, 4 + (index + 1) * blockLength);
        const [layer, column, row] = block;
        const box = blockAt(column, row);
        const isPlaced = layers[layer] && Number.isInteger(column) && Number.isInteger(row);
        if (!isPlaced || heights.extent(0).intersectInPlace(box).isEmpty || !block.every(isInRange)) {
            throw damaged;
        }
        return { layer: layers[layer], box, values: block.subarray(3) };
    });
}

function parsePaints(bytes: Uint8Array): EditLayer[] | null {
    try {
        const list: unknown = JSON.parse(new TextDecoder().decode(bytes));
        return Array.isArray(list) && list.every(isPaint) ? list : null;
    } catch {
        return null;
    }
}

/** `null` unless the checksum and the length are right. Stops at once where there is too much. */
async function inflateAsync(body: Blob, length: number): Promise<Uint8Array | null> {
    const bytes = new Uint8Array(length);
    let at = 0;
    const write = (chunk: Uint8Array): void => bytes.set(chunk, (at += chunk.length) - chunk.length);
    const inflated = body.stream().pipeThrough(new DecompressionStream("gzip"));
    return inflated.pipeTo(new WritableStream({ write })).then(
        () => (at === length ? bytes : null),
        () => null,
    );
}
