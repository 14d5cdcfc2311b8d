import { level, unwrapUV } from "../shaders/generated/arithmetic.js";
import { Type, type BlockCode } from "./blockCode.js";
import { ClipmapBlock, registerBlock } from "./clipmapBlock.js";

/** The finest level of a clipmap whose window covers a point. */
export class ClipmapLevelBlock extends ClipmapBlock {
    /** The point. */
    public readonly uv = this._input("uv", [Type.Vector2]);
    /** The clipmap's centre, in uv. */
    public readonly center = this._input("center", [Type.Vector2]);
    /** The source's size over the stack's: a float, or one for each axis. */
    public readonly ratio = this._input("ratio", [Type.Vector2, Type.Float]);
    /** The fraction of a layer to keep clear at each edge. 0 if unconnected. */
    public readonly margin = this._input("margin", [Type.Float], true);
    /** 1 for each axis that wraps, 0 for each that does not. (1, 1) if unconnected. */
    public readonly wrap = this._input("wrap", [Type.Vector2], true);

    /** A whole number; 0 is the finest. */
    public readonly level = this._output("level", Type.Float);
    /** The repeat of `uv` that lies nearest to the centre. */
    public readonly unwrappedUV = this._output("unwrappedUV", Type.Vector2);

    public constructor(name = "ClipmapLevel") {
        super(name);
    }

    public override getClassName(): string {
        return "ClipmapLevelBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const wrap = this.wrap.isConnected ? this.wrap : code.make(Type.Vector2, 1);
        const margin = this.margin.isConnected ? this.margin : 0;
        const ratio = code.make(Type.Vector2, this.ratio);
        code.output(this.unwrappedUV, code.call(unwrapUV, this.uv, this.center, wrap));
        code.output(this.level, code.call(level, this.unwrappedUV, this.center, ratio, margin));
    }
}

registerBlock("ClipmapLevelBlock", ClipmapLevelBlock);
