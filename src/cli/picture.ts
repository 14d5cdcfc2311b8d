import { copyRows } from "../core/box.js";
import { arrayTypes, type IImage, type IPixelFormat, type IRaster, type Pixels } from "../sources/formats/raster.js";
import { withoutAssumedNoData } from "../sources/formats/voids.js";

/** What is baked: whole values with no palette or mask, which are read once, from the top. */
export interface IPicture
    extends Omit<IPixelFormat, "palette" | "colorKey">, Pick<IRaster, "width" | "height" | "georeference" | "geoKeys"> {
    /** Whether the bands are red, green and blue that differ, and not heights saved as grey. */
    readonly isColored: boolean;
    /** Whether the bands have nothing to do with each other. */
    readonly isData: boolean;
    /** A row is valid until the next one is asked for. */
    rows(): AsyncIterableIterator<Pixels>;
}

/** The raster in floats, with NaN where it is assumed to have no data. */
export function asHeights(raster: IRaster, noData?: number): IRaster {
    const marked = withoutAssumedNoData(raster, noData);
    return marked.readAsync === raster.readAsync ? raster : { ...marked, sampleType: "float64" };
}

/** About how many values are read at a time. Small windows leave little for the garbage collector. */
const windowValues = 2 ** 17;

/** Reads a raster, or its mask, from the top, so that each block of the file is decoded once. */
export async function* rowsOf(raster: IRaster, image: IImage = raster): AsyncIterableIterator<Pixels> {
    const { width, height, blockWidth, blockHeight } = raster;
    const { bands, sampleType } = image === raster ? raster : { bands: 1, sampleType: "uint8" as const };
    const stride = width * bands;
    const stepY = Math.min(height, blockHeight * Math.ceil(windowValues / (blockHeight * stride)));
    const stepX = blockWidth * Math.ceil(windowValues / (blockWidth * stepY * bands));
    const band = stepX < width ? new arrayTypes[sampleType](stride * stepY) : null;
    for (let top = 0; top < height; top += stepY) {
        const rows = Math.min(stepY, height - top);
        for (let left = 0; band && left < width; left += stepX) {
            const columns = Math.min(stepX, width - left);
            const window = await image.readAsync(left, top, columns, rows);
            copyRows(window, 0, columns * bands, band, left * bands, stride, columns * bands, rows);
        }
        const pixels = band ?? (await image.readAsync(0, top, width, rows));
        for (let row = 0; row < rows; row++) {
            yield pixels.subarray(row * stride, (row + 1) * stride);
        }
    }
}

/** The rows of a raster, each with the same row of its mask, if it has one. */
export async function* maskedRowsOf(raster: IRaster): AsyncIterableIterator<{ pixels: Pixels; mask?: Pixels }> {
    const masks = raster.mask && rowsOf(raster, raster.mask);
    for await (const pixels of rowsOf(raster)) {
        yield { pixels, mask: (await masks?.next())?.value };
    }
}
