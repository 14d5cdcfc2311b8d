import { Box, copyBox } from "../../core/box.js";
import { fillReach, positionOf, type IAxis } from "../../core/resampleTaps.js";
import type { Samples } from "../../core/source.js";
import { cached, type Cache } from "../cache.js";
import { blockImage } from "../formats/blocks.js";
import type { IImage } from "../formats/raster.js";
import { asWindows, gridJobs, upsampleAsync } from "./grid.js";
import type { Pyramid } from "./pyramid.js";

const blockSize = 128;

/**
 * Turns a pyramid's levels into a source's heights. A hole is filled from the next coarser level, itself filled in the
 * same way, so the fill depends on the raster alone and stays within the range of the heights around it.
 */
export class HeightLevels {
    /** Filled levels, which are made only around holes. */
    private readonly filled: IImage[] = [];
    /** The last level that has samples off the edges. Edges are not averaged, so coarser levels can lose all data. */
    private readonly top: number = 0;
    private readonly meanAsync;

    public constructor(
        private readonly pyramid: Pyramid,
        private readonly cache: Cache,
    ) {
        while (pyramid.axesOf(this.top).every(({ count }) => count > 4)) {
            this.top++;
        }
        this.meanAsync = cached(cache, async (level, signal) => {
            const known = (await pyramid.readAsync(level, pyramid.boxOf(level), signal)).filter(
                (value) => value === value,
            );
            return Float32Array.of([...known].reduce((sum, value) => sum + value / known.length, 0));
        });
    }

    public async readAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const axes = this.pyramid.axesOf(level);
        const overhangs = axes.map((axis, at) => box.max[at] === axis.count && (axis.count - 1) * axis.step > axis.end);
        const wider = new Box().copyFrom(box);
        axes.forEach(
            (axis, at) => (wider.min[at] = Math.min(box.min[at], overhangs[at] ? slopeStart(axis) : Infinity)),
        );
        const heights = await this.fillAsync(level, wider, signal);
        axes.forEach((axis, at) => overhangs[at] && continueSlope(heights, wider, at, axis));
        return box.contains(wider) ? heights : copyBox(heights, wider, new Float32Array(box.cellCount), box);
    }

    private async fillAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const plain = await this.pyramid.readAsync(level, box, signal);
        if (!plain.includes(NaN)) {
            return plain;
        }
        const { min, max } = box;
        const around = new Box().set(min[0] - fillReach, min[1] - fillReach, max[0] + fillReach, max[1] + fillReach);
        around.intersectInPlace(this.pyramid.boxOf(level));
        const [heights, guess] = await Promise.all([
            this.pyramid.readAsync(level, around, signal),
            this.guessAsync(level, around, signal),
        ]);
        const transfer = [heights.buffer, guess.buffer];
        const filled = await gridJobs.runAsync("fill", { heights, width: around.size(0), guess }, { signal, transfer });
        return copyBox(filled, around, plain, box);
    }

    private async guessAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        if (level >= this.top) {
            return new Float32Array(box.cellCount).fill((await this.meanAsync(this.top, signal))[0]);
        }
        const parent = (this.filled[level + 1] ??= this.filledImage(level + 1));
        const readAsync = asWindows(
            (window) =>
                parent.readAsync(
                    window.min[0],
                    window.min[1],
                    window.size(0),
                    window.size(1),
                    signal,
                ) as Promise<Samples>,
        );
        return upsampleAsync(
            "heights",
            box,
            { bounds: this.pyramid.boxOf(level + 1), readAsync, hasAreas: false },
            signal,
        );
    }

    private filledImage(level: number): IImage {
        const whole = this.pyramid.boxOf(level);
        const [width, height] = whole.max;
        const layout = {
            width,
            height,
            blockWidth: blockSize,
            blockHeight: blockSize,
            bands: 1,
            sampleType: "float32",
        } as const;
        return blockImage(layout, this.cache, async (column, row, signal) => {
            const block = new Box().set(
                column * blockSize,
                row * blockSize,
                (column + 1) * blockSize,
                (row + 1) * blockSize,
            );
            const inside = new Box().copyFrom(block).intersectInPlace(whole);
            return copyBox(
                await this.fillAsync(level, inside, signal),
                inside,
                new Float32Array(block.cellCount),
                block,
            );
        });
    }
}

/** The point that the slope at the edge is measured from: not so near the edge that noise would be magnified. */
function slopeStart(axis: IAxis): number {
    const isNear = axis.end - positionOf(axis, axis.count - 2) < axis.step / 2;
    return Math.max(0, axis.count - (isNear ? 3 : 2));
}

/** Moves the last point along one axis from the raster's edge to its place on the level's grid. */
function continueSlope(heights: Samples, box: Box, along: number, axis: IAxis): void {
    const start = slopeStart(axis);
    const factor = ((axis.count - 1) * axis.step - axis.end) / (axis.end - positionOf(axis, start));
    const [stride, across] = along === 0 ? [1, box.size(0)] : [box.size(0), 1];
    for (let line = 0; line < box.size(1 - along); line++) {
        const last = line * across + (box.size(along) - 1) * stride;
        heights[last] += factor * (heights[last] - heights[last - (axis.count - 1 - start) * stride]);
    }
}
