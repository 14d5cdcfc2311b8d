import type { ISplatMap, ITerrainLayer, ITerrainScatterOptions } from "babylon-clipmaps";
import { createGrass, createRock, createSand, createSnow, createWoodland } from "./groundImages.js";
import { boulder, tree, tuft, type Model } from "./plants.js";

export type Plant = Omit<ITerrainScatterOptions, "mesh"> & {
    name: string;
    model: Model;
    range: number;
    castsShadow?: boolean;
};

export interface ILandscape {
    layers: ITerrainLayer[];
    splatMaps?: ISplatMap[];
    plants: Plant[];
}

/** What a landscape is fitted to. Heights are the source's own. */
export interface ISite {
    lowest: number;
    highest: number;
    /** The height of the lakes, if there are any. */
    water?: number;
    /** The x and z of some points on a road that leads back to its start. */
    road?: number[][];
}

/** For layers that no rule lays. */
export const nowhere = { height: [-2e6, -1e6] } as const;

/** The heights between two shares of the way from the lowest ground to the highest, and the width of their borders. */
function band(
    { lowest, highest }: ISite,
    from: number,
    to: number,
    blend: number,
): Pick<ITerrainLayer, "height" | "heightBlend"> {
    const relief = Math.max(highest - lowest, 1);
    return { height: [lowest + from * relief, lowest + to * relief], heightBlend: blend * relief };
}

function alpine(site: ISite, size: number): ILandscape {
    const [rock, grass, sand, snow] = [createRock, createGrass, createSand, createSnow].map((create) => create(size));
    const below = (height: number, heightBlend: number): object => ({ height: [-Infinity, height], heightBlend });
    const woods = { layer: "forest", castsShadow: true };
    const shore =
        site.water === undefined
            ? []
            : [
                  { name: "beach", ...sand([132, 118, 88], [116, 108, 94]), size: 3, ...below(site.water + 1, 2) },
                  {
                      name: "lake bed",
                      ...sand([14, 50, 64], [14, 50, 64]),
                      variation: 0.1,
                      ...below(site.water - 4, 8),
                  },
              ];
    return {
        layers: [
            { name: "meadow", ...grass([88, 114, 54], [116, 124, 68]), size: 2.5, variation: 0.35 },
            {
                name: "pasture",
                ...grass([98, 112, 64], [124, 120, 80]),
                size: 2.5,
                variation: 0.4,
                ...band(site, 0.36, Infinity, 0.3),
            },
            {
                name: "forest",
                ...createWoodland(size)([60, 80, 44], [64, 76, 44]),
                size: 6,
                variation: 1,
                ...band(site, 0.03, 0.3, 0.2),
            },
            { name: "scree", ...sand([122, 116, 106], [132, 130, 126]), size: 4, ...band(site, 0.5, Infinity, 0.2) },
            {
                name: "rock",
                ...rock([108, 106, 104], [98, 94, 84]),
                size: 10,
                variation: 0.8,
                slope: [39, 90],
                slopeBlend: 10,
            },
            {
                name: "snow",
                ...snow([236, 238, 242], [222, 228, 238]),
                size: 6,
                variation: 0.15,
                ...band(site, 0.58, Infinity, 0.2),
                slope: [0, 44],
                slopeBlend: 14,
            },
            ...shore,
            ...(site.road
                ? [{ name: "road", ...sand([150, 136, 112], [124, 118, 108]), size: 2.5, variation: 0.2, ...nowhere }]
                : []),
        ],
        plants: [
            {
                name: "spruce",
                model: tree("spruce"),
                ...woods,
                density: 0.007,
                range: 7000,
                scale: [0.6, 1.4],
                clumping: 0.7,
            },
            {
                name: "pine",
                model: tree("pine"),
                colorsGround: false,
                ...woods,
                density: 0.002,
                range: 5000,
                scale: [0.7, 1.2],
            },
            {
                name: "birch",
                model: tree("birch"),
                colorsGround: false,
                ...woods,
                density: 0.0015,
                range: 4000,
                scale: [0.6, 1.25],
            },
            {
                name: "stones",
                model: boulder([126, 122, 114]),
                layer: ["pasture", "scree", "meadow"],
                density: 0.006,
                range: 260,
                scale: [0.3, 1.8],
                lean: 1,
                castsShadow: true,
            },
            {
                name: "grass",
                model: tuft([84, 110, 52]),
                layer: ["meadow", "pasture"],
                density: 4,
                range: 45,
                scale: [0.6, 1.3],
                clumping: 0.6,
                lean: 0.5,
            },
        ],
    };
}

/** The beds of the Grand Canyon from the river up: where each starts, its colour in cliffs, and that of its rubble. */
const beds: [number, number[], number[]][] = [
    [0.14, [136, 104, 82], [126, 116, 94]],
    [0.3, [152, 106, 84], [140, 114, 94]],
    [0.42, [162, 124, 100], [146, 112, 90]],
    [0.5, [138, 88, 68], [138, 98, 78]],
    [0.64, [182, 158, 124], [146, 122, 96]],
    [0.71, [158, 138, 110], [128, 116, 90]],
];

function desert(site: ISite, size: number): ILandscape {
    const [rock, grass, sand] = [createRock, createGrass, createSand].map((create) => create(size));
    const darker = (color: number[]): number[] => color.map((byte) => 0.8 * byte);
    const cliff = { size: 8, variation: 0.7, slope: [34, 90], slopeBlend: 12 } as const;
    const soils = beds.map(([from, stone, soil], index) => ({
        name: `soil ${index}`,
        ...sand(soil, stone),
        size: 3,
        ...band(site, from, Infinity, 0.05),
    }));
    const cliffs = beds.map(([from, stone], index) => ({
        name: `cliff ${index}`,
        ...rock(stone, darker(stone)),
        ...cliff,
        ...band(site, from, (beds[index + 1]?.[0] ?? Infinity) + 0.015, 0.015),
    }));
    const ground = [...soils.map(({ name }) => name), "gravel", "scrub"];
    return {
        layers: [
            { name: "gravel", ...sand([122, 106, 90], [96, 86, 80]), size: 3 },
            ...soils,
            {
                name: "scrub",
                ...grass([84, 94, 60], [128, 116, 84]),
                size: 3,
                variation: 0.9,
                ...band(site, 0.73, Infinity, 0.2),
                slope: [0, 22],
                slopeBlend: 20,
            },
            {
                name: "schist",
                ...rock([88, 78, 76], [110, 84, 74]),
                ...cliff,
                ...band(site, -Infinity, beds[0][0] + 0.015, 0.015),
            },
            ...cliffs,
        ],
        plants: [
            {
                name: "juniper",
                model: tree("juniper"),
                layer: ground,
                density: 0.002,
                range: 2000,
                scale: [0.35, 1.3],
                castsShadow: true,
            },
            {
                name: "stones",
                model: boulder([158, 130, 104]),
                layer: ground,
                density: 0.02,
                range: 200,
                scale: [0.2, 1.5],
                lean: 1,
                castsShadow: true,
            },
            { name: "grass", model: tuft([156, 146, 98]), layer: ground, density: 1, range: 50, lean: 0.5 },
        ],
    };
}

/** Each takes the side of its images. */
export const landscapes = { alpine, desert };
