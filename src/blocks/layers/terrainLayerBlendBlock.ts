import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { editable, Editor } from "../editable.js";
import { LayerBlock, layerCode } from "./layerBlock.js";

/** Lays up to four of the terrain's layers on the ground, and blends them by their heights. */
export class TerrainLayerBlendBlock extends LayerBlock {
    /** Four indices of layers, from a `TerrainLayerWeightsBlock` or of your own. */
    public readonly layers = this._input("layers", [Type.Vector4, Type.Color4]);
    /** Their shares. Only their proportions count. */
    public readonly weights = this._input("weights", [Type.Vector4, Type.Color4]);
    /** An sRGB colour, such as imagery, that the layers fade into with distance, as far as it is opaque. */
    public readonly farColor = this._input("farColor", [Type.Color3, Type.Vector3, Type.Color4, Type.Vector4], true);

    /** In sRGB, for the light block. */
    public readonly albedo = this._output("albedo", Type.Color3);
    /** In linear light, for the PBR block's `baseColor`. */
    public readonly linearAlbedo = this._output("linearAlbedo", Type.Color3);
    /** In world space, for the PBR block's `perturbedNormal`. */
    public readonly normal = this._output("normal", Type.Vector4);
    public readonly roughness = this._output("roughness", Type.Float);

    /** The distance from the camera at which `farColor` begins to show. */
    public fadeStart = 100;

    /** The distance beyond which only `farColor` shows, and no layer's textures are read. */
    public fadeEnd = 1000;

    /** @internal */
    public readonly _mayCache = true;

    public constructor(name = "TerrainLayerBlend") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainLayerBlendBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        layerCode.blend(this, code);
    }
}

editable(TerrainLayerBlendBlock, "fadeStart", "Fade start", Editor.Float);
editable(TerrainLayerBlendBlock, "fadeEnd", "Fade end", Editor.Float);
registerBlock("TerrainLayerBlendBlock", TerrainLayerBlendBlock);
