import { OpenDataMapAsync, type IClipmapSource } from "babylon-clipmaps";
import { createGrass, createSand, createSnow } from "../showcase/groundImages.js";
import { landscapes, nowhere, type ILandscape } from "../showcase/landscapes.js";
import { fractal, smoothstep } from "../shared/patterns.js";

const [width, height] = [1024, 512];

/**
 * A map of the whole body, with the shares of dunes, steppe and ice: dry belts beside the tropics, and polar caps.
 * @param hasDeserts is false for real ground, where they would be in the wrong places
 */
export function openClimateAsync(hasDeserts: boolean): Promise<IClipmapSource> {
    const [rain, warmth] = [fractal(width, 7, [7, 7], 0.72), fractal(width, 8, [8, 16], 0.72)];
    const map = new ImageData(width, height);
    for (let at = 0; at < width * height; at++) {
        const latitude = Math.abs(90 - (180 * (at / width)) / height);
        const ice = smoothstep(62, 78, latitude + 7 * warmth[at]);
        const dryness = hasDeserts ? Math.exp(-(((latitude - 22) / 14) ** 2)) + 0.7 * rain[at] : 0;
        const dunes = smoothstep(0.55, 1.9, dryness);
        const steppe = Math.max(smoothstep(0.1, 1.3, dryness), 0.6 * smoothstep(52, 74, latitude + 9 * warmth[at]));
        map.data.set(
            [dunes, (steppe - dunes) * (1 - ice), ice, 1].map((share) => 255 * share),
            4 * at,
        );
    }
    return OpenDataMapAsync(map);
}

/** Wooded mountains, under a climate. */
export function planetLandscape(climate: IClipmapSource, size: number): ILandscape {
    const { layers, plants } = landscapes.alpine({ lowest: 0, highest: 5400, water: 0 }, size);
    const zones = [
        { name: "dunes", ...createSand(size)([214, 172, 108], [190, 140, 84]), size: 3, ...nowhere },
        { name: "steppe", ...createGrass(size)([146, 134, 66], [156, 128, 72]), size: 2.5, ...nowhere },
        { name: "ice", ...createSnow(size)([236, 238, 242], [214, 224, 238]), variation: 0.15, ...nowhere },
    ];
    return {
        layers: [...layers.filter(({ name }) => name !== "lake bed"), ...zones],
        splatMaps: [{ source: climate, layers: zones.map(({ name }) => name) }],
        plants,
    };
}
