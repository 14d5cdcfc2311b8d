import type { IImage, IRaster } from "./raster.js";

/** The raster as it is meant to be seen. One that has a place on a map is placed by its stored pixels, as in a GIS. */
export function upright(raster: IRaster): IRaster {
    const { orientation = 1, georeference, bands, blockWidth, blockHeight } = raster;
    if (georeference || !(orientation >= 2 && orientation <= 8)) {
        return raster;
    }
    const turn = (image: IImage): IImage => ({
        ...turned(image, bands, orientation),
        mask: image.mask && turned(image.mask, 1, orientation),
    });
    const blocks = orientation > 4 && { blockWidth: blockHeight, blockHeight: blockWidth };
    return { ...raster, ...turn(raster), ...blocks, overviews: raster.overviews.map(turn) };
}

function turned(image: IImage, bands: number, orientation: number): IImage {
    const swaps = orientation > 4;
    // Whether the stored columns, and the stored rows, run backward.
    const [flipsX, flipsY] = [
        [2, 3, 7, 8],
        [3, 4, 6, 7],
    ].map((list) => list.includes(orientation));
    const readAsync: IImage["readAsync"] = async (left, top, width, height, signal) => {
        const [x, y, columns, rows] = swaps ? [top, left, height, width] : [left, top, width, height];
        const stored = await image.readAsync(
            flipsX ? image.width - x - columns : x,
            flipsY ? image.height - y - rows : y,
            columns,
            rows,
            signal,
        );
        const pixels = stored.slice();
        for (let row = 0, from = 0; row < rows; row++) {
            const v = flipsY ? rows - 1 - row : row;
            for (let column = 0; column < columns; column++) {
                const u = flipsX ? columns - 1 - column : column;
                for (let to = (swaps ? u * width + v : v * width + u) * bands, end = to + bands; to < end; to++) {
                    pixels[to] = stored[from++];
                }
            }
        }
        return pixels;
    };
    return { width: swaps ? image.height : image.width, height: swaps ? image.width : image.height, readAsync };
}
