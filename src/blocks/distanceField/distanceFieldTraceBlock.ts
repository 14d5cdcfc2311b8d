import { parts } from "../../runtime/parts.js";
import type { BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { editable, Editor } from "../editable.js";
import { emitRay, withRayPorts } from "../rayPorts.js";
import { stepRange } from "../volumeBlock.js";
import { FieldBlock } from "./fieldBlock.js";

/** Finds the first surface along a ray, as the field's own `trace` does. A ray that starts on or in a shape hits at once. */
export class DistanceFieldTraceBlock extends withRayPorts(FieldBlock) {
    /** A ray that takes more steps misses. */
    public maxSteps = 256;

    public constructor(name = "DistanceFieldTrace") {
        super(name);
    }

    public override getClassName(): string {
        return "DistanceFieldTraceBlock";
    }

    /** @internal */
    protected _emit(block: BlockCode): void {
        const { code } = this._useVolume(block);
        const steps = this._steps(code, this.maxSteps);
        emitRay(
            code,
            this,
            (...ray) => code.call(parts.field.traceField, ...ray, steps),
            (q) => code.call(parts.field.fieldGradient, q),
        );
    }
}

editable(DistanceFieldTraceBlock, "maxSteps", "Max steps", Editor.Int, stepRange);
registerBlock("DistanceFieldTraceBlock", DistanceFieldTraceBlock);
