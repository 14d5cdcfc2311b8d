import type { Box } from "../core/box.js";
import { check, checkInteger } from "../core/checks.js";
import { halvePoints } from "../core/resample.js";
import { levelSize } from "../core/sampleFormat.js";
import type { IClipmapSource, ISpacing, Samples } from "../core/source.js";
import { centred, toSpacing } from "./options.js";
import { ResidentSource } from "./residentSource.js";

/** Options of `CreateHeightsFromArray`. */
export interface IArraySourceOptions {
    /** Samples in a row, from west to east. */
    width: number;
    /** Rows, from north to south. */
    height: number;
    /** Metres between two samples. The default is 1. */
    spacing?: number | ISpacing;
}

class ArraySource extends ResidentSource {
    private readonly levels: Float32Array[];

    public constructor(samples: Float32Array, width: number, height: number, spacing: ISpacing) {
        super({ kind: "heights", width, height, spacing, placement: centred(width, height, spacing) });
        this.levels = [samples];
        this.level(Math.ceil(Math.log2(Math.max(width, height))));
    }

    public read(level: number, { min, max }: Box, target: Samples): void {
        const samples = this.level(level);
        const width = levelSize(this.format, this.width, level);
        let to = 0;
        for (let y = min[1]; y < max[1]; y++) {
            for (let from = y * width + min[0], end = y * width + max[0]; from < end; from++) {
                target[to++] = samples[from];
            }
        }
    }

    private level(level: number): Float32Array {
        return (this.levels[level] ??= halvePoints(
            this.level(level - 1),
            levelSize(this.format, this.width, level - 1),
            levelSize(this.format, this.height, level - 1),
        ));
    }
}

/**
 * Heights from memory, centred on the origin.
 * @param data Metres, row by row, starting at the north-west corner. It is copied.
 */
export function CreateHeightsFromArray(data: ArrayLike<number>, options: IArraySourceOptions): IClipmapSource {
    const { width, height, spacing = 1 } = options ?? {};
    checkInteger("width", width, 2, 2 ** 26);
    checkInteger("height", height, 2, 2 ** 26);
    check(data?.length === width * height, "data.length", `width × height = ${width * height}`, data?.length);
    const samples = new Float32Array(data.length);
    for (let row = 0, from = 0; row < height; row++) {
        for (let column = 0, to = (height - 1 - row) * width; column < width; column++, from++, to++) {
            samples[to] = data[from];
            if (!Number.isFinite(samples[to])) {
                check(false, `The height at column ${column}, row ${row}`, "a finite number", data[from]);
            }
        }
    }
    return new ArraySource(samples, width, height, toSpacing(spacing));
}
