import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import type { IGridFit } from "../gridFit.js";
import type { Source } from "../source.js";

/** A level of the source serves until its texels are this much of a level smaller than the grid's. */
const mostMinified = 0.65;

/** For each texel along one axis: the two of the source's that it lies between, the second's share, and how much of it the source covers. */
class Taps {
    public low = new Int32Array(0);
    public high = new Int32Array(0);
    public share = new Float32Array(0);
    public cover = new Float32Array(0);

    public reserve(count: number): void {
        if (this.low.length < count) {
            [this.low, this.high] = [new Int32Array(count), new Int32Array(count)];
            [this.share, this.cover] = [new Float32Array(count), new Float32Array(count)];
        }
    }
}

const taps = [new Taps(), new Taps()];
const need = new Box();
let room = new Uint8Array(0);

/** One overlay's source as it lies on the grid that all are merged on. */
export class LaidOverlay {
    public opacity = 0;
    /** The texels of the grid's level 0 that it has a part in. */
    public readonly bounds: Box;

    private readonly levelShift: number;
    private readonly extents: Box[] = [];

    /** @param gridSize in texels of level 0, along x and y */
    public constructor(
        public readonly source: Source,
        private readonly fit: IGridFit,
        private readonly gridSize: readonly number[],
    ) {
        this.levelShift = Math.ceil(Math.log2(Math.abs(fit.scale[0] * fit.scale[1])) / 2 - mostMinified);
        this.bounds = this.fromSource(this.extentOf(0), 0);
    }

    /** The source's level that a level of the grid is drawn from. */
    public levelFor(level: number): number {
        return Math.max(0, level + this.levelShift);
    }

    /** The grid's level that is drawn from one of the source's, unless there are several. */
    public onlyLevelFrom(own?: number): number | undefined {
        return own || (own === 0 && this.levelShift === 0) ? own - this.levelShift : undefined;
    }

    /** Where a position in the texels of a level of the grid lies in those of the source's level `own`. */
    public place(axis: number, position: number, level: number, own: number): number {
        return (this.fit.offset[axis] + this.fit.scale[axis] * position * 2 ** level) / 2 ** own;
    }

    /** The texels of the source's level `own` that a box is drawn from. */
    public needToRef(level: number, box: Box, own: number, result: Box): Box {
        const extent = this.extentOf(own);
        for (let axis = 0; axis < 2; axis++) {
            const [least, most] = [this.bounds.min[axis] / 2 ** level, this.bounds.max[axis] / 2 ** level];
            const from = this.place(axis, box.min[axis] + 0.5, level, own) - 0.5;
            const to = this.place(axis, box.max[axis] - 0.5, level, own) - 0.5;
            if (box.isEmpty || box.max[axis] <= least || box.min[axis] >= most) {
                return result.clear();
            }
            result.min[axis] = clamp(Math.floor(Math.min(from, to)), extent.min[axis], extent.max[axis] - 1);
            result.max[axis] = clamp(Math.ceil(Math.max(from, to)), extent.min[axis], extent.max[axis] - 1) + 1;
        }
        return result;
    }

    public has(level: number, box: Box, own = this.levelFor(level)): boolean {
        return this.needToRef(level, box, own, need).isEmpty || this.source.has(own, need);
    }

    /** The texels of the grid's level 0 under a box of the source's, and `margin` more of those. */
    public fromSource({ min, max }: Box, margin: number): Box {
        const result = new Box();
        for (let axis = 0; axis < 2; axis++) {
            const ends = [min[axis] - margin, max[axis] + margin].map(
                (end) => (end - this.fit.offset[axis]) / this.fit.scale[axis],
            );
            result.min[axis] = Math.floor(Math.min(...ends));
            result.max[axis] = Math.ceil(Math.max(...ends));
        }
        return result;
    }

