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

/** From −0.5 to 0.5, with features one unit across. */
function valueNoise(x: number, y: number, bits: number): number {
    const column = floor(x);
    const row = floor(y);
    const u = x - column;
    const v = y - row;
    const right = u * u * (3 - 2 * u);
    const below = stir(bits, row);
    const above = stir(bits, row + 1);
    const low = random(below, column) * (1 - right) + random(below, column + 1) * right;
    const high = random(above, column) * (1 - right) + random(above, column + 1) * right;
    return low + (high - low) * v * v * (3 - 2 * v) - 0.5;
}

/** 1 in a clump and −1 in a clearing, each about one unit across. Its mean is 0. */
export function clumpAt(x: number, y: number, bits: number): number {
    // Each octave is turned, so that no outline follows the axes.
    const coarse = valueNoise(0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x, bits);
    const fine = valueNoise(2.4 * x - y, 2.4 * y + x, ~bits);
    return max(-1, min(5 * coarse + 2.5 * fine, 1));
}
