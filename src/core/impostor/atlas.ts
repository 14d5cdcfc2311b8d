import { clamp } from "../clamp.js";
import { linearToSrgb } from "../srgb.js";
import { columnCount, columns, smallestView, viewsPerSide } from "./layout.js";

/**
 * What was drawn, as RGBA bytes. Alpha is 0 where nothing was. Colours are the roots of their values, and the normals'
 * alpha is depth.
 */
export interface IBake {
    readonly pixels: Uint8Array;
    /** The height of a view. */
    readonly size: number;
}

export interface IAtlas {
    /** For an sRGB texture, down to the smallest view. A texel shows where the albedo's alpha is over a half. */
    readonly mips: Uint8Array[];
    /** The mean albedo of the views from above, and the share of them that is covered. */
    readonly color: number[];
    readonly cover: number;
    /** The means of those columns. */
    readonly surface: number[];
    readonly glow: number[];
}

/** One view at one mip. A texel has the root of its albedo and its cover, and its normal and depth. */
interface IView {
    readonly width: number;
    readonly height: number;
    readonly albedo: Float32Array;
    readonly normals: Uint8Array;
}

const cutOffSamples = 2048;
const fromRoot = Uint8Array.from({ length: 256 }, (_, byte) => linearToSrgb((byte / 255) ** 2));
const fromLinear = Uint8Array.from({ length: 256 }, (_, byte) => linearToSrgb(byte / 255));

export function buildAtlas(bake: IBake): IAtlas {
    const mips: Uint8Array[] = [];
    for (let size = bake.size; size >= smallestView; size /= 2) {
        mips.push(new Uint8Array(4 * (viewsPerSide * size) ** 2));
    }
    for (let index = 0; index < viewsPerSide ** 2; index++) {
        const [column, row] = [index % viewsPerSide, Math.floor(index / viewsPerSide)];
        const chain = [cutView(bake, column, row)];
        while (chain.at(-1)!.width > 1) {
            chain.push(halve(chain.at(-1)!));
        }
        for (let mip = chain.length - 2; mip >= 0; mip--) {
            fillGaps(chain[mip], chain[mip + 1]);
        }
        mips.forEach((mip, level) => writeView(chain[level], mip, column, row));
    }
    const middle = viewsPerSide / 2 - 1;
    const above = meanOf(bake, middle, middle, 2, 2);
    const [surface, glow] = [columns.surface, columns.glow].map((column) => meanOf(bake, column, 0, 1, viewsPerSide));
    return { mips, color: above.slice(0, 3), cover: above[3], surface, glow };
}

/** The mean colour of some views, and their cover. */
function meanOf({ pixels, size }: IBake, column: number, row: number, across: number, up: number): number[] {
    const sums = [0, 0, 0];
    let count = 0;
    for (let y = row * size; y < (row + up) * size; y++) {
        for (let x = (column * size) / 2; x < ((column + across) * size) / 2; x++) {
            const at = 4 * ((y * columnCount * size) / 2 + x);
            if (pixels[at + 3] > 0) {
                count++;
                sums.forEach((_, channel) => (sums[channel] += pixels[at + channel]));
            }
        }
    }
    return [...sums.map((sum) => (sum / 255 / (count || 1)) ** 2), (2 * count) / (across * up * size ** 2)];
}

function createView(width: number, height: number): IView {
    return { width, height, albedo: new Float32Array(4 * width * height), normals: new Uint8Array(4 * width * height) };
}

function cutView({ pixels, size }: IBake, column: number, row: number): IView {
    const view = createView(size / 2, size);
    const line = 4 * view.width;
    for (let y = 0; y < size; y++) {
        const start = ((row * size + y) * columnCount + column) * line;
        view.albedo.set(pixels.subarray(start, start + line), y * line);
        view.normals.set(
            pixels.subarray(start + columns.normals * line, start + (columns.normals + 1) * line),
            y * line,
        );
    }
    return view;
}

