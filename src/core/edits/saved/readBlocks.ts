import { blockLength } from "../blocks.js";
import type { IBlock } from "../editLayers.js";
import { isPaint, type EditLayer } from "../layerNames.js";
import { stridesOf, transpose } from "./blockSections.js";
import { damaged } from "./readSections.js";
import type { ISection } from "./sections.js";

const isLayer = (layer: unknown): layer is EditLayer =>
    isPaint(layer) || ["offsets", "replaced", "holes", "repainted"].includes(layer as string);

function decode(planes: Uint8Array, bytes: number): ArrayBuffer {
    const words = new Int32Array(transpose(planes, planes.length / bytes).buffer);
    for (let at = 0; at < words.length; at++) {
        words[at] = (words[at] >>> 1) ^ -(words[at] & 1);
    }
    for (const stride of stridesOf(bytes)) {
        for (let at = stride; at < words.length; at++) {
            words[at] += words[at - stride];
        }
    }
    return words.buffer;
}

/** Checks the section's form, but neither the places nor the values. */
export function fromSection({ head: { layer, level, bytes, places }, data }: Required<ISection>): IBlock[] {
    const isListed = Array.isArray(places) && places.length > 0 && places.every(Array.isArray);
    const isWhole = isListed && (bytes === 4 || bytes === 8) && data.length === places.length * blockLength * bytes;
    if (!isWhole || !isLayer(layer) || typeof level !== "number" || (layer === "holes" && level !== 0)) {
        throw damaged();
    }
    const numbers = new (bytes === 4 ? Float32Array : Float64Array)(decode(data, bytes));
    return places.map(([column, row], index) => {
        return { layer, level, column, row, values: numbers.slice(index * blockLength, (index + 1) * blockLength) };
    });
}
