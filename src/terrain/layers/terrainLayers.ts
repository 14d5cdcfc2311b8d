import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "../../blocks/layers/layerCode.js";
import { Box } from "../../core/box.js";
import { checkInteger } from "../../core/checks.js";
import { clamp } from "../../core/clamp.js";
import type { SplatInput } from "../../core/layers/coverInput.js";
import { CoverSource } from "../../core/layers/coverSource.js";
import { LayerCover } from "../../core/layers/layerCover.js";
import { LayerRules } from "../../core/layers/rules.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import type { MapPoint } from "../../core/mapping.js";
import { maxDepth } from "../../core/stackLayout.js";
import { hasDevice } from "../../runtime/gpuTexture.js";
import { LayerTextures, type ILayerPixels } from "../../runtime/layerTextures.js";
import type { TextureClipmap } from "../../runtime/textureClipmap.js";
import { endSpareWorkers } from "../../sources/workers/jobWorker.js";
import type { ClipmapGround } from "../clipmapGround.js";
import { surfaceOf } from "../surface/surface.js";
import { hasImage, loadLayerPixelsAsync } from "./layerImages.js";
import { checkCacheSize, checkLayersOptions, type ISplatMap, type ITerrainLayersOptions } from "./layerOptions.js";
import { shadeLayers } from "./layersGraph.js";
import { placeWeights } from "./placeWeights.js";

/** The materials that cover a terrain, chosen by rules, splat maps and paint, for the layer blocks to draw. */
export class TerrainLayers {
    /** In the order of their indices. */
    public readonly names: readonly string[];

    private readonly cover: LayerCover;
    private readonly textures: LayerTextures;
    private readonly release: () => void;
    private disposed = false;

    /** @internal */
    public constructor(
        private readonly terrain: ClipmapGround,
        { layers, splatMaps = [], stackSize = 512, cacheSize }: ITerrainLayersOptions,
        pixels: ILayerPixels,
    ) {
        const surface = surfaceOf(terrain);
        checkUncovered(terrain);
        const names = (this.names = layers.map(({ name }) => name));
        const rules = new LayerRules(layers);
        const splats = splatMaps.map((map) => placeSplat(map, names, terrain));
        const source = new CoverSource(surface.source, names, splats);
        const clipmap = createCoverClipmap(terrain, source, stackSize);
        const looks = layers.map(({ size = 4, variation = 0.5 }) => ({ size, variation }));
        this.textures = new LayerTextures(terrain.meshes[0], clipmap, rules, looks, pixels);
        this.anisotropicFilteringLevel = 8;
        this.cacheSize =
            cacheSize ?? (layers.some(hasImage) && !surface.source.body ? defaultCacheSize(surface.scene) : 0);
        surface.cover = this.cover = new LayerCover(names, rules, source, (point) =>
            this.textures.toPattern(point, surface.mapping),
        );
        terrain._materials.useLayers(shadeLayers);
        this.release = surface.own(() => {
            this.disposed = true;
            surface.cover = null;
            terrain._materials.useLayers(null);
            [clipmap, source, this.textures].forEach((each) => each.dispose());
        });
    }

    /**
     * Loads the layers' images and lays them on a terrain, whose default material then draws them. Under `NullEngine`
     * no image is loaded.
     */
    public static async CreateAsync(terrain: ClipmapGround, options: ITerrainLayersOptions): Promise<TerrainLayers> {
        const { scene, source, signal: disposal } = surfaceOf(terrain);
        checkUncovered(terrain);
        checkLayersOptions(options, !!source.body);
        const { layers, textureSize = 512, fetch } = options;
        const signal = options.signal ? AbortSignal.any([disposal, options.signal]) : disposal;
        const drawn = hasDevice(scene.getEngine()) ? layers : [];
        const pixels = await loadLayerPixelsAsync(drawn, textureSize, { fetch, signal }).finally(endSpareWorkers);
        signal.throwIfAborted();
        return new TerrainLayers(terrain, options, pixels);
    }

    /** The graph that draws the layers with Babylon's PBR block: the terrain's default material while it has layers. */
    public get material(): NodeMaterial {
        return this.terrain._materials.defaultMaterial;
    }

    /** The most that a slanted pixel is stretched before it blurs: 1 to 16, and 8 by default. */
    public get anisotropicFilteringLevel(): number {
        return this.textures.anisotropy;
    }

    public set anisotropicFilteringLevel(taps: number) {
        checkInteger("anisotropicFilteringLevel", taps, 1, 16);
        this.textures.anisotropy = taps;
    }

