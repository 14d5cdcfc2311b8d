export const halfOf = (side: number): number => Math.max(1, side >> 1);

/**
 * For each pixel j of a halved axis, the shares of pixels 2j, 2j + 1 and 2j + 2 in it. An overview covers exactly what
 * the image covers, so on an odd side its pixels are a little over two wide.
 */
function sharesOf(side: number): Float64Array {
    const half = halfOf(side);
    const excess = (side % 2) / half;
    const shares = new Float64Array(3 * half);
    for (let j = 0; j < half; j++) {
        const parts = side === 1 ? [1] : [1 - j * excess, 1, (j + 1) * excess];
        shares.set(
            parts.map((part) => (part * half) / side),
            3 * j,
        );
    }
    return shares;
}

/** Averages an image down to half its size, a row at a time. NaN is no data, which takes no part in an average. */
export class Halver {
    private readonly columnShares: Float64Array;
    private readonly rowShares: Float64Array;
    /** The last three rows, each with two pixels to spare, which have no share. */
    private readonly rows: Float64Array[];
    private readonly mixed: Float64Array;
    private readonly result: Float64Array;
    private rowsIn = 0;
    private rowsOut = 0;

    public constructor(
        width: number,
        private readonly height: number,
        private readonly bands: number,
    ) {
        this.columnShares = sharesOf(width);
        this.rowShares = sharesOf(height);
        [this.mixed, ...this.rows] = Array.from({ length: 4 }, () => new Float64Array((width + 2) * bands));
        this.result = new Float64Array(halfOf(width) * bands);
    }

    /** Where the caller puts the next row. */
    public get input(): Float64Array {
        return this.rows[this.rowsIn % 3];
    }

    /** Takes the row in `input`, and returns the halved row that it completes, if it completes one. */
    public advance(): Float64Array | null {
        const first = 2 * this.rowsOut;
        if (++this.rowsIn < Math.min(this.height, first + 2 + (this.height % 2))) {
            return null;
        }
        const rows = [0, 1, 2].map((step) => this.rows[Math.min(first + step, this.rowsIn - 1) % 3]);
        const shares = this.rowShares.subarray(3 * this.rowsOut++);
        mixRows(rows[0], rows[1], rows[2], shares, this.mixed);
        this.mixColumns(rows, shares);
        return this.result;
    }

    private mixColumns(rows: Float64Array[], rowShares: Float64Array): void {
        const { mixed, result, bands, columnShares: shares } = this;
        for (let band = 0; band < bands; band++) {
            for (let to = band, from = band, at = 0; to < result.length; to += bands, from += 2 * bands, at += 3) {
                const value =
                    shares[at] * mixed[from] +
                    shares[at + 1] * mixed[from + bands] +
                    shares[at + 2] * mixed[from + 2 * bands];
                result[to] = value === value ? value : this.meanOfData(rows, rowShares, from, at);
            }
        }
    }

    private meanOfData(rows: Float64Array[], rowShares: Float64Array, from: number, at: number): number {
        let sum = 0;
        let total = 0;
        for (let y = 0; y < 3; y++) {
            for (let x = 0; x < 3; x++) {
                const value = rows[y][from + x * this.bands];
                if (value === value) {
                    const share = rowShares[y] * this.columnShares[at + x];
                    sum += share * value;
                    total += share;
                }
            }
        }
        return sum / total;
    }
}

function mixRows(a: Float64Array, b: Float64Array, c: Float64Array, shares: Float64Array, mixed: Float64Array): void {
    const [ofA, ofB, ofC] = shares;
    for (let at = 0; at < mixed.length; at++) {
        mixed[at] = ofA * a[at] + ofB * b[at] + ofC * c[at];
    }
}
