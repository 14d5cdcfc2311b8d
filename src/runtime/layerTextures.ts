import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RawTexture2DArray } from "@babylonjs/core/Materials/Textures/rawTexture2DArray.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { CoverSource } from "../core/layers/coverSource.js";
import { layerNoise, noiseLayout, noiseSize } from "../core/layers/layerNoise.js";
import { ruleBins, type LayerRules } from "../core/layers/rules.js";
import type { Mapping } from "../core/mapping.js";
import { layerFunctions } from "../shaders/layers/forBlocks.js";
import { broadScale, fadingPixels, layerIndex, layerStateLength, tableRow } from "../shaders/layers/state.js";
import type { ICacheDraw, ICacheSettings } from "./cache/cachePlan.js";
import { pixelsPerUnit } from "./cameras.js";
import { hasDevice } from "./gpuTexture.js";
import { parts } from "./parts.js";
import { RingMesh } from "./ringMesh.js";
import type { TextureClipmap } from "./textureClipmap.js";

/** All the layers' images, one square after another, bottom row first. */
export interface ILayerPixels {
    readonly size: number;
    /** Albedo, and the height that layers are blended by. */
    readonly color: Uint8Array;
    /** The normal's x and y, and roughness. */
    readonly relief: Uint8Array;
}

export interface ILayerLook {
    /** World units along a tile's side. */
    readonly size: number;
    readonly variation: number;
}

/** A texel of the cache is mostly two or three pixels wide. It is drawn as one of those would be, or fine grain would be lost. */
const cachedFootprint = 0.35;
/** The cache's finest texels along the smallest layer's images. Nearer than those are sharp, layers are blended live. */
const texelsInTile = 128;
const mostCacheLevels = 12;
const tableRows = Object.keys(tableRow).length;
const { TEXTUREFORMAT_RGBA: rgba, TEXTURE_TRILINEAR_SAMPLINGMODE: trilinear } = Constants;

const spot = { x: 0, y: 0, z: 0 };
const onMap = new Float64Array(3);
const onCube = new Float64Array(3);
const layersOfMesh = new WeakMap<AbstractMesh, LayerTextures>();

/** A terrain's layers on the GPU, and the state that the layer blocks read. */
export class LayerTextures {
    public cache: ICacheSettings | null = null;

    /** By their names in a shader. There are none on a server. */
    private readonly textures: [name: string, texture: Texture][] = [];
    private readonly values = new Float32Array(4 * layerStateLength);
    /** The distance after which the pattern repeats: far enough not to show, and near enough for float32. */
    private readonly period: number;

    public constructor(
        private readonly mesh: AbstractMesh,
        public readonly cover: TextureClipmap,
        rules: LayerRules,
        private readonly looks: readonly ILayerLook[],
        pixels: ILayerPixels,
    ) {
        const sizes = looks.map(({ size }) => size);
        this.period = 2 ** Math.ceil(Math.log2(Math.max(2048 * Math.min(...sizes), 256 * Math.max(...sizes))));
        this.values[4 * layerIndex.pattern + 3] = 1 / this.period;
        this.values.set([rules.heightBin.scale, rules.heightBin.offset], 4 * layerIndex.height + 2);
        this.values[4 * layerIndex.cover + 2] = pixels.size;
        if (hasDevice(mesh.getEngine())) {
            this.createTextures(pixels, looks.length, createTable(rules, looks, pixels, this.period));
        }
        layersOfMesh.set(mesh, this);
    }

    public get anisotropy(): number {
        return this.values[4 * layerIndex.cover + 1];
    }

    public set anisotropy(stretch: number) {
        this.values[4 * layerIndex.cover + 1] = stretch;
    }

    /** Asks for a cache with levels of this side, or with 0 for none. It ends where no image is read, and pixels are cheap. */
    public useCache(stackSize: number): void {
        const { source, _mapping: mapping } = this.cover;
        const sizes = this.looks.map(({ size }) => size);
        const finest = Math.min(...sizes) / texelsInTile;
        const coarsest = (broadScale * Math.max(...sizes)) / fadingPixels[1];
        const levels = Math.min(Math.ceil(Math.log2(coarsest / finest)) + 1, mostCacheLevels);
        const spacing = (finest * Math.max(source.spacing.x, source.spacing.z)) / mapping.longerCellSide;
        const partial = { reach: Infinity, levels };
        this.cache = stackSize ? { spacing, stackSize, format: "rgba8", planes: 2, partial } : null;
    }

    /** Turns a point on the map of the heights into one of the pattern, as shaders do with a world position. */
    public toPattern(point: Float64Array, heights: Mapping): Float64Array {
        if (heights.toCube) {
            return this.toNoise(point, heights);
        }
        const place = this.mesh.getWorldMatrix().m;
        const { x, y, z } = heights.toWorld(point, spot);
        point[0] = (x - place[12]) / this.period;
        point[1] = (y - place[13]) / this.period;
        point[2] = (z - place[14]) / this.period;
        return point;
    }