/** Albedo is averaged. A normal is one of the four, by lot: their mean would catch more light than they do. */
function halve(fine: IView): IView {
    const view = createView(fine.width / 2, fine.height / 2);
    const { albedo, normals, width } = view;
    for (let texel = 0; texel < width * view.height; texel++) {
        const [to, first] = [4 * texel, 4 * (2 * (texel % width) + 4 * width * Math.floor(texel / width))];
        let cover = 0;
        let chosen = first;
        for (let corner = 0; corner < 4; corner++) {
            const from = first + 4 * (corner & 1) + 8 * width * (corner >> 1);
            const weight = fine.albedo[from + 3];
            cover += weight;
            for (let channel = 0; channel < 3; channel++) {
                albedo[to + channel] += weight * fine.albedo[from + channel];
            }
            chosen = lot(from + width) * cover < weight ? from : chosen;
        }
        for (let channel = 0; channel < 4; channel++) {
            albedo[to + channel] = channel < 3 ? albedo[to + channel] / (cover || 1) : cover / 4;
            normals[to + channel] = fine.normals[chosen + channel];
        }
    }
    return view;
}

function lot(seed: number): number {
    const mixed = Math.imul(seed, 0x9e3779b1);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) / 2 ** 24;
}

/** Gives bare texels the values around them, which filtering mixes into edges. */
function fillGaps({ width, height, albedo, normals }: IView, coarse: IView): void {
    for (let texel = 0; texel < width * height; texel++) {
        const from = 4 * (((texel % width) >> 1) + coarse.width * (Math.floor(texel / width) >> 1));
        for (let channel = 0; channel < 4 && albedo[4 * texel + 3] === 0; channel++) {
            albedo[4 * texel + channel] = channel < 3 ? coarse.albedo[from + channel] : 0;
            normals[4 * texel + channel] = coarse.normals[from + channel];
        }
    }
}

/** The cut-off that leaves as much of a view, once it is filtered, as it covers. */
function findCutOff({ width, height, albedo }: IView): number {
    const counts = new Uint32Array(256);
    const alphaAt = (x: number, y: number): number => albedo[4 * (Math.floor(y) * width + Math.floor(x)) + 3];
    let wanted = 0;
    for (let sample = 0; sample < cutOffSamples; sample++) {
        const x = clamp(((sample * 0.7548777) % 1) * width - 0.5, 0, width - 1.001);
        const y = clamp(((sample * 0.5698403) % 1) * height - 0.5, 0, height - 1.001);
        const [low, high] = [y, y + 1].map(
            (row) => alphaAt(x, row) + (x % 1) * (alphaAt(x + 1, row) - alphaAt(x, row)),
        );
        const alpha = low + (y % 1) * (high - low);
        counts[Math.round(alpha)]++;
        wanted += alpha / 255;
    }
    let cutOff = 255;
    while (cutOff > 0 && counts[cutOff] / 2 <= wanted) {
        wanted -= counts[cutOff--];
    }
    return clamp(cutOff + 0.5, 2, 250);
}

function writeView(view: IView, mip: Uint8Array, column: number, row: number): void {
    const { width, height, albedo, normals } = view;
    const cutOff = findCutOff(view);
    for (let texel = 0; texel < width * height; texel++) {
        const to =
            4 *
            ((row * height + Math.floor(texel / width)) * 2 * viewsPerSide * width + column * width + (texel % width));
        const beside = to + 4 * columns.normals * width;
        for (let channel = 0; channel < 3; channel++) {
            mip[to + channel] = fromRoot[Math.round(albedo[4 * texel + channel])];
            mip[beside + channel] = fromLinear[normals[4 * texel + channel]];
        }
        mip[to + 3] = Math.round((255 + albedo[4 * texel + 3] - cutOff) / 2);
        mip[beside + 3] = normals[4 * texel + 3];
    }
}
