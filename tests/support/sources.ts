import { Box } from "../../src/core/box.js";
import { channelCount, levelSize } from "../../src/core/source.js";

export const box = (minX, minY, maxX, maxY) => new Box().set(minX, minY, maxX, maxY);

export const wholeLevel = ({ kind, width, height }, level) =>
    box(0, 0, levelSize(kind, width, level), levelSize(kind, height, level));

export function read(source, level, area = wholeLevel(source, level)) {
    const target = new (source.kind === "imagery" ? Uint8Array : Float32Array)(
        area.cellCount * channelCount(source.kind),
    );
    source.read(level, area, target);
    return target;
}
