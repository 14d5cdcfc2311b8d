import type { IDecoded } from "./raster.js";

/** Adds `isColored`, which is whether red, green and blue differ in any pixel that has data, and `soleBand`. */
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
    return { ...image, isColored, soleBand: bands >= 3 ? soleBandOf(image) : undefined };
}

/** Game engines export heights in red, and leave green and blue constant. With 8 bits, that could be an encoding. */
function soleBandOf({ pixels, bands, bitDepth, hasAlpha }: IDecoded): number | undefined {
    const varies = (band: number): boolean => {
        let at = band;
        while (at < pixels.length && pixels[at] === pixels[band]) {
            at += bands;
        }
        return at < pixels.length;
    };
    const varying = bitDepth > 8 ? [0, 1, 2].filter(varies) : [];
    const isInAlpha = bitDepth > 8 && hasAlpha && !varying.length && !pixels[0] && varies(3);
    return varying.length === 1 ? varying[0] : isInAlpha ? 3 : undefined;
}
