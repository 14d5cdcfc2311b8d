import { cacheSizes } from "../../blocks/cache/cachePart.js";
import { check, checkPositive, show } from "../../core/checks.js";
import { LayerRules, maxLayers, type ILayerRule } from "../../core/layers/rules.js";
import { asSource, type IClipmapSource } from "../../core/source.js";
import type { IOpenOptions } from "../../sources/openOptions.js";
import { checkImages, type ILayerImages } from "./layerImages.js";

/** One material of the ground: what it looks like, and where it lies. */
export interface ITerrainLayer extends ILayerImages, ILayerRule {
    /** What splat maps, paint and scattering know it by. */
    name: string;
    /** World units along one side of its images. 4 by default. */
    size?: number;
    /**
     * How much it varies from place to place, from 0 to 1. 0.5 by default. At 0 its images repeat exactly, as paving
     * must.
     */
    variation?: number;
}

/** A streamed map of where some layers lie. It is placed on the terrain as `addMap` would place it. */
export interface ISplatMap {
    /** A source of data, such as `OpenDataMapAsync` gives, with shares from 0 to 1. */
    source: IClipmapSource;
    /** The layer that each channel weighs, or `null` for a channel to ignore. */
    layers: readonly (string | null)[];
}

export interface ITerrainLayersOptions extends Pick<IOpenOptions, "fetch" | "signal"> {
    /** 1 to 32 layers. The first lies under all, and later rules cover earlier ones. */
    layers: readonly ITerrainLayer[];
    /** Where their shares add up to less than 1, the rules fill the rest. */
    splatMaps?: readonly ISplatMap[];
    /** The side that every image is scaled to: a power of two from 4 to 2048. 512 by default. */
    textureSize?: number;
    /** The `stackSize` of the clipmap that holds paint and splat maps. 512 by default. */
    stackSize?: number;
    /**
     * The side of each level of the cache that the layers are drawn into: a power of two from 64 to 4096, or 0 for no
     * cache. By default the canvas's longer side, rounded up, but at most 1024; and 0 for layers of plain colours.
     */
    cacheSize?: number;
}

const mostTexels = 2 ** 26;

export function checkCacheSize(size: number, isPlanet: boolean): void {
    check(size === 0 || !isPlanet, "cacheSize", "0 on a planet, whose layers are blended in every pixel", size);
    check(size === 0 || cacheSizes.includes(size), "cacheSize", "0, or a power of two from 64 to 4096", size);
}

/** Refuses bad options before any image is downloaded. */
export function checkLayersOptions(options: ITerrainLayersOptions, isPlanet: boolean): void {
    const { layers, splatMaps = [], textureSize = 512 } = options ?? {};
    const isList = Array.isArray(layers) && layers.length >= 1 && layers.length <= maxLayers;
    check(isList, "layers", `an array of 1 to ${maxLayers} layers`, layers);
    const names = layers.map((layer) => layer?.name);
    layers.forEach((layer: ITerrainLayer, index) => {
        const option = `layers[${index}]`;
        const name = names[index];
        const isNew = typeof name === "string" && names.indexOf(name) === index;
        check(isNew, `${option}.name`, "a string that no other layer has", name);
        checkPositive(`${option}.size`, layer.size ?? 4);
        const { variation = 0.5 } = layer;
        check(variation >= 0 && variation <= 1, `${option}.variation`, "from 0 to 1", variation);
        checkImages(layer, option);
    });
    checkCacheSize(options.cacheSize ?? 0, isPlanet);
    // Refuses bad rules.
    new LayerRules(layers);
    const largest = Math.min(2048, 2 ** Math.floor(Math.log2(mostTexels / layers.length) / 2));
    const fits = Number.isInteger(Math.log2(textureSize)) && textureSize >= 4 && textureSize <= largest;
    check(fits, "textureSize", `a power of two from 4 to ${largest} for ${layers.length} layers`, textureSize);

    check(Array.isArray(splatMaps), "splatMaps", "an array", splatMaps);
    splatMaps.forEach((map: ISplatMap, index) => {
        const option = `splatMaps[${index}]`;
        const { kind } = asSource(`${option}.source`, map?.source, "OpenDataMapAsync");
        check(kind === "data", `${option}.source`, "a source of data, such as OpenDataMapAsync gives", kind);
        check(Array.isArray(map.layers) && map.layers.length <= 4, `${option}.layers`, "at most 4 names", map.layers);
        const expected = `null or one of ${names.map(show).join(", ")}`;
        map.layers.forEach((name) =>
            check(name === null || names.includes(name), `Each of ${option}.layers`, expected, name),
        );
    });
}
