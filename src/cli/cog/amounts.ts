import { linearToSrgb, srgbToLinear } from "../../core/srgb.js";
import { arrayTypes, type Pixels } from "../../sources/formats/raster.js";
import { largestValue } from "../../sources/formats/samples.js";
import { declaresNone, markVoids, suspectsOf } from "../../sources/formats/voids.js";
import type { IPicture } from "../picture.js";
import { markNoData } from "../statistics.js";

/** Turns a picture's values into amounts that can be averaged, and back: light for colours, and NaN for no data. */
export class Amounts {
    /** The light of each value, where values are sRGB colours. */
    private readonly light: Float32Array | null = null;
    private readonly top: number;
    private readonly isFloat: boolean;
    /** The values that are read as no data, and the one that is written for it. */
    private readonly voids: number[];
    private readonly noData: number;
    /** Those that are no data only where they stand apart from their neighbours. */
    private readonly suspects: number[];

    public constructor(private readonly picture: IPicture) {
        const { sampleType, isColored, noData } = picture;
        this.isFloat = sampleType.startsWith("float");
        this.top = 256 ** arrayTypes[sampleType].BYTES_PER_ELEMENT - 1;
        const declared = noData === null ? [] : [sampleType === "float32" ? Math.fround(noData) : noData];
        this.voids = declared;
        this.suspects = declaresNone(picture) && !picture.isData ? suspectsOf(picture) : [];
        this.noData = declared[0] ?? (this.isFloat || sampleType === "int8" ? NaN : (this.suspects[0] ?? NaN));
        if (isColored && sampleType === "uint8") {
            this.light = srgbToLinear;
        }
    }

    public read(row: Pixels, amounts: Float64Array): void {
        const { bands, hasAlpha, isData } = this.picture;
        amounts.set(row);
        if (bands > 1 && !isData) {
            this.readColors(amounts, row.length, bands - Number(hasAlpha));
        } else if (this.voids.length || this.suspects.length || this.isFloat) {
            markNoData(amounts.subarray(0, row.length), 0, 1, this.voids);
            if (this.suspects.length) {
                markVoids(amounts.subarray(0, row.length), row.length, 1, this.suspects);
            }
        }
    }

    public write(amounts: Float64Array, row: Pixels): void {
        const { light, noData, isFloat } = this;
        const { bands, hasAlpha, isData } = this.picture;
        const isWeighted = hasAlpha && !isData;
        for (let band = 0; band < bands; band++) {
            const toAlpha = isWeighted ? bands - 1 - band : 0;
            const isColor = toAlpha > 0 || !isWeighted;
            for (let at = band; at < row.length; at += bands) {
                const amount = toAlpha ? amounts[at] / amounts[at + toAlpha] : amounts[at];
                if (amount !== amount) {
                    row[at] = isColor ? noData : 0;
                    continue;
                }
                row[at] = isFloat ? amount : light && isColor ? linearToSrgb(amount) : Math.floor(amount + 0.5);
                // An average of data must not read as no data.
                if (row[at] === noData && isColor && !isFloat) {
                    row[at] += (amount < noData && !light) || noData === this.top ? -1 : 1;
                }
            }
        }
    }

    /** A pixel has no data when none of its colours has, and counts by its opacity. */
    private readColors(amounts: Float64Array, length: number, colors: number): void {
        const { light, noData } = this;
        const { bands } = this.picture;
        for (let at = 0; at < length; at += bands) {
            let isVoid = true;
            for (let band = 0; band < colors && isVoid; band++) {
                isVoid = amounts[at + band] === noData || Math.abs(amounts[at + band]) >= largestValue;
            }
            const weight = isVoid ? NaN : colors < bands ? amounts[at + colors] : 1;
            for (let band = at; band < at + colors; band++) {
                amounts[band] = weight * (light ? light[amounts[band]] : amounts[band]);
            }
            if (colors < bands) {
                amounts[at + colors] = weight;
            }
        }
    }
}
