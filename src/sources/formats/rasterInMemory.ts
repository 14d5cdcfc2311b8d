import { windowReader } from "./blocks.js";
import type { IDecoded, IRaster } from "./raster.js";

export function rasterInMemory(format: string, { pixels, georeference, ...image }: IDecoded): IRaster {
    return {
        ...image,
        format,
        blockWidth: image.width,
        blockHeight: 1,
        georeference: georeference ?? null,
        overviews: [],
        readAsync: windowReader(pixels, image.width, image.bands),
    };
}
