import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { parts } from "../../runtime/parts.js";
import type { TextureClipmap } from "../../runtime/textureClipmap.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { LayerBlock, layerCode } from "./layerBlock.js";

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
        layerCode.weights(this, code);
    }
}

registerBlock("TerrainLayerWeightsBlock", TerrainLayerWeightsBlock);
