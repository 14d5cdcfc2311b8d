import { clamp } from "../clamp.js";
import type { Source, SourceShape } from "../source.js";

/** A source may be this much of a level finer than the grid before the grid takes another level for it. */
const slack = 0.25;
/** Windows reach 2^22 times their own width, and an endless grid needs levels to spare for the horizon. */
const [mostTexels, mostEndlessLevels] = [2 ** 30, 10];

/** The grid that overlays are merged on: that of the heights, halved or doubled until it is as fine as the finest of them. */
export function gridFor(heights: Source, overlays: readonly Source[]): SourceShape {
    const finest = overlays.reduce((best, each) => (areaOf(each) < areaOf(best) ? each : best));
    const shared = { kind: "imagery", tileSize: 128, preload: "view" } as const;
    if (heights.body) {
        const { body, width, height, spacing, placement } = finest;
        return { ...shared, body, width, height, spacing, placement };
    }
    return { ...shared, ...halvedGrid(heights, Math.ceil(Math.log2(areaOf(heights) / areaOf(finest)) / 2 - slack)) };
}

/** A `texelGrid` with the heights' spacing halved so many times, as far as it can be. */
export function halvedGrid(heights: Source, wanted: number): Omit<SourceShape, "tileSize"> {
    const cells = [heights.width - 1, heights.height - 1];
    const most = cells[0] < Infinity ? Math.floor(Math.log2(mostTexels / Math.max(...cells))) : mostEndlessLevels;
    return texelGrid(heights, 2 ** clamp(wanted, -4, most));
}

/** Texels whose corners lie on a flat terrain's samples. `scale` of them, a power of two, span a cell. */
export function texelGrid(heights: Source, scale: number): Omit<SourceShape, "tileSize"> {
    const spacing = { x: heights.spacing.x / scale, z: heights.spacing.z / scale };
    const [width, height] = [heights.width, heights.height].map((size) => Math.ceil((size - 1) * scale));
    const { x, z, isMap } = heights.placement;
    return {
        kind: "imagery",
        width,
        height,
        spacing,
        placement: { x: x + spacing.x / 2, z: z + spacing.z / 2, isMap },
    };
}

const areaOf = ({ spacing }: Source): number => spacing.x * spacing.z;
