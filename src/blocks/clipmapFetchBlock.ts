import { fromStackUV } from "../shaders/generated/lookup.js";
import { Type, type BlockCode } from "./blockCode.js";
import { registerBlock } from "./clipmapBlock.js";
import { SamplerBlock } from "./samplerBlock.js";

/** Reads one level of a texture clipmap, or a coarser one where that level has not arrived. */
export class ClipmapFetchBlock extends SamplerBlock {
    /** Where to read a level of the stack. */
    public readonly stackUV = this._input("stackUV", [Type.Vector2]);
    /** The same point in the whole source, which is where a level of the pyramid is read. */
    public readonly uv = this._input("uv", [Type.Vector2]);
    /** Rounded to a whole number. */
    public readonly level = this._input("level", [Type.Float]);

    public constructor(name = "ClipmapFetch") {
        super(name);
    }

    public override getClassName(): string {
        return "ClipmapFetchBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const { stack, kind } = this._useStack(code);
        const level = code.keep("clipmapLod", `max(floor(${code.expression(this.level)} + 0.5), 0.0)`, Type.Float);
        const q = stack.call(
            fromStackUV,
            this.stackUV,
            this.uv,
            code.make(Type.Int, level),
            kind === "heights" ? 0.5 : 0,
        );
        this._emitSample(stack, kind, q, level, code.make(Type.Vector3, 0, 0, 1));
    }
}

registerBlock("ClipmapFetchBlock", ClipmapFetchBlock);
