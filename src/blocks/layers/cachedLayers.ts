import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { parts } from "../../runtime/parts.js";
import { RingMesh } from "../../runtime/ringMesh.js";
import { fromWorld } from "../../shaders/generated/mapping.js";
import { addSurface, cachedSurface, packSurface } from "../../shaders/layers/generated/cached.js";
import { layerState } from "../../shaders/layers/state.js";
import { overlayNames } from "../../shaders/overlays.js";
import { Type, type BlockCode } from "../blockCode.js";
import { CacheBinding } from "../cache/cacheBinding.js";
import "../cache/cacheCode.js";
import type { Share } from "../cache/cachePart.js";
import { Feed, isFromTerrain, originOf } from "../cache/feed.js";
import { TerrainLayerWeightsBlock } from "./terrainLayerWeightsBlock.js";

/** The uniform vectors that the library's blocks may take in a pixel, if lights and shadows are to fit a phone beside them. */
const mostVectors = 190;

const takesGround = (block: NodeMaterialBlock): boolean =>
    isFromTerrain(block.getInputByName("worldPosition"), "worldPosition") &&
    isFromTerrain(block.getInputByName("worldNormal"), "normal");

/** The weights block, if it and the blend block are wired to each other and to the terrain with nothing between. */
function plainWeightsOf(blend: NodeMaterialBlock): TerrainLayerWeightsBlock | null {
    const [layers, weights] = ["layers", "weights"].map((name) => originOf(blend.getInputByName(name)));
    const block = layers?.ownerBlock;
    const isPlain = block instanceof TerrainLayerWeightsBlock && layers === block.layers && weights === block.weights;
    return isPlain && takesGround(block) && takesGround(blend) ? block : null;
}

/** A graph that is near a device's limits draws its layers live. Holes may come later, and take a texture. */
function hasRoom(code: BlockCode, hasOverlays: boolean): boolean {
    const { scene } = code.state.sharedData;
    const declared = Object.values(code.state.functions)
        .filter((text) => hasOverlays || !text.includes(overlayNames.define))
        .join("");
    const arrays = [...declared.matchAll(/uniform [^;]*?(\d+)[\]>];/g)];
    const vectors = arrays.reduce((sum, [, length]) => sum + Number(length), 0);
    return vectors <= mostVectors && code.countTextures() + 2 <= scene.getEngine().getCaps().maxTexturesImageUnits;
}

/** Keeps a blend block's surface in a variable, from a cache as far as that is sharp. `null` if its wiring rules that out. */
export function emitCachedLayers(
    blend: NodeMaterialBlock,
    layers: BlockCode,
    {
        point,
        normal,
        frame,
        shown,
        reach,
    }: { point: string; normal: string; frame: string; shown: string; reach: number },
    share: Share,
): string | null {
    const { attachedBlocks } = layers.state.sharedData.nodeMaterial;
    const weights = plainWeightsOf(blend);
    const isCachedAnyway = attachedBlocks.some(
        (block) => block.getClassName() === "ClipmapCacheBlock" && new Feed(block.inputs).blocks.includes(blend),
    );
    if (!weights || isCachedAnyway || layers.shape) {
        return null;
    }
    // Without overlays, and with them.
    const known = [0, 1].map(() => new WeakMap<object, ReturnType<CacheBinding["settingsFor"]>>());
    const feed = new Feed(blend.inputs.filter(({ name }) => name !== "farColor"));
    const binding = share(
        new CacheBinding(layers, blend, feed, (mesh) => {
            const asked = parts.layers.find(mesh)?.cache;
            const hasOverlays = !!RingMesh.Of(mesh)?.displacement.hasOverlays;
            const settings = known[+hasOverlays];
            if (asked && !settings.has(asked)) {
                settings.set(
                    asked,
                    hasRoom(layers, hasOverlays) ? { ...asked, partial: { ...asked.partial!, reach } } : null,
                );
            }
            return (asked && settings.get(asked)) ?? null;
        }),
    );
    const cache = layers.withPrefix(binding.prefix).under(binding.define, { isCounted: false });
    const surface = layers.freeName("clipmapSurface");
    const declaration = `${layers.isWgsl ? "var" : "ClipmapSurface"} ${surface}`;
    const nothing = layers.make(Type.Vector4, 0);
    const cached = cache.call(cachedSurface, cache.call(fromWorld, point), normal, shown);
    layers.add(`#ifdef ${binding.define}\n${declaration} = ${cached};\n`);
    layers.add(`#else\n${declaration} = ClipmapSurface(${nothing}, ${nothing});\n#endif\n`);

    layers.add(`if (${surface}.color.a < 1.0) {\n`);
    const noise = layers.keep("clipmapNoise", layers.call(parts.layers.groundNoise, frame), Type.Vector3);
    const found = layers.keep("clipmapFound", weights._choose(noise), "ClipmapLayers");
    const blendAt = (strength: string | number): string =>
        layers.call(parts.layers.blendLayers, `${found}.ids`, `${found}.weights`, frame, normal, noise, strength);
    binding.emitStore(layers, layers.call(packSurface, blendAt(1), normal, `${layerState("target")}.x`));
    layers.add(`${surface} = ${layers.call(addSurface, surface, blendAt(shown))};\n}\n`);
    return surface;
}
