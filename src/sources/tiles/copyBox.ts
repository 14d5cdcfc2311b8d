import { Box } from "../../core/box.js";
import type { Samples } from "../../core/source.js";
import { copyRows } from "../formats/blocks.js";

/** Copies the part that two boxes share from the samples of one to the samples of the other, which it returns. */
export function copyBox(source: Samples, from: Box, target: Samples, to: Box): Samples {
    const shared = new Box().copyFrom(from).intersectInPlace(to);
    const channels = source.length / from.cellCount;
    const startIn = (box: Box): number =>
        ((shared.min[1] - box.min[1]) * box.size(0) + shared.min[0] - box.min[0]) * channels;
    const [fromStride, toStride, length] = [from, to, shared].map((box) => box.size(0) * channels);
    copyRows(source, startIn(from), fromStride, target, startIn(to), toStride, length, shared.size(1));
    return target;
}
