// No data in files that forgot to declare it.
import { windowReader } from "./blocks.js";
import type { IImage, IPixelFormat, IRaster, Pixels } from "./raster.js";

/** The values that tools use for it. */
export const commonNoData = [-9999, -32767, -32768, -99999, -999999];

/** Beside a value within this share of it, one of those is ground: a trench, or a basin of the Moon. */
const nearness = 0.25;

type Format = Pick<IPixelFormat, "sampleType" | "bitDepth">;

/** What a value becomes in a file. Some writers of 16-bit floats round, and others cut. */
export function storedForms(value: number, { sampleType, bitDepth }: Format): number[] {
    if (sampleType !== "float32" || bitDepth !== 16 || !value || !Number.isFinite(value)) {
        return [sampleType === "float32" ? Math.fround(value) : value];
    }
    const step = 2 ** (Math.floor(Math.log2(Math.abs(value))) - 10);
    return [...new Set([Math.round(value / step) * step, Math.trunc(value / step) * step])];
}

/** Whether neither the file nor the `noData` option gives a number for no data, or says that there is none. */
export function declaresNone({ noData }: Pick<IPixelFormat, "noData">, option?: number | null): boolean {
    return option !== null && [option, noData].every((value) => Number.isNaN(value ?? NaN));
}

/** Replaces with `fill` those of `suspects` that stand apart from all the values around them. */
export function markVoids(values: Pixels, width: number, bands: number, suspects: readonly number[], fill = NaN): void {
    const [stride, highest] = [width * bands, Math.max(...suspects)];
    const isNear = (value: number, other: number): boolean =>
        Math.abs(other / value - 1) < nearness && !suspects.includes(other);
    for (let at = 0; at < values.length; at++) {
        const value = values[at];
        if (value <= highest && suspects.includes(value)) {
            const column = Math.floor((at % stride) / bands);
            let isGround = false;
            for (let x = column > 0 ? -bands : 0; x <= (column < width - 1 ? bands : 0); x += bands) {
                isGround ||=
                    isNear(value, values[at + x - stride]) ||
                    isNear(value, values[at + x]) ||
                    isNear(value, values[at + x + stride]);
            }
            values[at] = isGround ? value : fill;
        }
    }
}

/** The values of a format that may mean no data. */
export function suspectsOf(format: Format): number[] {
    return format.sampleType.startsWith("uint") ? [] : commonNoData.flatMap((value) => storedForms(value, format));
}

/** Heights with NaN for the no data that they do not declare. A window that has any comes as floats. */
export function withoutAssumedNoData(raster: IRaster, option?: number | null): IRaster {
    return declaresNone(raster, option)
        ? { ...marked(raster, raster), overviews: raster.overviews.map((overview) => marked(overview, raster)) }
        : raster;
}

function marked<T extends IImage>(image: T, format: IPixelFormat): T {
    const suspects = suspectsOf(format);
    const [highest, { bands }] = [Math.max(...suspects), format];
    const hasSuspect = (pixels: Pixels): boolean => {
        for (let at = 0; at < pixels.length; at++) {
            if (pixels[at] <= highest && suspects.includes(pixels[at])) {
                return true;
            }
        }
        return false;
    };
    const readAsync: IImage["readAsync"] = async (left, top, width, height, signal) => {
        const pixels = await image.readAsync(left, top, width, height, signal);
        if (!hasSuspect(pixels)) {
            return pixels;
        }
        // With a border, so that the answer does not depend on the window.
        const [x, y] = [Math.max(0, left - 1), Math.max(0, top - 1)];
        const [columns, rows] = [
            Math.min(image.width, left + width + 1) - x,
            Math.min(image.height, top + height + 1) - y,
        ];
        const wider = new Float64Array(await image.readAsync(x, y, columns, rows, signal));
        markVoids(wider, columns, bands, suspects);
        return windowReader(wider, columns, bands)(left - x, top - y, width, height);
    };
    return suspects.length ? { ...image, readAsync } : image;
}
