// Reads versions 1 and 2, which docs/editing.md describes.
import { blockLength, narrow } from "../blocks.js";
import type { IBlock } from "../editLayers.js";
import { isPaint, type EditLayer } from "../layerNames.js";
import { transpose } from "./blockSections.js";
import type { SavedGrid } from "./savedGrid.js";
import { damaged, inflateAsync, parseJson } from "./readSections.js";

const mostListBytes = 1 << 20;
const mostBlocks = 65536;
/** A block's layer, column and row, and then its values. */
const recordLength = 3 + blockLength;

/** @param body what follows the version's number */
export async function readEarlyVersionAsync(
    body: Blob,
    version: number,
): Promise<{ grid: SavedGrid; blocks: IBlock[] }> {
    // Version 1 has no paint, and so neither a list of it nor that list's length.
    const headerBytes = 4 * version;
    const [count, listBytes = 0] = new Uint32Array(await body.slice(0, headerBytes).arrayBuffer());
    if (count > mostBlocks || listBytes > mostListBytes) {
        throw damaged();
    }
    const length = 4 + count * recordLength;
    const bytes = await inflateAsync(body.slice(headerBytes), 8 * length + listBytes);
    const paints = version === 1 ? [] : parseJson(bytes.subarray(8 * length));
    if (!Array.isArray(paints) || !paints.every(isPaint)) {
        throw damaged();
    }
    const layers: EditLayer[] = ["offsets", "holes", ...paints];
    const numbers = new Float64Array(transpose(bytes.subarray(0, 8 * length), length).buffer);
    const blocks = Array.from({ length: count }, (_, index) => {
        const record = numbers.subarray(4 + index * recordLength, 4 + (index + 1) * recordLength);
        const [layer, column, row] = record;
        if (!layers[layer]) {
            throw damaged();
        }
        return { layer: layers[layer], level: 0, column, row, values: narrow(record.subarray(3)) };
    });
    return { grid: [...numbers.subarray(0, 4)], blocks };
}
