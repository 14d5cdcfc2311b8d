import { stackState } from "../shaders/generated/stack.js";
import { state } from "../shaders/stackState.js";
import { Stage, Type, type BlockCode } from "./blockCode.js";
import { registerBlock } from "./clipmapBlock.js";
import { ReaderBlock } from "./readerBlock.js";

/** A texture clipmap's live state, as the level and stack-UV blocks take it. */
export class ClipmapInfoBlock extends ReaderBlock {
    /** The focus, in uv. */
    public readonly center = this._output("center", Type.Vector2);
    /** The source's size over the stack's. */
    public readonly ratio = this._output("ratio", Type.Vector2);
    /** The number of levels in the stack. */
    public readonly depth = this._output("depth", Type.Float);
    /** The fraction of a layer, at each edge, in which its level blends into the next. */
    public readonly margin = this._output("margin", Type.Float);
    /** 1 for each axis that wraps. */
    public readonly wrap = this._output("wrap", Type.Vector2);

    public constructor(name = "ClipmapInfo") {
        // In both stages, so that its values reach pixels exactly, not through varyings.
        super(name, Stage.VertexAndFragment);
    }

    public override getClassName(): string {
        return "ClipmapInfoBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const { stack } = this._useStack(code);
        stack.declare(stackState);
        stack.output(this.center, state.center);
        stack.output(this.ratio, `${state.virtualSize} / ${state.size}`);
        stack.output(this.depth, state.depth);
        stack.output(this.margin, state.margin);
        stack.output(this.wrap, stack.make(Type.Vector2, `sign(${state.period})`, 0));
    }
}

registerBlock("ClipmapInfoBlock", ClipmapInfoBlock);
