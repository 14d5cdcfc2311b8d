import type { Box } from "../core/box.js";
import { check, checkOptions } from "../core/checks.js";
import type { IClipmapSource, ISpacing, Samples, SourceKind } from "../core/source.js";
import { aColor, aHeight, badSample, isHeight, putColor } from "./functionSample.js";
import { toSpacing } from "./options.js";
import { samplesTouching, type ISourceRectangle } from "./rectangle.js";
import { ResidentSource } from "./residentSource.js";

/** Options of a source that is a function of world coordinates. */
export interface IFunctionSourceOptions {
    /** Metres between the finest samples. The default is 1. */
    spacing?: number | ISpacing;
}

/** A source that is a function of world coordinates. */
export interface IFunctionSource extends IClipmapSource {
    /** Says that the function now gives other values in a rectangle of its x and z, or everywhere. */
    invalidate(rectangle?: ISourceRectangle): void;
}

type Sampler<T> = (x: number, z: number, spacing: number) => T;

abstract class FunctionSource<T> extends ResidentSource implements IFunctionSource {
    public constructor(
        kind: SourceKind,
        protected readonly sample: Sampler<T>,
        { spacing: step = 1, width }: IFunctionSourceOptions & { width?: number },
    ) {
        check(typeof sample === "function", "The first argument", "a function of (x, z, spacing)", sample);
        check(
            width === undefined,
            "width",
            "left out, as a function is endless (CreateSourceFromTiles takes one)",
            width,
        );
        const spacing = toSpacing(step);
        const [x, z] = kind === "heights" ? [0, 0] : [spacing.x / 2, spacing.z / 2];
        super({ kind, width: Infinity, height: Infinity, spacing, placement: { x, z, isMap: false } });
    }

    public invalidate(rectangle?: ISourceRectangle): void {
        this.announce(samplesTouching(this, rectangle));
    }
}

class HeightFunction extends FunctionSource<number> {
    public read(level: number, { min, max }: Box, target: Samples): void {
        const sample = this.sample;
        const stepX = this.spacing.x * 2 ** level;
        const stepZ = this.spacing.z * 2 ** level;
        const spacing = Math.max(stepX, stepZ);
        let at = 0;
        for (let row = min[1]; row < max[1]; row++) {
            for (let column = min[0]; column < max[0]; column++) {
                const height = sample(column * stepX, row * stepZ, spacing);
                if (!isHeight(height)) {
                    throw badSample(aHeight, height, { x: column * stepX, z: row * stepZ });
                }
                target[at++] = height;
            }
        }
    }
}

class ImageryFunction extends FunctionSource<ArrayLike<number>> {
    public read(level: number, { min, max }: Box, target: Samples): void {
        const sample = this.sample;
        const stepX = this.spacing.x * 2 ** level;
        const stepZ = this.spacing.z * 2 ** level;
        const spacing = Math.max(stepX, stepZ);
        let at = 0;
        for (let row = min[1] + 0.5; row < max[1]; row++) {
            for (let column = min[0] + 0.5; column < max[0]; column++) {
                const color = sample(column * stepX, row * stepZ, spacing);
                if (!putColor(color, target, 4 * at++)) {
                    throw badSample(aColor, color, { x: column * stepX, z: row * stepZ });
                }
            }
        }
    }
}

/**
 * Endless heights from a function of world coordinates, which runs on the main thread.
 * @param sample Gives the height in metres. It should leave out detail finer than `spacing`, that of the level asked for.
 */
export function CreateHeightsFromFunction(
    sample: (x: number, z: number, spacing: number) => number,
    options: IFunctionSourceOptions = {},
): IFunctionSource {
    return new HeightFunction("heights", sample, checkOptions(options));
}

/**
 * Endless imagery from a function of world coordinates, which runs on the main thread.
 * @param sample Gives the sRGB colour and alpha, each from 0 to 255, of the texel of size `spacing` centred on (x, z).
 */
export function CreateImageryFromFunction(
    sample: (x: number, z: number, spacing: number) => ArrayLike<number>,
    options: IFunctionSourceOptions = {},
): IFunctionSource {
    return new ImageryFunction("imagery", sample, checkOptions(options));
}
