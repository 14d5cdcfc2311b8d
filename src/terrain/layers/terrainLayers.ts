import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Box } from "../../core/box.js";
import { checkInteger } from "../../core/checks.js";
import { SplatInput } from "../../core/layers/coverInput.js";
import { CoverSource } from "../../core/layers/coverSource.js";
import { LayerCover } from "../../core/layers/layerCover.js";
import { LayerRules } from "../../core/layers/rules.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import type { Source } from "../../core/source.js";
import { maxDepth } from "../../core/stackLayout.js";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import { hasDevice } from "../../runtime/gpuTexture.js";
import { LayerTextures, type ILayerPixels } from "../../runtime/layerTextures.js";
import { TextureClipmap } from "../../runtime/textureClipmap.js";
import { WorldFrame } from "../../runtime/worldFrame.js";
import { alignSource } from "../../sources/geo/align.js";
import { endSpareWorkers } from "../../sources/workers/jobWorker.js";
import type { ClipmapTerrain } from "../clipmapTerrain.js";
import { groundOf } from "../ground.js";
import { loadLayerPixelsAsync } from "./layerImages.js";
import { checkLayersOptions, type ISplatMap, type ITerrainLayersOptions } from "./layerOptions.js";
import { shadeLayers } from "./layersGraph.js";

/** The materials that cover a terrain, chosen by rules, splat maps and paint, for the layer blocks to draw. */
export class TerrainLayers {
    /** In the order of their indices. */
    public readonly names: readonly string[];

    private readonly cover: LayerCover;
    private readonly textures: LayerTextures;
    private readonly release: () => void;
    private anisotropy = 0;
    private disposed = false;

    /** @internal */
    public constructor(
        private readonly terrain: ClipmapTerrain,
        { layers, splatMaps = [], stackSize = 512 }: ITerrainLayersOptions,
        pixels: ILayerPixels,
    ) {
        const ground = groundOf(terrain);
        checkUncovered(terrain);
        const names = (this.names = layers.map(({ name }) => name));
        const rules = new LayerRules(layers);
        const splats = splatMaps.map((map) => placeSplat(map, names, ground.surface.base, ground.scene));
        const source = new CoverSource(ground.surface, names, splats);
        const clipmap = createCoverClipmap(terrain, source, stackSize);
        const looks = layers.map(({ size = 4, variation = 0.5 }) => ({ size, variation }));
        this.textures = new LayerTextures(terrain.meshes[0], clipmap, rules, looks, pixels);
        this.anisotropicFilteringLevel = 8;
        ground.cover = this.cover = new LayerCover(names, rules, source, (point) =>
            this.textures.toPattern(point, ground.frame),
        );
        ground.surface.onPaint = source.onPaint;
        terrain._materials.useLayers(shadeLayers(!!terrain.getMap("imagery")));
        this.release = ground.own(() => {
            this.disposed = true;
            ground.cover = ground.surface.onPaint = null;
            terrain._materials.useLayers(null);
            [clipmap, source, this.textures].forEach((each) => each.dispose());
        });
    }

    /**
     * Loads the layers' images and lays them on a terrain, whose default material then draws them. Under `NullEngine`
     * no image is loaded.
     */
    public static async CreateAsync(terrain: ClipmapTerrain, options: ITerrainLayersOptions): Promise<TerrainLayers> {
        const { scene, signal: disposal } = groundOf(terrain);
        checkUncovered(terrain);
        checkLayersOptions(options);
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

    /** The most taps that the GPU takes along a slanted pixel: 1 to 16, and 8 by default. */
    public get anisotropicFilteringLevel(): number {
        return this.anisotropy;
    }

    public set anisotropicFilteringLevel(taps: number) {
        checkInteger("anisotropicFilteringLevel", taps, 1, 16);
        this.textures.anisotropy = this.anisotropy = taps;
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
        const ground = this.terrain._ground;
        if (this.disposed || ground.heightAt(x, z) === null) {
            return null;
        }
        const { height, point } = ground.query;
        const slope = (Math.acos(Math.min(ground.normalToRef().y, 1)) * 180) / Math.PI;
        for (let level = this.cover.finestLevel; level < maxDepth; level++) {
            if (this.cover.hasPoint(level, point[0], point[1])) {
                const shares = this.cover.sharesAt(level, point[0], point[1], height, slope);
                return this.names[shares.indexOf(Math.max(...shares))];
            }
        }
        return null;
    }

    /** The same from the finest heights and splat maps, which are fetched if need be. */
    public async getLayerAtCoordinatesAsync(x: number, z: number): Promise<string | null> {
        const { cover } = this;
        const ground = this.terrain._ground;
        const around = ground.boxToRef(x, z, 0, new Box());
        const find = (): Promise<string | null> => ground.withPointAsync(x, z, () => this.getLayerAtCoordinates(x, z));
        const report = (error: Error): void => ClipmapManager.Get(ground.scene)._report(error);
        // This keeps the splat maps while the heights are awaited.
        const lease = cover.lease(cover.finestLevel, { onArrival() {}, onError() {}, onChange() {} });
        try {
            lease.hold(around, 0, 0);
            return await withBoxLoadedAsync(cover, cover.finestLevel, around, ground.signal, find, report);
        } finally {
            lease.release();
        }
    }

    /** Frees the textures and `material`. Paint stays with the terrain's edits, and the splat maps' sources stay open. */
    public dispose(): void {
        this.release();
    }
}

function checkUncovered(terrain: ClipmapTerrain): void {
    if (terrain._ground.cover) {
        throw new Error(`The terrain "${terrain.name}" already has layers. Dispose those first.`);
    }
}

function placeSplat(
    { source, layers }: ISplatMap,
    names: readonly string[],
    heights: Source,
    scene: Scene,
): SplatInput {
    const aligned = alignSource(source as Source, heights);
    const [from, to] = [heights, aligned].map((each) => new WorldFrame(each, scene));
    const scale = [0, 2].map((axis) => from.unit[axis] / to.unit[axis]);
    const offset = [0, 2].map((axis) => (from.origin[axis] - to.origin[axis]) / to.unit[axis]);
    const indices = layers.map((name) => names.indexOf(name!));
    return new SplatInput(aligned, indices, { scale, offset });
}

function createCoverClipmap(terrain: ClipmapTerrain, source: CoverSource, stackSize: number): TextureClipmap {
    const heights = terrain.heightClipmap._stack.layout;
    // An endless cover reaches as far as the heights do.
    const reach = heights.depth + source.refinement + Math.log2(heights.size / stackSize);
    const levels = Math.min(Math.max(Math.ceil(reach), 1), maxDepth);
    const options = { source, stackSize, levels, _hasNoSlopes: true };
    const clipmap = new TextureClipmap(`${terrain.name} layers`, terrain.getScene(), options);
    // With rules alone, every sample is 0 and none is read, so the fine levels are left off.
    const stack = clipmap._stack;
    stack.finestLevel = source.isInUse ? 0 : clipmap.depth - 1;
    clipmap._onFollow = () => (stack.wantedLevel = source.isInUse ? 0 : clipmap.depth - 1);
    terrain._adopt("layer cover", clipmap);
    return clipmap;
}
