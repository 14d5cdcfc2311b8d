import { defaultBlendEnd, defaultBlendStart } from "../core/arithmetic.js";
import { morphFactor } from "../shaders/generated/arithmetic.js";
import { Type, type BlockCode } from "./blockCode.js";
import { ClipmapBlock, registerBlock } from "./clipmapBlock.js";
import { editable, Editor } from "./editable.js";

const fraction = { min: 0, max: 1 };

/** How far a vertex has turned into the next coarser ring's: 0 near the centre, 1 at the border. */
export class ClipmapMorphFactorBlock extends ClipmapBlock {
    public readonly position = this._input("position", [Type.Vector2]);
    public readonly center = this._input("center", [Type.Vector2]);
    public readonly radius = this._input("radius", [Type.Float]);

    public readonly factor = this._output("factor", Type.Float);

    /** The fraction of the radius at which the factor leaves 0. */
    public blendStart = defaultBlendStart;

    /** The fraction of the radius at which the factor reaches 1. */
    public blendEnd = defaultBlendEnd;

    public constructor(name = "ClipmapMorphFactor") {
        super(name);
    }

    public override getClassName(): string {
        return "ClipmapMorphFactorBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const { blendStart, blendEnd } = this;
        if (!(Number.isFinite(blendStart) && Number.isFinite(blendEnd) && blendStart <= blendEnd)) {
            code.fail(`Block "${this.name}" needs blendStart <= blendEnd, but they are ${blendStart} and ${blendEnd}.`);
            return;
        }
        code.output(this.factor, code.call(morphFactor, this.position, this.center, this.radius, blendStart, blendEnd));
    }
}

editable(ClipmapMorphFactorBlock, "blendStart", "Blend start", Editor.Float, fraction);
editable(ClipmapMorphFactorBlock, "blendEnd", "Blend end", Editor.Float, fraction);
registerBlock("ClipmapMorphFactorBlock", ClipmapMorphFactorBlock);
