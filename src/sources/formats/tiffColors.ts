import type { GeoTIFFImage } from "geotiff";
import type { IPixelFormat, Pixels } from "./raster.js";

export async function colorsOfAsync(image: GeoTIFFImage): Promise<Pick<IPixelFormat, "hasAlpha" | "palette">> {
    const tags = image.fileDirectory;
    const photometric = tags.getValue("PhotometricInterpretation") ?? 1;
    if (photometric > 3 && !(photometric === 6 && tags.getValue("Compression") === 7)) {
        throw new Error(`TIFF colour model ${photometric} is not supported. Save the file as grey or RGB.`);
    }
    const extra = [...((await tags.loadValue("ExtraSamples")) ?? [])].at(-1);
    const colorMap = photometric === 3 ? await tags.loadValue("ColorMap") : undefined;
    const palette =
        colorMap &&
        Uint8Array.from({ length: (colorMap.length / 3) * 4 }, (_, at) =>
            at % 4 === 3 ? 255 : colorMap[((at % 4) * colorMap.length) / 3 + (at >> 2)] >> 8,
        );
    return { hasAlpha: extra === 1 || extra === 2, palette };
}

/** Where red, green and blue are, if GDAL's notes say that they are not the first three bands in that order. */
export async function colorBandsOfAsync(image: GeoTIFFImage): Promise<number[] | null> {
    const bands = Array.from({ length: Math.min(image.getSamplesPerPixel(), 16) }, (_, band) =>
        image.getGDALMetadata(band),
    );
    const roles = (await Promise.all(bands)).map((metadata) => metadata?.COLORINTERP);
    const found = ["Red", "Green", "Blue"].map((role) => roles.indexOf(role));
    return found.includes(-1) || found.every((band, at) => band === at) ? null : found;
}

export const fullValueOf = (image: GeoTIFFImage): number =>
    image.getSampleFormat() === 3 ? 1 : 2 ** (image.getBitsPerSample() || 1) - 1;

/** Whether 0 is white. On a map, values of over 8 bits are measurements, and the tag says only how to show them. */
export function isInverted(image: GeoTIFFImage, isOnMap: boolean): boolean {
    const isPicture = image.getSampleFormat() === 1 && !(isOnMap && image.getBitsPerSample() > 8);
    return image.fileDirectory.getValue("PhotometricInterpretation") === 0 && isPicture;
}

/** Turns pixels, in place, into those that the rest of the library expects: red comes first, 0 is black, and alpha is straight. */
export function colorMender(
    image: GeoTIFFImage,
    { bands, sampleType }: Pick<IPixelFormat, "bands" | "sampleType">,
    isOnMap: boolean,
    colorBands: number[] | null,
): ((pixels: Pixels) => Pixels) | null {
    const extras = [...(image.fileDirectory.getValue("ExtraSamples") ?? [])];
    const [inverts, divides, full] = [isInverted(image, isOnMap), extras.at(-1) === 1 && bands > 1, fullValueOf(image)];
    const colors = Math.max(1, bands - extras.length);
    const round = (value: number): number =>
        sampleType.startsWith("float") ? value : Math.min(full, Math.round(value));
    const mend = (pixels: Pixels): Pixels => {
        for (let start = 0; start < pixels.length; start += bands) {
            if (colorBands) {
                const [red, green, blue] = colorBands;
                [pixels[start], pixels[start + 1], pixels[start + 2]] = [
                    pixels[start + red],
                    pixels[start + green],
                    pixels[start + blue],
                ];
            }
            const alpha = divides ? pixels[start + bands - 1] : 0;
            for (let at = start; at < start + colors; at++) {
                const straight = alpha > 0 ? round((pixels[at] * full) / alpha) : pixels[at];
                pixels[at] = inverts ? full - straight : straight;
            }
        }
        return pixels;
    };
    return inverts || divides || colorBands ? mend : null;
}
