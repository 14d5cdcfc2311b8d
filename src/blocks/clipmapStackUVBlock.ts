import { stackUV } from "../shaders/generated/arithmetic.js";
import { Type, type BlockCode } from "./blockCode.js";
import { ClipmapBlock, registerBlock } from "./clipmapBlock.js";

/** Turns a point of the whole source into a point of one level's layer of the stack. */
export class ClipmapStackUVBlock extends ClipmapBlock {
    /** The point; on a source that wraps, the level block's `unwrappedUV`. */
    public readonly uv = this._input("uv", [Type.Vector2]);
    public readonly level = this._input("level", [Type.Float]);
    /** The source's size over the stack's: a float, or one for each axis. */
    public readonly ratio = this._input("ratio", [Type.Vector2, Type.Float]);

    /** To be read with repeat addressing. */
    public readonly stackUV = this._output("stackUV", Type.Vector2);

    public constructor(name = "ClipmapStackUV") {
        super(name);
    }

    public override getClassName(): string {
        return "ClipmapStackUVBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        code.output(this.stackUV, code.call(stackUV, this.uv, this.level, code.make(Type.Vector2, this.ratio)));
    }
}

registerBlock("ClipmapStackUVBlock", ClipmapStackUVBlock);
