import { vertexMorph } from "../shaders/generated/arithmetic.js";
import { Type, type BlockCode } from "./blockCode.js";
import { ClipmapBlock, registerBlock } from "./clipmapBlock.js";

/** Slides the odd vertices of a grid onto their even neighbours, which turns it into the next coarser grid. */
export class ClipmapVertexMorphBlock extends ClipmapBlock {
    public readonly position = this._input("position", [Type.Vector2]);
    /** The distance between vertices: a float, or one for each axis. For the ring block's cells it is 1. */
    public readonly spacing = this._input("spacing", [Type.Vector2, Type.Float]);
    public readonly factor = this._input("factor", [Type.Float]);

    public readonly morphed = this._output("morphed", Type.Vector2);

    public constructor(name = "ClipmapVertexMorph") {
        super(name);
    }

    public override getClassName(): string {
        return "ClipmapVertexMorphBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const spacing = code.make(Type.Vector2, this.spacing);
        code.output(this.morphed, code.call(vertexMorph, this.position, spacing, this.factor));
    }
}

registerBlock("ClipmapVertexMorphBlock", ClipmapVertexMorphBlock);