    public bind(effect: Effect, draw?: ICacheDraw): void {
        const { values, period } = this;
        const scene = this.mesh.getScene();
        const offset = draw?.offset ?? scene.floatingOriginOffset;
        const mapping = this.cover._mapping;
        const place = this.mesh.getWorldMatrix().m;
        const eye = scene.activeCamera?.globalPosition ?? Vector3.ZeroReadOnly;
        const [pattern, camera, height] = [4 * layerIndex.pattern, 4 * layerIndex.camera, 4 * layerIndex.height];
        const planet = this.findAnchor(draw);
        const east = planet ? planet.scale[0] * onMap[0] : offset.x - place[12];
        const north = planet ? planet.scale[1] * onMap[1] : offset.z - place[14];
        if (planet) {
            this.toNoise(onMap, planet);
            values[4 * layerIndex.target + 2] = onMap[0] % 1;
            values[4 * layerIndex.target + 3] = onMap[2] % 1;
        }
        values[pattern] = east - period * Math.round(east / period);
        values[pattern + 1] = planet ? 0 : offset.y - place[13];
        values[pattern + 2] = north - period * Math.round(north / period);
        values[camera] = eye.x - offset.x;
        values[camera + 1] = eye.y - offset.y;
        values[camera + 2] = eye.z - offset.z;
        values[camera + 3] = draw ? cachedFootprint * draw.texelSize : 1 / pixelsPerUnit(scene);
        values[height] = 1 / mapping.scale[2];
        values[height + 1] = planet ? 0 : mapping.toMap(offset, onMap)[2];
        values[4 * layerIndex.cover] = +!(this.cover.source as CoverSource).isBlank();
        values[4 * layerIndex.target] = draw?.plane ?? 0;
        values[4 * layerIndex.target + 1] = draw ? cachedFootprint : 1;
        effect.setFloatArray4("clipmapLayersState", values);
        for (let index = 0; index < this.textures.length; index++) {
            effect.setTexture(this.textures[index][0], this.textures[index][1]);
        }
    }

    public dispose(): void {
        layersOfMesh.delete(this.mesh);
        this.textures.forEach(([, texture]) => texture.dispose());
    }

    /** On a planet, leaves the sample that shaders count from in `onMap`, and gives the heights' mapping. */
    private findAnchor(draw?: ICacheDraw): Mapping | undefined {
        const { shape, heights } = RingMesh.Of(this.mesh)!;
        const { corner, uniforms, mapping } = draw?.chart ?? heights._inView()._charts.current;
        const anchor = draw?.anchor ?? uniforms.anchor;
        onMap[0] = corner[0] + anchor[0];
        onMap[1] = corner[1] + anchor[1];
        return shape && mapping;
    }

    /** The twin of the shaders' `noiseFrame`. */
    private toNoise(point: Float64Array, heights: Mapping): Float64Array {
        const perSample = heights.scale[0] / this.period;
        heights.toCube!(point, onCube);
        point[0] = (onCube[0] + noiseLayout.shearX * onCube[1]) * perSample;
        point[1] = point[2] / this.period;
        point[2] = (onCube[2] + noiseLayout.shearZ * onCube[1]) * perSample;
        return point;
    }

    private createTextures({ size, color, relief }: ILayerPixels, count: number, table: Float32Array): void {
        const scene = this.mesh.getScene();
        const { TEXTURE_NEAREST_NEAREST: nearest, TEXTURETYPE_FLOAT: float } = Constants;
        const textures = {
            Color: new RawTexture2DArray(color, size, size, count, rgba, scene, true, false, trilinear),
            Relief: new RawTexture2DArray(relief, size, size, count, rgba, scene, true, false, trilinear),
            Noise: new RawTexture(layerNoise(), noiseSize, noiseSize, rgba, scene, true, false, trilinear),
            Table: new RawTexture(table, ruleBins, tableRows, rgba, scene, false, false, nearest, float),
        };
        for (const [name, texture] of Object.entries(textures)) {
            texture.name = `${this.mesh.name} layers ${name.toLowerCase()}`;
            texture.anisotropicFilteringLevel = 1;
            texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
            this.textures.push([`clipmapLayers${name}`, texture]);
        }
    }
}

function createTable(
    rules: LayerRules,
    looks: readonly ILayerLook[],
    pixels: ILayerPixels,
    period: number,
): Float32Array {
    const table = new Float32Array(4 * ruleBins * tableRows);
    const set = (row: number, column: number, values: readonly number[]): void =>
        table.set(values, 4 * (row * ruleBins + column));
    for (let bin = 0; bin < ruleBins; bin++) {
        set(
            tableRow.masks,
            bin,
            rules.masks(bin).flatMap((mask) => [mask & 0xffff, mask >>> 16]),
        );
    }
    const bytes = 4 * pixels.size ** 2;
    looks.forEach(({ size, variation }, layer) => {
        const meanOf = (all: Uint8Array): number[] => means(all.subarray(layer * bytes, (layer + 1) * bytes));
        set(tableRow.heightRamp, layer, rules.heights[layer]);
        set(tableRow.slopeRamp, layer, rules.slopes[layer]);
        set(tableRow.meanColor, layer, meanOf(pixels.color));
        set(tableRow.look, layer, [Math.round(period / size), variation, meanOf(pixels.relief)[2]]);
    });
    return table;
}

/** Each channel's mean, from 0 to 1. */
function means(pixels: Uint8Array): number[] {
    const sums = [0, 0, 0, 0];
    for (let at = 0; at < pixels.length; at++) {
        sums[at & 3] += pixels[at];
    }
    return sums.map((sum) => (4 * sum) / pixels.length / 255);
}

parts.layers = { ...layerFunctions, find: (mesh) => mesh && layersOfMesh.get(mesh) };
