import { editableInPropertyPage, PropertyTypeForEdition } from "@babylonjs/core/Decorators/nodeDecorator.js";
import { parts } from "../../runtime/parts.js";
import { layerState } from "../../shaders/layers/state.js";
import { Type, type BlockCode } from "../blockCode.js";
import { cachePart } from "../cache/cachePart.js";
import { registerBlock } from "../clipmapBlock.js";
import { LayerBlock } from "./layerBlock.js";

const distance = { notifiers: { rebuild: true } };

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
    @editableInPropertyPage("Fade start", PropertyTypeForEdition.Float, "PROPERTIES", distance)
    public fadeStart = 100;

    /** The distance beyond which only `farColor` shows, and no layer's textures are read. */
    @editableInPropertyPage("Fade end", PropertyTypeForEdition.Float, "PROPERTIES", distance)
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
        const { fadeStart, fadeEnd, farColor } = this;
        if (!(Number.isFinite(fadeStart) && Number.isFinite(fadeEnd) && fadeStart < fadeEnd)) {
            code.fail(`Block "${this.name}" needs fadeStart < fadeEnd, but they are ${fadeStart} and ${fadeEnd}.`);
            return;
        }
        const { layers, point, normal, axes, frame, noise } = this._useLayers(code);
        const away = `distance(${point}, ${layerState("camera")}.xyz)`;
        const fade = `smoothstep(${code.expression(fadeStart)}, ${code.expression(fadeEnd)}, ${away})`;
        const far = code.expression(farColor);
        const alpha = [Type.Color4, Type.Vector4].includes(farColor.type) ? ` * ${far}.a` : "";
        const shown = layers.keep("clipmapShown", farColor.isConnected ? `1.0 - ${fade}${alpha}` : 1, Type.Float);
        const pixel = { point, normal, frame, shown, reach: farColor.isConnected ? fadeEnd : Infinity };
        const live = (): string =>
            layers.call(parts.layers.blendLayers, this.layers, this.weights, frame, normal, noise, shown);
        const surface =
            cachePart.layers?.(this, layers, pixel, (binding) => this._share(code, binding, () => binding)) ??
            code.keep("clipmapSurface", live(), "ClipmapSurface");
        const near = `${surface}.color.rgb`;
        code.output(this.albedo, farColor.isConnected ? `mix(${far}.rgb, ${near}, ${shown})` : near);
        // Babylon's own conversion, so that the layers match its other textures.
        code.output(this.linearAlbedo, `pow(${code.expression(this.albedo)}, ${code.make(Type.Vector3, 2.2)})`);
        code.output(
            this.normal,
            code.make(Type.Vector4, `${axes ? `${axes} * ` : ""}normalize(${surface}.relief.xyz)`, 0),
        );
        code.output(this.roughness, `mix(1.0, ${surface}.relief.w, ${shown})`);
    }
}

registerBlock("TerrainLayerBlendBlock", TerrainLayerBlendBlock);