    /** The side of each level of the layers' cache, or 0 while they are blended in every pixel. */
    public get cacheSize(): number {
        return this.textures.cache?.stackSize ?? 0;
    }

    public set cacheSize(size: number) {
        checkCacheSize(size, !!this.terrain._surface.source.body);
        this.textures.useCache(size);
    }

    public get isDisposed(): boolean {
        return this.disposed;
    }

    public getClassName(): string {
        return "TerrainLayers";
    }

    /**
     * The layer with the largest share of a point, from the finest data at hand, as for the sound of a footstep.
     * `null` where `getHeightAtCoordinates` is, and where no level of a splat map has arrived.
     */
    public getLayerAtCoordinates(x: number, z: number): string | null {
        return this.layerAt(this.locate(x, z));
    }

    /** The same from the finest heights and splat maps, which are fetched if need be. */
    public async getLayerAtCoordinatesAsync(x: number, z: number): Promise<string | null> {
        return this.layerAtAsync(() => this.locate(x, z));
    }

    /** As `getLayerAtCoordinates`, under a point of the world. This is the one for a planet. */
    public getLayerAtPosition(position: Vector3): string | null {
        return this.layerAt(this.terrain._surface.mapping.toMap(position));
    }

    public async getLayerAtPositionAsync(position: Vector3): Promise<string | null> {
        const kept = position.clone();
        return this.layerAtAsync(() => this.terrain._surface.mapping.toMap(kept));
    }

    /** Frees the textures and `material`. Paint stays with the terrain's edits, and the splat maps' sources stay open. */
    public dispose(): void {
        this.release();
    }

    private locate(x: number, z: number): MapPoint {
        if (this.terrain._surface.source.body) {
            throw new Error("A planet has no x and z. Use getLayerAtPosition.");
        }
        return this.terrain._surface.locate(x, z);
    }

    private layerAt(place: MapPoint): string | null {
        const surface = this.terrain._surface;
        const ground = !this.disposed && surface.findAt(place);
        if (!ground) {
            return null;
        }
        const { point } = ground;
        const { x, z } = surface.mapping.normalToRef(ground.cell, point, { x: 0, y: 1, z: 0 });
        const slope = (Math.atan(Math.hypot(x, z)) * 180) / Math.PI;
        for (let level = this.cover.finestLevel; level < maxDepth; level++) {
            if (this.cover.hasPoint(level, point[0], point[1])) {
                const shares = this.cover.sharesAt(level, point[0], point[1], point[2], slope);
                return this.names[shares.indexOf(Math.max(...shares))];
            }
        }
        return null;
    }

    private async layerAtAsync(locate: () => MapPoint): Promise<string | null> {
        const { cover } = this;
        const surface = this.terrain._surface;
        const around = surface.boxToRef(locate(), 0, new Box());
        const find = (): Promise<string | null> => surface.withMapPointAsync(locate, () => this.layerAt(locate()));
        // This keeps the splat maps while the heights are awaited.
        const lease = cover.lease(cover.finestLevel);
        try {
            lease.hold(around, 0, 0);
            return await withBoxLoadedAsync(cover, cover.finestLevel, around, surface.signal, find, surface.report);
        } finally {
            lease.release();
        }
    }
}

function defaultCacheSize(scene: Scene): number {
    const engine = scene.getEngine();
    const side = Math.max(engine.getRenderWidth(true), engine.getRenderHeight(true));
    return clamp(2 ** Math.ceil(Math.log2(side)), 64, 1024);
}

function checkUncovered(terrain: ClipmapGround): void {
    if (terrain._surface.cover) {
        throw new Error(`The terrain "${terrain.name}" already has layers. Dispose those first.`);
    }
}

function placeSplat({ source, layers }: ISplatMap, names: readonly string[], terrain: ClipmapGround): SplatInput {
    const indices = layers.map((name) => names.indexOf(name!));
    return placeWeights(terrain._align("A splat map's source", source), indices, terrain._surface);
}

function createCoverClipmap(terrain: ClipmapGround, source: CoverSource, stackSize: number): TextureClipmap {
    const heights = terrain.heightClipmap._stack.layout;
    // An endless cover reaches as far as the heights do.
    const reach = heights.depth + source.refinement.levels + Math.log2(heights.size / stackSize);
    const levels = Math.min(Math.max(Math.ceil(reach), 1), maxDepth);
    const options = { source, stackSize, levels };
    // With rules alone, every sample is 0 and none is read, so the fine levels are left off.
    return terrain._views.addMap("layer cover", options, ({ depth }) => (source.isBlank() ? depth - 1 : 0));
}
