import { parts } from "../../runtime/parts.js";
import { pixelFootprint } from "../../shaders/generated/lookup.js";
import { fromMap } from "../../shaders/generated/mapping.js";
import { layerState } from "../../shaders/layers/state.js";
import { Type, type BlockCode } from "../blockCode.js";
import { onMap } from "../onMap.js";
import { emitCachedLayers } from "./cachedLayers.js";
import { layerCode, type LayerBlock } from "./layerBlock.js";
import type { TerrainLayerBlendBlock } from "./terrainLayerBlendBlock.js";
import type { TerrainLayerWeightsBlock } from "./terrainLayerWeightsBlock.js";

/** The variables that hold a position's place on the map and in the layers' pattern, and the noise there. */
interface IPattern {
    place: string;
    /** On a planet, the level axes there. Layers are laid out as on flat ground, in those axes. */
    axes?: string;
    frame: string;
    noise: string;
}

/** By each position's port, so that two blocks work them out once. */
const patterns = new WeakMap<object, Map<string, IPattern>>();

/** Gives the writer in which `$` is the layers, and this pixel's position, pattern, and normal with y up. */
function useLayers(
    block: LayerBlock,
    code: BlockCode,
): { layers: BlockCode; point: string; normal: string } & IPattern {
    const binding = block._share(code, "layers", () => ({
        prefix: "clipmapLayers",
        check: (mesh) => !!parts.layers.find(mesh) || block._describeMissing(mesh),
        bind: (effect, mesh, _, draw) => parts.layers.find(mesh)?.bind(effect, draw),
    }));
    const layers = code.withPrefix(binding.prefix);
    const [point, normal] = [block.worldPosition, block.worldNormal].map((port) => `${code.expression(port)}.xyz`);
    const known = patterns.get(binding) ?? new Map<string, IPattern>();
    if (!known.has(point)) {
        const planet = code.shape?.functions;
        const place = code.keep("clipmapPlace", onMap(code, block.worldPosition), Type.Vector3);
        const axes = planet && code.keep("clipmapAxes", code.call(planet.levelAxes, `${place}.xy`), "mat3");
        const flat = planet ? code.call(planet.flatten, place) : point;
        const frame = code.keep("clipmapFrame", layers.call(parts.layers.patternFrame, flat), "mat3");
        const forNoise = planet
            ? layers.call(parts.layers.noiseFrame, frame, code.call(planet.alongCube, place))
            : frame;
        const noise = code.keep("clipmapNoise", layers.call(parts.layers.groundNoise, forNoise), Type.Vector3);
        patterns.set(binding, known.set(point, { place, axes, frame, noise }));
    }
    const pattern = known.get(point)!;
    return { layers, point, normal: pattern.axes ? `(${normal} * ${pattern.axes})` : normal, ...pattern };
}

layerCode.weights = (block: TerrainLayerWeightsBlock, code) => {
    const { layers, place, normal, noise } = useLayers(block, code);
    const { stack } = block._useStack(code);
    const q = code.keep("clipmapPoint", stack.call(fromMap, place), Type.Vector2);
    const isInUse = layers.expression(`${layerState("cover")}.x`);
    const level = code.keep("clipmapCoverLevel", `${stack.call(pixelFootprint, q)}.w`, Type.Float);
    const pixel = code.keep("clipmapCoverSide", stack.call(parts.layers.coverPixel, q), Type.Float);
    const covering = stack.call(parts.layers.coveringLayers, q, level, pixel, isInUse);
    block._choose = (given) => layers.call(parts.layers.ruledLayers, covering, `${place}.z`, normal, given);
    const found = code.keep("clipmapFound", block._choose(noise), "ClipmapLayers");
    code.output(block.layers, `${found}.ids`);
    code.output(block.weights, `${found}.weights`);
};

layerCode.blend = (block: TerrainLayerBlendBlock, code) => {
    const { fadeStart, fadeEnd, farColor } = block;
    if (!(Number.isFinite(fadeStart) && Number.isFinite(fadeEnd) && fadeStart < fadeEnd)) {
        code.fail(`Block "${block.name}" needs fadeStart < fadeEnd, but they are ${fadeStart} and ${fadeEnd}.`);
        return;
    }
    const { layers, point, normal, axes, frame, noise } = useLayers(block, code);
    const away = `distance(${point}, ${layerState("camera")}.xyz)`;
    const fade = `smoothstep(${code.expression(fadeStart)}, ${code.expression(fadeEnd)}, ${away})`;
    const far = code.expression(farColor);
    const alpha = [Type.Color4, Type.Vector4].includes(farColor.type) ? ` * ${far}.a` : "";
    const shown = layers.keep("clipmapShown", farColor.isConnected ? `1.0 - ${fade}${alpha}` : 1, Type.Float);
    const pixel = { point, normal, frame, shown, reach: farColor.isConnected ? fadeEnd : Infinity };
    const live = (): string =>
        layers.call(parts.layers.blendLayers, block.layers, block.weights, frame, normal, noise, shown);
    const surface =
        emitCachedLayers(block, layers, pixel, (binding) => block._share(code, binding, () => binding)) ??
        code.keep("clipmapSurface", live(), "ClipmapSurface");
    const near = `${surface}.color.rgb`;
    code.output(block.albedo, farColor.isConnected ? `mix(${far}.rgb, ${near}, ${shown})` : near);
    // Babylon's own conversion, so that the layers match its other textures.
    code.output(block.linearAlbedo, `pow(${code.expression(block.albedo)}, ${code.make(Type.Vector3, 2.2)})`);
    code.output(
        block.normal,
        code.make(Type.Vector4, `${axes ? `${axes} * ` : ""}normalize(${surface}.relief.xyz)`, 0),
    );
    code.output(block.roughness, `mix(1.0, ${surface}.relief.w, ${shown})`);
};
