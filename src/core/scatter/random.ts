const { floor, imul, max, min } = Math;

/** Stirs a whole number into 32 bits, so that each of its bits affects all of them. */
export function stir(bits: number, value: number): number {
    let mixed = (bits + imul(value, 0x9e3779b9)) | 0;
    mixed = imul(mixed ^ (mixed >>> 16), 0x21f0aaad);
    mixed = imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return mixed ^ (mixed >>> 15);
}

/** Number `index` of the sequence that `bits` chooses, in [0, 1). */
export function random(bits: number, index: number): number {
    return (stir(bits, index) >>> 2) / 0x40000000;
}

export function stirText(text: string): number {
    return [...text].reduce((bits, letter) => stir(bits, letter.codePointAt(0)!), 1);
}

/** Eight hexadecimal digits. */
export const hashOf = (text: string): string => (stirText(text) >>> 0).toString(16).padStart(8, "0");

/** The noise repeats after this many units, which no range spans at the default size of a clump. */
const period = 128;

/** Where instances gather. Its lattice is a table, because hashing took half of the time of placing. */
export class Clumps {
    private readonly lattice = new Float32Array(period * period);

    public constructor(bits: number) {
        this.lattice.forEach((_, at) => (this.lattice[at] = random(~bits, at) - 0.5));
    }

    /** 1 in a clump and −1 in a clearing, each about one unit across. Its mean is 0. */
    public at(x: number, y: number): number {
        // Each octave is turned, so that no outline follows the axes.
        const coarse = this.noise(0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x);
        const fine = this.noise(2.4 * x - y, 2.4 * y + x);
        return max(-1, min(5 * coarse + 2.5 * fine, 1));
    }

    private noise(x: number, y: number): number {
        const { lattice } = this;
        const column = floor(x);
        const row = floor(y);
        const u = x - column;
        const v = y - row;
        const left = column & (period - 1);
        const right = (left + 1) & (period - 1);
        const below = (row & (period - 1)) * period;
        const above = ((row + 1) & (period - 1)) * period;
        const share = u * u * (3 - 2 * u);
        const low = lattice[below + left] * (1 - share) + lattice[below + right] * share;
        const high = lattice[above + left] * (1 - share) + lattice[above + right] * share;
        return low + (high - low) * v * v * (3 - 2 * v);
    }
}
