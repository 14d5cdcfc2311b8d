/** What the library refuses to go beyond. docs/formats.md states these. */
export const limits = {
    /** Samples along one side. */
    side: 2 ** 30,
    /** Samples that have to be read to make the coarsest levels: all of a file that has no overviews. */
    samplesWithoutOverviews: 2 ** 27,
    /** Bytes downloaded or decoded in one piece. The command line raises this. */
    bytes: 2 ** 29,
    /** Bytes of a GeoTIFF or PMTiles archive from a server that ignores `Range`. */
    bytesWithoutRange: 2 ** 25,
    /** Bytes of a header, a world file or the like. */
    sideFileBytes: 2 ** 20,
    /** Pixels along one side of a map tile, and its bytes. */
    tileSide: 4096,
    tileBytes: 2 ** 25,
};

export const useBake = "Convert it to a Cloud-Optimized GeoTIFF with `babylon-clipmaps bake`.";

export function checkBytes(what: string, bytes: number, limit = limits.bytes): void {
    if (bytes > limit) {
        const mebibytes = (count: number): string => `${Math.ceil(count / 2 ** 20)} MiB`;
        throw new RangeError(`${what} takes ${mebibytes(bytes)}, and the limit is ${mebibytes(limit)}. ${useBake}`);
    }
}

export function checkSides(width: number, height: number): void {
    if (![width, height].every((side) => Number.isInteger(side) && side >= 1)) {
        throw new RangeError(`The header is damaged: it gives a size of ${width} × ${height}.`);
    }
    if (Math.max(width, height) > limits.side) {
        throw new RangeError(
            `The size is ${width} × ${height}, and the limit is 2^30 a side. Split it, and bake each part.`,
        );
    }
}
