/** Pixels that a program already has: a canvas, an `ImageBitmap`, a loaded image or `ImageData`. */
export type ImageInput = HTMLCanvasElement | OffscreenCanvas | ImageBitmap | HTMLImageElement | ImageData;

/** RGBA bytes, row by row from the top. */
export class Snapshot {
    public constructor(
        public readonly width: number,
        public readonly height: number,
        public readonly data: Uint8Array,
    ) {}
}

export function isImage(input: unknown): input is ImageInput {
    const { width, data } = (input ?? {}) as ImageData;
    return typeof width === "number" && (!!data || /Canvas|Image/.test(Object.prototype.toString.call(input)));
}

/** Copies the pixels as they are now. A canvas is soon drawn on again, and one of WebGL's is cleared after its frame. */
export function snapshotOf(image: ImageInput): Snapshot {
    const { naturalWidth: width = image.width, naturalHeight: height = image.height } = image as HTMLImageElement;
    if (!(width > 0 && height > 0)) {
        throw new RangeError("The image has no pixels. It may not have loaded yet, or have been closed.");
    }
    const { data } = "data" in image ? image : drawn(image, width, height);
    if (data?.length !== 4 * width * height || data.BYTES_PER_ELEMENT !== 1) {
        throw new RangeError(`The image's data must be 4 bytes for each of its ${width} × ${height} pixels.`);
    }
    return new Snapshot(width, height, new Uint8Array(data));
}

function drawn(image: CanvasImageSource, width: number, height: number): ImageData {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, width, height);
}
