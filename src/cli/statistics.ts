import type { IRaster, Pixels } from "../sources/formats/raster.js";
import { heightEncodings, largestValue } from "../sources/formats/samples.js";
import { storedForms } from "../sources/formats/voids.js";
import type { IReadOptions } from "./arguments.js";
import { maskedRowsOf } from "./picture.js";

/** Turns pixels into the numbers that `info` reports, with NaN for no data. */
export class Values {
    /** Numbers to a pixel. */
    public readonly bands: number;
    /** What means no data in each band. */
    private readonly noData: number[][];

    public constructor(
        private readonly raster: IRaster,
        private readonly options: IReadOptions,
    ) {
        this.bands = options.encoding ? 1 : raster.bands;
        this.noData = Array.from({ length: raster.bands }, (_, band) => {
            const declared = [options.noData, raster.colorKey?.[band] ?? raster.noData].filter((each) => each != null);
            return declared.flatMap((value) => storedForms(value, raster));
        });
    }

    public read(pixels: Pixels, mask: Pixels | undefined, values: Float64Array): Float64Array {
        const { encoding } = this.options;
        if (encoding) {
            this.decode(pixels, heightEncodings[encoding], values);
        } else {
            values.set(pixels);
            this.noData.forEach((noData, band) => markNoData(values, band, this.bands, noData));
        }
        mask?.forEach((isData, at) => isData || values.fill(NaN, at * this.bands, (at + 1) * this.bands));
        return values;
    }

    private decode(pixels: Pixels, toHeight: (typeof heightEncodings)["luminance"], heights: Float64Array): void {
        const { bands, palette, hasAlpha } = this.raster;
        const colors = palette ?? pixels;
        const step = palette || bands >= 3 ? 1 : 0;
        const alphaAt = palette ? 3 : hasAlpha ? bands - 1 : 0;
        const ownNoData = this.noData.slice(0, bands >= 3 ? 3 : 1);
        for (let pixel = 0; pixel < heights.length; pixel++) {
            const at = palette ? 4 * pixels[pixel] : pixel * bands;
            const height = toHeight(colors[at], colors[at + step], colors[at + 2 * step]);
            const isVoid =
                height === this.options.noData ||
                (alphaAt > 0 && colors[at + alphaAt] === 0) ||
                ownNoData.every((noData, band) => noData.includes(pixels[pixel * bands + band]));
            heights[pixel] = isVoid ? NaN : height;
        }
    }
}

/** Puts NaN where one band has no data. */
export function markNoData(values: Float64Array, band: number, bands: number, noData: number[]): void {
    const highest = Math.max(...noData.filter((value) => value === value));
    for (let at = band; at < values.length; at += bands) {
        const value = values[at];
        if (Math.abs(value) >= largestValue || (value <= highest && noData.includes(value))) {
            values[at] = NaN;
        }
    }
}

/** One band's values, leaving out those with no data. */
export class Statistics {
    public min = Infinity;
    public max = -Infinity;
    public count = 0;
    private sum = 0;

    public get mean(): number {
        return this.sum / this.count;
    }

    public add(values: Float64Array, band: number, bands: number): void {
        let { min, max, count } = this;
        let sum = 0;
        for (let at = band; at < values.length; at += bands) {
            const value = values[at];
            if (value === value) {
                min = value < min ? value : min;
                max = value > max ? value : max;
                sum += value;
                count++;
            }
        }
        Object.assign(this, { min, max, count, sum: this.sum + sum });
    }
}

/** Reads the whole raster. */
export async function statisticsOfAsync(raster: IRaster, values: Values): Promise<Statistics[]> {
    const bands = Array.from({ length: values.bands }, () => new Statistics());
    const row = new Float64Array(raster.width * values.bands);
    for await (const { pixels, mask } of maskedRowsOf(raster)) {
        values.read(pixels, mask, row);
        bands.forEach((statistics, band) => statistics.add(row, band, values.bands));
    }
    return bands;
}
