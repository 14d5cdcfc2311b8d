import { middleOf, type IRaster } from "./raster.js";
import { largestValue } from "./samples.js";
import { commonNoData } from "./voids.js";

/**
 * Turns depths into heights. Many files name a system of depths and hold heights, so the values decide: a sea bed's
 * depths are mostly above 0, and its heights below.
 */
export async function withUpwardValuesAsync(raster: IRaster, signal?: AbortSignal): Promise<IRaster> {
    const { isDepth, scale = 1, offset = 0, noData } = raster;
    if (!isDepth || scale < 0) {
        return raster;
    }
    const { image, area } = middleOf(raster, 1024);
    const pixels = await image.readAsync(...area, signal);
    let votes = 0;
    for (const value of pixels) {
        const isData = Math.abs(value) < largestValue && value !== noData && !commonNoData.includes(value);
        votes += isData ? Math.sign(value * scale + offset) : 0;
    }
    return votes < 0 ? raster : { ...raster, scale: -scale, offset: 0 - offset };
}
