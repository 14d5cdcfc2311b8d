import { parts } from "../../runtime/parts.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { editable, Editor } from "../editable.js";
import { noLimit } from "../rayPorts.js";
import { orElse, stepRange, xyz } from "../volumeBlock.js";
import { FieldShadingBlock } from "./fieldBlock.js";

/** A soft shadow of all that is in a global distance field: sharp at contact, and wider further away. */
export class DistanceFieldShadowBlock extends FieldShadingBlock {
    /** The way that the light travels, as a `LightInformationBlock` gives it. */
    public readonly lightDirection = this._vectorInput("lightDirection");
    /** The light's radius over its distance. The default is 0.08. */
    public readonly softness = this._input("softness", [Type.Float], true);
    /** How far away the light is. Without it, anything in the field can cast. */
    public readonly maxDistance = this._input("maxDistance", [Type.Float], true);

    /** 1 in full light, 0 in full shadow. It fades to 1 at the coarsest level's edge. */
    public readonly shadow = this._output("shadow", Type.Float);

    /** What lies beyond this many steps casts no shadow. */
    public maxSteps = 96;

    public constructor(name = "DistanceFieldShadow") {
        super(name);
    }

    public override getClassName(): string {
        return "DistanceFieldShadowBlock";
    }

    /** @internal */
    protected _emit(block: BlockCode): void {
        const { code } = this._useVolume(block);
        const light = [xyz(this.lightDirection), orElse(this.softness, 0.08), orElse(this.maxDistance, noLimit)];
        code.output(
            this.shadow,
            code.call(parts.field.fieldShadow, ...this._surface(code), ...light, this._steps(code, this.maxSteps)),
        );
    }
}

editable(DistanceFieldShadowBlock, "maxSteps", "Max steps", Editor.Int, stepRange);
registerBlock("DistanceFieldShadowBlock", DistanceFieldShadowBlock);
