import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { parts } from "../../runtime/parts.js";
import type { TextureClipmap } from "../../runtime/textureClipmap.js";
import { layerState } from "../../shaders/layers/state.js";
import { pixelFootprint } from "../../shaders/generated/lookup.js";
import { fromMap } from "../../shaders/generated/mapping.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { LayerBlock } from "./layerBlock.js";

/** Chooses a pixel's layers: splines over paint over splat maps over the rules on height and slope. */
export class TerrainLayerWeightsBlock extends LayerBlock {
    /** The indices of the four strongest layers, in no order. */
    public readonly layers = this._output("layers", Type.Vector4);
    /** Their shares, which add up to 1. */
    public readonly weights = this._output("weights", Type.Vector4);

    /** @internal Once the block is built, gives its work as an expression, which can stand in a branch. */
    public _choose!: (noise: string) => string;

    public constructor(name = "TerrainLayerWeights") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainLayerWeightsBlock";
    }

    /** @internal */
    public override _findClipmap(mesh: AbstractMesh | undefined): TextureClipmap | undefined {
        return parts.layers?.find(mesh)?.cover;
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const { layers, place, normal, noise } = this._useLayers(code);
        const { stack } = this._useStack(code);
        const q = code.keep("clipmapPoint", stack.call(fromMap, place), Type.Vector2);
        const isInUse = layers.expression(`${layerState("cover")}.x`);
        const level = code.keep("clipmapCoverLevel", `${stack.call(pixelFootprint, q)}.w`, Type.Float);
        const pixel = code.keep("clipmapCoverSide", stack.call(parts.layers.coverPixel, q), Type.Float);
        const covering = stack.call(parts.layers.coveringLayers, q, level, pixel, isInUse);
        this._choose = (given) => layers.call(parts.layers.ruledLayers, covering, `${place}.z`, normal, given);
        const found = code.keep("clipmapFound", this._choose(noise), "ClipmapLayers");
        code.output(this.layers, `${found}.ids`);
        code.output(this.weights, `${found}.weights`);
    }
}

registerBlock("TerrainLayerWeightsBlock", TerrainLayerWeightsBlock);
