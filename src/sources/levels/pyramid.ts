import { Box, copyBox } from "../../core/box.js";
import { areaTaps, pointTaps, type IAxis, type ITaps } from "../../core/resampleTaps.js";
import { levelSize } from "../../core/sampleFormat.js";
import { createSamples, formatOf, type Samples, type SourceKind } from "../../core/source.js";
import { Cache, cached } from "../cache.js";
import { limits, useBake } from "../formats/limits.js";
import type { IOverview } from "../formats/raster.js";
import type { IConversion } from "../formats/samples.js";
import type { ICuts } from "../tiles/tileGrid.js";
import { cutsAtBlocks, type IBlockAxis } from "./blockCuts.js";
import { asWindows, resampleAsync, type WindowReader } from "./grid.js";

/** Samples at some resolution, with y northward. */
interface IGrid {
    readonly axes: readonly IAxis[];
    readonly readAsync: WindowReader;
}

interface IStoredGrid extends IGrid {
    readonly blocks: readonly IBlockAxis[];
}

/** A level that is made whole is made in squares of this size, a few at a time. */
const chunkSize = 256;
const chunksAtOnce = 4;

/**
 * Makes every level of a raster, each from the overview of its resolution or else by halving the level below. Levels
 * beyond the last overview are made once and kept, since each of their samples needs so much of the file.
 *
 * Samples with no data are NaN, and the last point of a level of heights lies on the raster's edge, not beyond it.
 */
export class Pyramid {
    private readonly stored: IStoredGrid[] = [];
    private readonly wholeLevelAsync = cached(new Cache(Infinity), (level, signal) =>
        this.makeWholeAsync(level, signal),
    );
    /** The chunks that a whole level still lacks, so that a failure costs only those. */
    private readonly unfinished = new Map<number, { samples: Samples; chunks: Set<Box> }>();
    private readonly kind: SourceKind;
    private readonly sizes: readonly number[];

    /** @param images The raster, and then its overviews. */
    public constructor(images: readonly IOverview[], conversion: IConversion) {
        this.kind = conversion.kind;
        this.sizes = [images[0].width, images[0].height];
        let coarsest = images[0];
        for (const image of images) {
            // Tiny overviews are too roughly rounded to trust, and the levels below a wide gap would read too much.
            const isUseful = Math.max(coarsest.width, coarsest.height) > chunkSize && coarsest.width < 9 * image.width;
            if (image === coarsest || (isUseful && Math.min(image.width, image.height) > 1)) {
                this.stored.push(this.gridOf((coarsest = image), conversion));
            }
        }
        if (coarsest.width * coarsest.height > limits.samplesWithoutOverviews) {
            const size = `${coarsest.width} × ${coarsest.height}`;
            throw new RangeError(
                `Its coarsest resolution is ${size}, and the limit is 2^27 samples, so it needs overviews. ${useBake}`,
            );
        }
    }

    public axesOf(level: number): IAxis[] {
        return this.sizes.map((size) => {
            const end = this.kind === "heights" ? size - 1 : size;
            return { count: levelSize(formatOf[this.kind], size, level), start: 0, step: 2 ** level, end };
        });
    }

    public boxOf(level: number): Box {
        const [x, y] = this.axesOf(level);
        return new Box().set(0, 0, x.count, y.count);
    }

    /** Whether a level is coarser than every overview. Without overviews none is, as all of the file is read then. */
    public isBeyondOverviews(level: number): boolean {
        return this.stored.length > 1 && 2 ** (level - 0.5) > this.stored.at(-1)!.axes[0].step;
    }

    /** Along x and y, the cuts that give each tile of a level the fewest blocks to wait for. */
    public cutsOf(level: number): (ICuts | null)[] {
        const match = this.storedAt(level);
        return this.axesOf(level).map((target, axis) => {
            const tapsOf = (sample: number): ITaps => this.tapsOf(match!.axes[axis], target, sample, sample + 1, 0);
            return match ? cutsAtBlocks(match.blocks[axis], target.count, tapsOf) : null;
        });
    }