    /**
     * Lays a part of a box, read from the source's level `own`, over the box's premultiplied sRGB colours, from 0 to 1.
     * Says whether there was anything to lay.
     */
    public layOver(level: number, part: Box, own: number, box: Box, colors: Float32Array): boolean {
        if (this.needToRef(level, part, own, need).isEmpty) {
            return false;
        }
        room = room.length < 4 * need.cellCount ? new Uint8Array(8 * need.cellCount) : room;
        const texels = room.subarray(0, 4 * need.cellCount);
        this.source.read(own, need, texels);
        if (isClear(texels)) {
            return false;
        }
        this.findTaps(0, level, part, own);
        this.findTaps(1, level, part, own);
        const [width, stride] = [part.size(0), need.size(0)];
        const { low, high, share, cover } = taps[1];
        for (let row = 0; row < part.size(1); row++) {
            const start = (row + part.min[1] - box.min[1]) * box.size(0) + part.min[0] - box.min[0];
            const strength = (this.opacity * cover[row]) / 255;
            layRow(texels, low[row] * stride, high[row] * stride, share[row], strength, colors, 4 * start, width);
        }
        return true;
    }

    private findTaps(axis: number, level: number, part: Box, own: number): void {
        taps[axis].reserve(part.size(axis));
        const { low, high, share, cover } = taps[axis];
        const last = need.size(axis) - 1;
        const size = axis ? this.source.height : this.source.width;
        for (let index = 0; index < part.size(axis); index++) {
            const texel = part.min[axis] + index;
            const at = clamp(this.place(axis, texel + 0.5, level, own) - 0.5 - need.min[axis], 0, last);
            low[index] = Math.floor(at);
            high[index] = Math.ceil(at);
            share[index] = at - Math.floor(at);
            // A coarse level's last texel reaches beyond the ground, where it does not matter what covers it.
            const from = this.place(axis, texel, level, 0);
            const to = this.place(axis, Math.min(texel + 1, this.gridSize[axis] / 2 ** level), level, 0);
            cover[index] = size === Infinity ? 1 : (clamp(to, 0, size) - clamp(from, 0, size)) / (to - from) || 0;
        }
    }

    private extentOf(level: number): Box {
        const { source } = this;
        if (!this.extents[level]) {
            const extent = (this.extents[level] = source.levelBox(level));
            if (source.wraps) {
                extent.min[0] = 0;
                extent.max[0] = Math.ceil(source.width / 2 ** level);
            }
        }
        return this.extents[level];
    }
}

function isClear(texels: Uint8Array): boolean {
    for (let at = 3; at < texels.length; at += 4) {
        if (texels[at] !== 0) {
            return false;
        }
    }
    return true;
}

/** Filters by alpha, so that the colour of clear texels never shows. `below` and `above` are where two rows start. */
function layRow(
    texels: Uint8Array,
    below: number,
    above: number,
    up: number,
    strength: number,
    colors: Float32Array,
    start: number,
    width: number,
): void {
    const { low, high, share, cover } = taps[0];
    for (let column = 0, at = start; column < width; column++, at += 4) {
        const a = 4 * (below + low[column]);
        const b = 4 * (below + high[column]);
        const c = 4 * (above + low[column]);
        const d = 4 * (above + high[column]);
        if ((texels[a + 3] | texels[b + 3] | texels[c + 3] | texels[d + 3]) === 0) {
            continue;
        }
        const right = share[column] * strength * cover[column];
        const left = strength * cover[column] - right;
        const ofA = texels[a + 3] * left * (1 - up);
        const ofB = texels[b + 3] * right * (1 - up);
        const ofC = texels[c + 3] * left * up;
        const ofD = texels[d + 3] * right * up;
        const alpha = ofA + ofB + ofC + ofD;
        for (let channel = 0; channel < 3; channel++) {
            const sum =
                texels[a + channel] * ofA +
                texels[b + channel] * ofB +
                texels[c + channel] * ofC +
                texels[d + channel] * ofD;
            colors[at + channel] = colors[at + channel] * (1 - alpha) + sum / 255;
        }
        colors[at + 3] = colors[at + 3] * (1 - alpha) + alpha;
    }
}
