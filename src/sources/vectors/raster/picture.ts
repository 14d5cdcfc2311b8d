/** Pieces of a texel count as side by side until they add up to this. */
const fullCover = 1.02;

/** Colours that are laid over each other: sRGB from 0 to 1, premultiplied by alpha. */
export class Picture {
    private readonly colors: Float32Array;
    /**
     * The colours of polygons that cover a texel in part, and the sum of those parts. They are added, and not laid over
     * each other, or the ground would show along each edge that two polygons share.
     */
    private readonly pieces: Float32Array;
    private readonly covers: Float32Array;

    public constructor(texels: number) {
        [this.colors, this.pieces] = [new Float32Array(4 * texels), new Float32Array(4 * texels)];
        this.covers = new Float32Array(texels);
    }

    /** Lays two colours, each over its own share of a texel. */
    public lay(texel: number, color: Float32Array, share: number, other: Float32Array, otherShare: number): void {
        const { colors } = this;
        if (this.covers[texel] > 0) {
            this.settle(texel);
        }
        const through = 1 - color[3] * share - other[3] * otherShare;
        const at = 4 * texel;
        colors[at] = colors[at] * through + color[0] * share + other[0] * otherShare;
        colors[at + 1] = colors[at + 1] * through + color[1] * share + other[1] * otherShare;
        colors[at + 2] = colors[at + 2] * through + color[2] * share + other[2] * otherShare;
        colors[at + 3] = colors[at + 3] * through + color[3] * share + other[3] * otherShare;
    }

    public fill(texel: number, color: Float32Array, cover: number): void {
        const { pieces, covers } = this;
        if (covers[texel] + cover > fullCover) {
            this.settle(texel);
        }
        const share = Math.min(cover, 1 - covers[texel]);
        covers[texel] += share;
        for (let channel = 0; channel < 4; channel++) {
            pieces[4 * texel + channel] += color[channel] * share;
        }
    }

    public finish(): Float32Array {
        for (let texel = 0; texel < this.covers.length; texel++) {
            if (this.covers[texel] > 0) {
                this.settle(texel);
            }
        }
        return this.colors;
    }

    private settle(texel: number): void {
        const { colors, pieces } = this;
        const through = 1 - pieces[4 * texel + 3];
        for (let at = 4 * texel; at < 4 * texel + 4; at++) {
            colors[at] = colors[at] * through + pieces[at];
            pieces[at] = 0;
        }
        this.covers[texel] = 0;
    }
}

/** Premultiplies 0xRRGGBBAA. */
export function unpackToRef(rgba: number, result: Float32Array): void {
    const alpha = (result[3] = (rgba & 255) / 255);
    for (let channel = 0; channel < 3; channel++) {
        result[channel] = (((rgba >>> (24 - 8 * channel)) & 255) / 255) * alpha;
    }
}

/**
 * Bytes with straight alpha, less the outermost texels. A clear texel takes the colour of those around it, so that a
 * filter which mixes them leaves no dark fringe.
 */
export function toBytes(colors: Float32Array, columns: number, rows: number): Uint8Array {
    const bytes = new Uint8Array(4 * (columns - 2) * (rows - 2));
    const stride = 4 * columns;
    for (let row = 1, to = 0; row < rows - 1; row++) {
        const alphasOver = (at: number): number => colors[at + 3 - stride] + colors[at + 3] + colors[at + 3 + stride];
        let [before, here] = [alphasOver(row * stride), alphasOver(row * stride + 4)];
        for (let at = row * stride + 4; at < (row + 1) * stride - 4; at += 4, to += 4) {
            const after = alphasOver(at + 4);
            const around = before + here + after;
            const alpha = colors[at + 3];
            if (alpha * 255 >= 0.5) {
                for (let channel = 0; channel < 3; channel++) {
                    bytes[to + channel] = (255 * colors[at + channel]) / alpha + 0.5;
                }
                bytes[to + 3] = Math.min(255 * alpha + 0.5, 255);
            } else if (around * 255 >= 0.5) {
                for (let channel = 0; channel < 3; channel++) {
                    let sum = 0;
                    for (let from = at + channel - stride; from <= at + channel + stride; from += stride) {
                        sum += colors[from - 4] + colors[from] + colors[from + 4];
                    }
                    bytes[to + channel] = (255 * sum) / around + 0.5;
                }
            }
            before = here;
            here = after;
        }
    }
    return bytes;
}