    public async readAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const match = this.storedAt(level);
        if (match) {
            return this.resampleAsync(match, level, box, 0, signal);
        }
        if (this.stored.at(-1)!.axes[0].step > 2 ** level) {
            return this.halveAsync(level, box, signal);
        }
        const whole = await this.wholeLevelAsync(level, signal);
        return copyBox(whole, this.boxOf(level), createSamples(this.kind, box.cellCount), box);
    }

    private storedAt(level: number): IStoredGrid | undefined {
        return this.stored.findLast(({ axes }) => axes.every(({ step }) => Math.abs(step / 2 ** level - 1) < 0.3));
    }

    private gridOf(image: IOverview, conversion: IConversion): IStoredGrid {
        const [left, top, right, bottom] = image.extent ?? [0, 0, ...this.sizes];
        const axisOf = (count: number, edge: number, length: number): IAxis => {
            const step = length / count;
            return { count, step, start: this.kind === "heights" ? edge + (step - 1) / 2 : edge, end: Infinity };
        };
        const south = conversion.flips ? this.sizes[1] - bottom : top;
        const readAsync: WindowReader = async (box, signal) => {
            const row = conversion.flips ? image.height - box.max[1] : box.min[1];
            const [pixels, mask] = await Promise.all(
                [image, image.mask].map((each) => each?.readAsync(box.min[0], row, box.size(0), box.size(1), signal)),
            );
            return { pixels: pixels!, mask, width: box.size(0), conversion };
        };
        const { width, height, blockWidth = width, blockHeight = height, blockCorner: [x, y] = [0, 0] } = image;
        return {
            blocks: [
                { count: width, size: blockWidth, corner: x },
                { count: height, size: blockHeight, corner: conversion.flips ? height - y : y },
            ],
            axes: [axisOf(image.width, left, right - left), axisOf(image.height, south, bottom - top)],
            readAsync,
        };
    }

    private resampleAsync(
        grid: IGrid,
        level: number,
        { min, max }: Box,
        radius: number,
        signal: AbortSignal,
    ): Promise<Samples> {
        const [x, y] = this.axesOf(level).map((target, axis) =>
            this.tapsOf(grid.axes[axis], target, min[axis], max[axis], radius),
        );
        // The first picture waits for a chain of these, and the answer to each job would wait for a frame.
        const isUrgent = this.stored.length > 1 && this.boxOf(level).cellCount <= (chunkSize + 1) ** 2;
        return resampleAsync(this.kind, grid.readAsync, x, y, signal, isUrgent);
    }

    private tapsOf(source: IAxis, target: IAxis, from: number, to: number, radius: number): ITaps {
        return this.kind === "heights"
            ? pointTaps(source, target, from, to, radius)
            : areaTaps(source, target, from, to);
    }

    private halveAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const readAsync = asWindows((window) => this.readAsync(level - 1, window, signal));
        return this.resampleAsync({ axes: this.axesOf(level - 1), readAsync }, level, box, 2 ** level / 4, signal);
    }

    private async makeWholeAsync(level: number, signal: AbortSignal): Promise<Samples> {
        const whole = this.boxOf(level);
        if (!this.unfinished.has(level)) {
            // Row by row, as files are stored.
            const chunks = new Set<Box>();
            for (let y = 0; y < whole.max[1]; y += chunkSize) {
                for (let x = 0; x < whole.max[0]; x += chunkSize) {
                    chunks.add(new Box().set(x, y, x + chunkSize, y + chunkSize).intersectInPlace(whole));
                }
            }
            this.unfinished.set(level, { samples: createSamples(this.kind, whole.cellCount), chunks });
        }
        const { samples, chunks } = this.unfinished.get(level)!;
        const queue = chunks.values();
        const workAsync = async (): Promise<void> => {
            for (const chunk of queue) {
                copyBox(await this.halveAsync(level, chunk, signal), chunk, samples, whole);
                chunks.delete(chunk);
            }
        };
        await Promise.all(Array.from({ length: chunksAtOnce }, workAsync));
        return samples;
    }
}
