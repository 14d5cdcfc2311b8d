import type { IDecoded } from "./raster.js";

/** Adds `isColored`: whether red, green and blue differ in any pixel that has data. */
export function withColorCheck(image: IDecoded): IDecoded {
    const { pixels, bands, palette, hasAlpha, colorKey } = image;
    const colors = palette ?? pixels;
    let isColored = false;
    for (let pixel = 0; (palette || bands >= 3) && pixel < pixels.length && !isColored; pixel += bands) {
        const at = palette ? 4 * pixels[pixel] : pixel;
        if ((colors[at] - colors[at + 1]) ** 2 + (colors[at] - colors[at + 2]) ** 2 > 0) {
            const isClear = (palette || hasAlpha) && colors[at + 3] === 0;
            isColored = !isClear && !colorKey?.every((value, band) => value === colors[at + band]);
        }
    }
    return { ...image, isColored };
}
