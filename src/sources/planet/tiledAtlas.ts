import { Box, copyBox } from "../../core/box.js";
import { apron, Cube, faceCount } from "../../core/planet/cube.js";
import { createSamples, type Samples } from "../../core/source.js";
import { patchOf } from "../patch.js";
import { TiledSource } from "../tiles/tiledSource.js";
import type { IFacePatch } from "./facePatch.js";

/** An atlas whose samples are made a patch at a time, on the faces and their aprons alone. */
export abstract class TiledAtlas extends TiledSource {
    protected readonly cube = Cube.Of(this);

    protected abstract makeAsync(patch: IFacePatch, signal: AbortSignal): Promise<Samples>;

    protected async loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const { cube, kind, format } = this;
        const within = (face: number, margin: number): Box =>
            cube.boxToRef(face, level, margin, format.hasPoints, new Box()).intersectInPlace(box);
        const parts = Array.from({ length: faceCount }, (_, face) => ({ face, part: within(face, apron) })).filter(
            ({ part }) => !part.isEmpty,
        );
        const made = await Promise.all(
            parts.map(({ face, part }) => this.makeAsync({ ...patchOf(level, part), cells: cube.cells, face }, signal)),
        );
        if (parts.length === 1 && parts[0].part.equals(box)) {
            return made[0];
        }
        const tile = createSamples(kind, box.cellCount);
        parts.forEach(({ face, part }, at) => {
            copyBox(made[at], part, tile, box);
            spread(new Int32Array(tile.buffer), box, part, within(face, Infinity));
        });
        return tile;
    }
}

/** Repeats the outermost samples of `part` through the rest of `slot`. Both lie in `box`, which the words hold. */
function spread(words: Int32Array, box: Box, part: Box, slot: Box): void {
    const size = words.length / box.cellCount;
    const startOf = (x: number, y: number): number => ((y - box.min[1]) * box.size(0) + x - box.min[0]) * size;
    for (let y = part.min[1]; y < part.max[1]; y++) {
        for (let at = startOf(part.min[0], y) - 1, first = startOf(slot.min[0], y); at >= first; at--) {
            words[at] = words[at + size];
        }
        for (let at = startOf(part.max[0], y), end = startOf(slot.max[0], y); at < end; at++) {
            words[at] = words[at - size];
        }
    }
    for (let y = slot.min[1]; y < slot.max[1]; y++) {
        const from = Math.max(part.min[1], Math.min(y, part.max[1] - 1));
        words.copyWithin(startOf(slot.min[0], y), startOf(slot.min[0], from), startOf(slot.max[0], from));
    }
}
