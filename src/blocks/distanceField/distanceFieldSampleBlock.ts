import { parts } from "../../runtime/parts.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { keepPoint } from "../volumeBlock.js";
import { FieldBlock } from "./fieldBlock.js";

/** How far a point is from the nearest surface in a global distance field, as the field's own `sample` says. */
export class DistanceFieldSampleBlock extends FieldBlock {
    public readonly worldPosition = this._vectorInput("worldPosition");

    /** Negative inside. Far from every surface, or outside every level, it is a lower bound. */
    public readonly distance = this._output("distance", Type.Float);
    /** The direction in which the distance grows, about 1 long near a surface. */
    public readonly gradient = this._output("gradient", Type.Vector3);
    /** The level that answers, or −1 outside them all. */
    public readonly level = this._output("level", Type.Float);

    public constructor(name = "DistanceFieldSample") {
        super(name);
    }

    public override getClassName(): string {
        return "DistanceFieldSampleBlock";
    }

    /** @internal */
    protected _emit(block: BlockCode): void {
        const { code } = this._useVolume(block);
        const q = keepPoint(code, this.worldPosition);
        const sample = code.keep("clipmapDistance", code.call(parts.field.fieldDistance, q), Type.Vector2);
        code.output(this.distance, `${sample}.x`);
        code.output(this.level, `${sample}.y`);
        if (this.gradient.hasEndpoints) {
            code.output(this.gradient, code.call(parts.field.fieldGradient, q));
        }
    }
}

registerBlock("DistanceFieldSampleBlock", DistanceFieldSampleBlock);
