import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { heightNormal } from "../shaders/generated/normals.js";
import { pixelFootprint, shownLevel } from "../shaders/generated/lookup.js";
import { fromMap, upAt } from "../shaders/generated/mapping.js";
import { fromUV } from "../shaders/generated/stack.js";
import { Type, type BlockCode } from "./blockCode.js";
import { registerBlock } from "./clipmapBlock.js";
import { onMap } from "./onMap.js";
import { SamplerBlock } from "./samplerBlock.js";

/** Samples a texture clipmap as if it were one huge mipmapped texture. */
export class ClipmapTextureBlock extends SamplerBlock {
    /** Where to sample. Connect this or `worldPosition`. */
    public readonly uv = this._input("uv", [Type.Vector2], true);
    /** Where to sample, by the source's place in the world. Unlike `uv`, it stays exact on a source of any size. */
    public readonly worldPosition = this._input("worldPosition", [Type.Vector4, Type.Vector3], true);

    /** The level used, with a fraction where two are blended. */
    public readonly level = this._output("level", Type.Float);
    /** For heights, the ground's normal in world space. For anything else, straight up. */
    public readonly normal = this._output("normal", Type.Vector4);

    public constructor(name = "ClipmapTexture") {
        super(name);
        this.inputsAreExclusive = true;
    }

    public override getClassName(): string {
        return "ClipmapTextureBlock";
    }

    /** @internal */
    public get _attribute(): string | null | undefined {
        const input = this.uv.connectedPoint?.ownerBlock as InputBlock | undefined;
        return input ? (input.isAttribute ? input.name : undefined) : null;
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        if (this.uv.isConnected === this.worldPosition.isConnected) {
            code.fail(`Block "${this.name}" needs exactly one of its inputs connected: uv or worldPosition.`);
            return;
        }
        const { stack, kind } = this._useStack(code);
        const point = this.uv.isConnected
            ? stack.call(fromUV, this.uv)
            : stack.call(fromMap, onMap(code, this.worldPosition));
        const q = code.keep("clipmapPoint", point, Type.Vector2);
        // A vertex has no footprint, and gets the finest level that covers it.
        const area = code.isFragment ? stack.call(pixelFootprint, q) : code.make(Type.Vector4, 0, 0, 1, 0);
        const footprint = code.keep("clipmapFootprint", area, Type.Vector4);
        this._emitSample(stack, kind, q, `${footprint}.w`, `${footprint}.xyz`);
        if (this.level.hasEndpoints) {
            code.output(this.level, `${stack.call(shownLevel, q, `${footprint}.w`, `${footprint}.xyz`)}.x`);
        }
        if (this.normal.hasEndpoints) {
            const normal =
                kind === "heights"
                    ? stack.call(heightNormal, q, `${footprint}.w`, 0)
                    : code.make(Type.Vector4, stack.call(upAt, q), 0);
            code.output(this.normal, normal);
        }
    }
}

registerBlock("ClipmapTextureBlock", ClipmapTextureBlock);
