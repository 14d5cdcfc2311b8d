// Rock, grass, sand and snow, generated so that the page downloads nothing.
import type { ILayerImages } from "babylon-clipmaps";
import { cells, fractal, mix, normalMap, seeded, smoothstep } from "../shared/patterns.js";

/** Gives a layer's images in two colours, each three sRGB bytes: its own, and that of its patches. */
export type Ground = (main: number[], patches: number[]) => ILayerImages;

/** At each pixel: a height from 0 to 1, a brightness around 1, and the share of the second colour. */
type Surface = Record<"height" | "light" | "patch", Float32Array>;

function createSurface(size: number): Surface {
    const [height, light, patch] = [0, 1, 2].map(() => new Float32Array(size * size));
    return { height, light, patch };
}

function toImage(size: number, channelAt: (at: number, channel: number) => number): ImageData {
    const image = new ImageData(size, size);
    for (let at = 0; at < image.data.length; at++) {
        image.data[at] = channelAt(at >> 2, (at & 3) % 3);
    }
    return image;
}

function toGround({ height, light, patch }: Surface, size: number, depth: number, roughness: number): Ground {
    const normal = normalMap(height, size, depth);
    const heightMap = toImage(size, (at) => 255 * height[at]);
    return (main, patches) => {
        const albedo = toImage(size, (at, channel) => light[at] * mix(main[channel], patches[channel], patch[at]));
        return { albedo, normal, heightMap, roughness };
    };
}

/** Bedded rock, broken into tilted blocks of three sizes, with cracks and stains. */
export function createRock(size: number): Ground {
    const surface = createSurface(size);
    const [warp, grain] = [fractal(size, 1, [6, 6], 0.6), fractal(size, 2, [8, 8], 0.75)];
    const grit = fractal(size, 16, [64, 64], 1.2);
    const [beds, stains] = [fractal(size, 3, [1, 16], 0.75), fractal(size, 4, [3, 3], 0.65)];
    const [large, medium, small] = [
        [4, 6],
        [11, 15],
        [31, 37],
    ].map((grid, index) => cells(size, index, grid, warp));
    for (let at = 0; at < size * size; at++) {
        const open = smoothstep(-0.1, 0.5, grain[at]);
        const crack =
            open * (1 - smoothstep(0, 0.05, large.edge[at])) +
            0.5 * (1 - open) * (1 - smoothstep(0, 0.1, medium.edge[at]));
        const blocks = 0.26 * large.facet[at] + 0.1 * medium.facet[at] + 0.03 * small.facet[at];
        surface.height[at] = 0.55 + blocks + 0.06 * grain[at] + 0.04 * beds[at] - 0.06 * crack;
        const shades = 0.1 * (large.shade[at] - 0.5) + 0.07 * (medium.shade[at] - 0.5) + 0.05 * (small.shade[at] - 0.5);
        surface.light[at] =
            (1 + shades + 0.25 * blocks + 0.06 * (grain[at] + grit[at]) + 0.09 * beds[at]) * (1 - 0.3 * crack);
        surface.patch[at] = smoothstep(-0.3, 1.1, stains[at]);
    }
    return toGround(surface, size, 0.045, 0.88);
}

/** Blades, each a short stroke that rises to its tip, in tussocks and dry patches. */
export function createGrass(size: number): Ground {
    const surface = createSurface(size);
    const [tussocks, dryness] = [fractal(size, 5, [12, 12], 0.7), fractal(size, 6, [4, 4], 0.75)];
    const random = seeded(7);
    surface.light.fill(0.7);
    surface.patch.fill(0.5);
    for (let blade = 0; blade < (size * size) / 3; blade++) {
        const root = Math.floor(random() * size * size);
        const [turn, length, shade] = [7 * random(), (size / 512) * (3 + 5 * random()), random()];
        const isDry = dryness[root] + 1.4 * (random() - 0.5) > 0.3;
        for (let step = 0; step < length; step++) {
            const at =
                (root + Math.round(step * Math.cos(turn)) + size * Math.round(step * Math.sin(turn))) &
                (size * size - 1);
            const height = 0.3 + 0.3 * tussocks[root] + (0.4 * shade * step) / length;
            if (height > surface.height[at]) {
                surface.height[at] = height;
                surface.light[at] = 0.7 + 0.35 * height + 0.25 * shade;
                surface.patch[at] = +isDry;
            }
        }
    }
    return toGround(surface, size, 0.008, 0.95);
}

/** Coarse sand, strewn with pebbles of two sizes. */
export function createSand(size: number): Ground {
    const surface = createSurface(size);
    const [warp, drifts, grain] = [
        fractal(size, 8, [32, 32]),
        fractal(size, 9, [4, 4], 0.65),
        fractal(size, 10, [64, 64], 1),
    ];
    const pebbles = [14, 47].map((count) => cells(size, count, [count, count], warp));
    for (let at = 0; at < size * size; at++) {
        surface.height[at] = 0.35 + 0.25 * drifts[at] + 0.02 * grain[at];
        surface.light[at] = 1 + 0.1 * drifts[at] + 0.07 * grain[at];
        for (let index = 0; index < pebbles.length; index++) {
            const { distance, shade } = pebbles[index];
            const radius = 0.7 * shade[at] - 0.3 - 0.3 * drifts[at] + 0.08 * index;
            if (distance[at] < radius) {
                surface.height[at] += Math.sqrt(radius * radius - distance[at] ** 2) * (index ? 0.3 : 0.9);
                surface.light[at] *= 0.8 + 0.4 * ((97 * shade[at]) % 1);
                surface.patch[at] = 1;
            }
        }
    }
    return toGround(surface, size, 0.04, 0.92);
}

/** Drifts that the wind has drawn out. */
export function createSnow(size: number): Ground {
    const surface = createSurface(size);
    const [drifts, crust] = [fractal(size, 11, [4, 8], 0.42), fractal(size, 12, [16, 16], 0.8)];
    for (let at = 0; at < size * size; at++) {
        surface.height[at] = 0.5 + 0.35 * drifts[at] + 0.012 * crust[at];
        surface.light[at] = 1 + 0.015 * crust[at];
        surface.patch[at] = smoothstep(0.6, -0.6, drifts[at]);
    }
    return toGround(surface, size, 0.04, 0.6);
}

/** Mossy hummocks. Laid out larger, as every layer also is, they pass for the crowns of trees too far away to draw. */
export function createWoodland(size: number): Ground {
    const surface = createSurface(size);
    const [warp, litter] = [fractal(size, 13, [16, 16], 0.6), fractal(size, 14, [16, 16], 1.1)];
    const { distance, shade } = cells(size, 15, [9, 9], warp);
    for (let at = 0; at < size * size; at++) {
        const mound = smoothstep(0.9, -0.1, distance[at]);
        surface.height[at] = 0.15 + 0.7 * mound + 0.03 * litter[at];
        surface.light[at] = 0.75 + mound * (0.2 + 0.35 * shade[at]) + 0.2 * litter[at];
        surface.patch[at] = smoothstep(0.6, 0.1, mound + 0.4 * litter[at]);
    }
    return toGround(surface, size, 0.035, 1);
}
