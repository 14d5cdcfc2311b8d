import { promisify } from "node:util";
import zlib from "node:zlib";
import { arrayTypes, type IPixelFormat, type Pixels } from "../../sources/formats/raster.js";

/** Pixels along a tile. Small tiles keep down what a viewer downloads for its first picture. */
export const tileSize = 256;

/** On terrain, zlib's default level takes up to three times as long, for a file that is 1% smaller. */
const level = 4;
const deflateAsync = promisify(zlib.deflate);

/** What deflate can make of a tile that is all noise. */
export function mostTileBytes({ bands, sampleType }: IPixelFormat): number {
    return (tileSize + 1) * tileSize * bands * arrayTypes[sampleType].BYTES_PER_ELEMENT;
}

/** Cuts the rows of one image into tiles, which other threads compress while the next row of tiles fills. */
export class TileRows {
    private readonly across: number;
    private readonly rowLength: number;
    private readonly isFloat: boolean;
    private readonly padded: Pixels;
    private filling: Pixels;
    private spare: Pixels;
    private rows = 0;
    private compressing: Promise<Buffer[]> | undefined;

    /** @param store Takes each finished row of tiles, from the top. */
    public constructor(
        private readonly format: IPixelFormat,
        width: number,
        private readonly height: number,
        private readonly store: (tiles: Buffer[]) => void,
    ) {
        const Values = arrayTypes[format.sampleType];
        this.across = Math.ceil(width / tileSize);
        this.rowLength = tileSize * format.bands;
        this.isFloat = format.sampleType.startsWith("float");
        this.padded = new Values(this.across * this.rowLength);
        this.filling = new Values(this.padded.length * tileSize);
        this.spare = new Values(this.padded.length * tileSize);
    }

    public async pushAsync(row: Pixels): Promise<void> {
        const { across, rowLength, padded, filling } = this;
        const y = this.rows++ % tileSize;
        if (y === 0 && this.height - this.rows < tileSize) {
            filling.fill(0);
        }
        padded.set(row);
        const predict = this.isFloat ? predictFloats : predictIntegers;
        for (let column = 0; column < across; column++) {
            predict(padded, column * rowLength, filling, (column * tileSize + y) * rowLength, this.format.bands);
        }
        if (y === tileSize - 1 || this.rows === this.height) {
            const previous = this.compressing;
            this.compressing = this.compressAsync(filling);
            [this.filling, this.spare] = [this.spare, filling];
            if (previous) {
                this.store(await previous);
            }
        }
    }

    public async finishAsync(): Promise<void> {
        this.store(await this.compressing!);
    }

    private compressAsync({ buffer, byteLength }: Pixels): Promise<Buffer[]> {
        const tileBytes = byteLength / this.across;
        // With room for all of its output, a tile needs this thread only when it is done.
        const options = { chunkSize: mostTileBytes(this.format), level };
        return Promise.all(
            Array.from({ length: this.across }, (_, column) =>
                deflateAsync(new Uint8Array(buffer, column * tileBytes, tileBytes), options),
            ),
        );
    }
}

/** TIFF's predictor 2 for one row of a tile: each value less the one to its left. */
function predictIntegers(source: Pixels, from: number, target: Pixels, to: number, bands: number): void {
    for (let band = 0; band < bands; band++) {
        for (let at = band, left = 0; at < tileSize * bands; at += bands) {
            const value = source[from + at];
            target[to + at] = value - left;
            left = value;
        }
    }
}

/** TIFF's predictor 3: the values' highest bytes, then their next, and so on, each less the one to its left. */
function predictFloats(source: Pixels, from: number, target: Pixels, to: number, bands: number): void {
    const size = source.BYTES_PER_ELEMENT;
    const length = tileSize * bands;
    const input = new Uint8Array(source.buffer, from * size, length * size);
    const output = new Uint8Array(target.buffer, to * size, length * size);
    for (let band = 0; band < bands; band++) {
        for (let plane = 0, left = 0; plane < size; plane++) {
            const [start, byte] = [plane * length, size - 1 - plane];
            for (let at = band; at < length; at += bands) {
                const value = input[at * size + byte];
                output[start + at] = value - left;
                left = value;
            }
        }
    }
}
