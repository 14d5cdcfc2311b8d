/** A square of a level, as it is stored on the GPU. */
export interface ISlice {
    /** One or four channels, lowest row first. */
    values: Float32Array | Uint8Array;
    size: number;
    look: "relief" | "color" | "signed";
    /** The window's lowest cell. */
    first: number[];
    /** The cells that have arrived: the lowest x and y, then the x and y after the highest. */
    valid: number[];
    storageIndex(cell: number): number;
}

export const pictureSize = 128;

/** Paints a slice with north up, and what has not arrived transparent. If `isUnwrapped`, the storage's seams are gone. */
export function paintSlice(slice: ISlice, isUnwrapped: boolean): ImageData {
    const { values, size, first, valid } = slice;
    const channels = values.length / size ** 2;
    /** Where each pixel of the picture, lowest row first, starts in `values`; -1 if it has no sample. */
    const starts = Int32Array.from({ length: pictureSize ** 2 }, (_, pixel) => {
        const [x, y] = [pixel % pictureSize, Math.floor(pixel / pictureSize)].map((place, axis) => {
            const offset = Math.floor((place * size) / pictureSize);
            const cell =
                first[axis] + (isUnwrapped ? offset : (offset + size - slice.storageIndex(first[axis])) % size);
            return cell >= valid[axis] && cell < valid[axis + 2] ? slice.storageIndex(cell) : NaN;
        });
        return Number.isNaN(x + y) ? -1 : (y * size + x) * channels;
    });
    const shown = starts.filter((start) => start >= 0);
    const [low, high] = shown.reduce(
        ([least, most], start) => [Math.min(least, values[start]), Math.max(most, values[start])],
        [Infinity, -Infinity],
    );
    const colorAt = (start: number): number[] => {
        if (slice.look === "relief") {
            const share = (values[start] - low) / (high - low || 1);
            return [30 + 225 * share, 50 + 200 * share, 70 + 150 * share];
        }
        if (slice.look === "signed") {
            // Orange below 0 and blue above, each darker the further from it.
            const value = values[start];
            const light = 1 - 0.7 * Math.sqrt(value / ((value < 0 ? low : high) || 1));
            return (value < 0 ? [255, 160, 60] : [120, 190, 255]).map((channel) => light * channel);
        }
        const scale = values instanceof Uint8Array ? 1 : 255 / Math.max(high, 1);
        return [0, 1, 2].map((channel) => scale * values[start + Math.min(channel, channels - 1)]);
    };
    const image = new ImageData(pictureSize, pictureSize);
    starts.forEach((start, pixel) => {
        const row = pictureSize - 1 - Math.floor(pixel / pictureSize);
        if (start >= 0) {
            image.data.set([...colorAt(start), 255], 4 * (row * pictureSize + (pixel % pictureSize)));
        }
    });
    return image;
}
