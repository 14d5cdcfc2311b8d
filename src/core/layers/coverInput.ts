import { Box } from "../box.js";
import type { EditLayers } from "../edits/editLayers.js";
import type { EditLayer } from "../edits/layerNames.js";
import type { IGridFit } from "../gridFit.js";
import { levelSize } from "../sampleFormat.js";
import { createSamples, type Source } from "../source.js";

/** Some weights on a grid of their own, read a box at a time and interpolated at the cover's points. */
abstract class CoverInput {
    /** The part of the input that the last `aim` needs. */
    public readonly box = new Box();
    /** The level of the input that the last `aim` chose. */
    public level = 0;

    protected values = new Float32Array(0);
    /** Point i of the cover's level lies at i × scale + offset among the samples of the input's level. */
    protected readonly scale = new Float64Array(2);
    protected readonly offset = new Float64Array(2);

    /** @param layers the layer that each channel weighs, or -1 */
    protected constructor(public readonly layers: readonly number[]) {}

    /** Writes each channel's weight at one of the points that were loaded. */
    public sample(x: number, y: number, weights: Float64Array): void {
        const { box, values } = this;
        const channels = this.layers.length;
        const width = box.size(0);
        const across = Math.min(Math.max(x * this.scale[0] + this.offset[0] - box.min[0], 0), width - 1);
        const up = Math.min(Math.max(y * this.scale[1] + this.offset[1] - box.min[1], 0), box.size(1) - 1);
        const right = across - (across | 0);
        const above = up - (up | 0);
        const stepRight = right > 0 ? channels : 0;
        const stepUp = above > 0 ? (channels * width) | 0 : 0;
        let at = (channels * ((up | 0) * width + (across | 0))) | 0;
        for (let channel = 0; channel < channels; channel++, at++) {
            const low = values[at] + right * (values[at + stepRight] - values[at]);
            const high = values[at + stepUp] + right * (values[at + stepUp + stepRight] - values[at + stepUp]);
            weights[channel] = low + above * (high - low);
        }
    }

    /** Sets `box` to the samples around some points of the cover. */
    protected surround(points: Box): Box {
        for (let axis = 0; axis < 2; axis++) {
            const first = points.min[axis] * this.scale[axis] + this.offset[axis];
            const last = (points.max[axis] - 1) * this.scale[axis] + this.offset[axis];
            this.box.min[axis] = Math.floor(Math.min(first, last));
            this.box.max[axis] = Math.ceil(Math.max(first, last)) + 1;
        }
        return points.isEmpty ? this.box.clear() : this.box;
    }

    protected makeRoom(): Float32Array {
        const length = this.layers.length * this.box.cellCount;
        if (this.values.length < length) {
            this.values = new Float32Array(2 * length);
        }
        return this.values.fill(0, 0, length);
    }
}

/** What the brush has painted of one layer. */
export class PaintInput extends CoverInput {
    public constructor(layer: number) {
        super([layer]);
    }

    /** Reads the paint around some points, and says whether there is any. `level` is the heights', and may be negative. */
    public load(edits: EditLayers, paint: EditLayer, level: number, points: Box): boolean {
        this.level = Math.max(level, 0);
        this.scale.fill(2 ** Math.min(level, 0));
        const isPainted = edits.touches(paint, this.level, this.surround(points));
        if (isPainted) {
            edits.layOver(paint, this.level, this.box, this.makeRoom());
        }
        return isPainted;
    }
}

/** A streamed map of the weights of up to four layers. */
export class SplatInput extends CoverInput {
    /** The cover's points that lie on the map, at the level of the last `aim`. */
    public readonly covered = new Box();

    public constructor(
        public readonly source: Source,
        layers: readonly number[],
        /** Where the heights' samples lie on it. */
        private readonly placement: IGridFit,
    ) {
        super([0, 1, 2, 3].map((channel) => layers[channel] ?? -1));
    }

    /** The level to read for points that are `step` samples of the heights apart. */
    public levelFor(step: number): number {
        const { scale } = this.placement;
        return Math.max(0, Math.round(Math.log2(step * Math.max(Math.abs(scale[0]), Math.abs(scale[1])))));
    }

    /** Finds the texels that some points need, which may be none. @param mapStep chooses a coarser level than theirs */
    public aim(step: number, points: Box, mapStep = step): Box {
        const { box, covered, placement, source } = this;
        this.level = this.levelFor(mapStep);
        for (let axis = 0; axis < 2; axis++) {
            this.scale[axis] = (placement.scale[axis] * step) / 2 ** this.level;
            this.offset[axis] = placement.offset[axis] / 2 ** this.level - 0.5;
        }
        this.surround(points);
        for (let axis = 0; axis < 2; axis++) {
            const texels = axis ? source.height : source.width;
            const start = texels < Infinity ? -placement.offset[axis] / placement.scale[axis] / step : -Infinity;
            const end = texels < Infinity ? start + texels / placement.scale[axis] / step : Infinity;
            // Rounded outward, as a level's last point can lie beyond the terrain's edge.
            covered.min[axis] = Math.floor(Math.min(start, end) + 1e-6);
            covered.max[axis] = Math.ceil(Math.max(start, end) - 1e-6) + 1;
            if (texels < Infinity) {
                const size = levelSize(source.format, texels, this.level);
                box.min[axis] = Math.min(Math.max(box.min[axis], 0), size - 1);
                box.max[axis] = Math.min(Math.max(box.max[axis], 1), size);
            }
        }
        return covered.intersectInPlace(points).isEmpty ? box.clear() : box;
    }

    public load(): void {
        const { source, level, box } = this;
        const values = this.makeRoom();
        if (source.kind === "imagery") {
            // Tiles are copied word by word, so the target must be of the source's own type.
            const bytes = createSamples(source.kind, box.cellCount);
            source.read(level, box, bytes);
            values.set(bytes);
        } else {
            source.read(level, box, values);
        }
    }

    /** The samples of the heights that a box of the map's finest texels has a part in. */
    public toHeights(texels: Box): Box {
        const result = new Box();
        for (const axis of [0, 1]) {
            const ends = [texels.min[axis] - 1, texels.max[axis] + 1].map(
                (edge) => (edge - this.placement.offset[axis]) / this.placement.scale[axis],
            );
            result.min[axis] = Math.floor(Math.min(...ends));
            result.max[axis] = Math.ceil(Math.max(...ends)) + 1;
        }
        return result;
    }
}
