// Square fields of numbers that repeat seamlessly, which the playground makes its images from.

/** A stream of numbers from 0 to 1. */
export function seeded(seed: number): () => number {
    let state = Math.imul(seed + 1, 0x9e3779b1);
    return () => {
        state = (state + 0x6d2b79f5) | 0;
        const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
        return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 8) / 2 ** 24;
    };
}

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

export function smoothstep(from: number, to: number, value: number): number {
    const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

/** Noise from about −1 to 1, whose coarsest octave has `columns` × `rows` cells. `gain` scales each finer one. */
export function fractal(size: number, seed: number, [columns, rows]: number[], gain = 0.55): Float32Array {
    const field = new Float32Array(size * size);
    const random = seeded(seed);
    for (let amount = 0.7; Math.max(columns, rows) <= size / 2; columns *= 2, rows *= 2, amount *= gain) {
        const lattice = Float32Array.from({ length: columns * rows }, () => amount * (2 * random() - 1));
        const [shiftX, shiftY] = [random() * columns, random() * rows];
        const line = new Float32Array(columns);
        for (let y = 0; y < size; y++) {
            const v = (y * rows) / size + shiftY;
            const [low, high] = [(v | 0) % rows, ((v | 0) + 1) % rows].map((row) => row * columns);
            for (let column = 0; column < columns; column++) {
                line[column] = mix(lattice[low + column], lattice[high + column], smoothstep(0, 1, v % 1));
            }
            for (let x = 0; x < size; x++) {
                const u = (x * columns) / size + shiftX;
                const column = u | 0;
                field[y * size + x] += mix(
                    line[column % columns],
                    line[(column + 1) % columns],
                    smoothstep(0, 1, u - column),
                );
            }
        }
    }
    return field;
}

/** A field's value between its samples. */
export function sample(field: Float32Array, size: number, x: number, y: number): number {
    const [left, low] = [Math.floor(x), Math.floor(y)];
    const at = (column: number, row: number): number => field[(row & (size - 1)) * size + (column & (size - 1))];
    const along = (row: number): number => mix(at(left, row), at(left + 1, row), x - left);
    return mix(along(low), along(low + 1), y - low);
}

export interface ICells {
    /** From the cell's centre, in cells. */
    distance: Float32Array;
    /** From its border. */
    edge: Float32Array;
    /** A number from 0 to 1 that is the same all over a cell. */
    shade: Float32Array;
    /** The height of a plane that each cell tilts in its own way. */
    facet: Float32Array;
}

/** Irregular cells, `columns` × `rows` of them, whose borders `warp` bends. */
export function cells(size: number, seed: number, [columns, rows]: number[], warp: Float32Array): ICells {
    const random = seeded(seed);
    const sites = Float32Array.from({ length: 5 * columns * rows }, random);
    const [distance, edge, shade, facet] = [0, 1, 2, 3].map(() => new Float32Array(size * size));
    for (let at = 0; at < size * size; at++) {
        const u = ((at % size) / size + 1) * columns + 0.4 * warp[at];
        const v = (Math.floor(at / size) / size + 1) * rows + 0.4 * warp[(at + (size * size) / 2) % (size * size)];
        let nearest = 9;
        let second = 9;
        for (let neighbour = 0; neighbour < 9; neighbour++) {
            const column = (u | 0) + (neighbour % 3) - 1;
            const row = (v | 0) + ((neighbour / 3) | 0) - 1;
            const site = 5 * ((row % rows) * columns + (column % columns));
            const x = u - column - sites[site];
            const y = v - row - sites[site + 1];
            const away = Math.sqrt(x * x + y * y);
            second = Math.min(second, Math.max(away, nearest));
            if (away < nearest) {
                nearest = away;
                shade[at] = sites[site + 2];
                facet[at] = x * (2 * sites[site + 3] - 1) + y * (2 * sites[site + 4] - 1);
            }
        }
        distance[at] = nearest;
        edge[at] = second - nearest;
    }
    return { distance, edge, shade, facet };
}

/** The normal map of some heights, top row first. `depth` is one unit of them over the image's side. */
export function normalMap(heights: Float32Array, size: number, depth: number): ImageData {
    const image = new ImageData(size, size);
    const wrap = size - 1;
    for (let at = 0; at < heights.length; at++) {
        const [x, row] = [at & wrap, at & ~wrap];
        const right = (heights[row + ((x - 1) & wrap)] - heights[row + ((x + 1) & wrap)]) * 0.5 * depth * size;
        const up = (heights[(at + size) % heights.length] - heights.at(at - size)!) * 0.5 * depth * size;
        const scale = 127 / Math.sqrt(right * right + up * up + 1);
        image.data[4 * at] = 128 + right * scale;
        image.data[4 * at + 1] = 128 + up * scale;
        image.data[4 * at + 2] = 128 + scale;
        image.data[4 * at + 3] = 255;
    }
    return image;
}
