import { editableInPropertyPage, PropertyTypeForEdition } from "@babylonjs/core/Decorators/nodeDecorator.js";
import { fieldGradient, traceField } from "../../shaders/distanceField/read.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { emitRay } from "../rayPorts.js";
import { stepRange } from "../volumeBlock.js";
import { FieldBlock } from "./fieldBlock.js";

/** Finds the first surface along a ray, as the field's own `trace` does. A ray that starts on or in a shape hits at once. */
export class DistanceFieldTraceBlock extends FieldBlock {
    /** In world space. */
    public readonly origin = this._vectorInput("origin");
    /** Of any length. */
    public readonly direction = this._vectorInput("direction");
    /** Without it, the ray ends at the coarsest level's edge. */
    public readonly maxDistance = this._input("maxDistance", [Type.Float], true);
    /** Needed for `depth`. */
    public readonly viewProjection = this._input("viewProjection", [Type.Matrix], true);

    /** 1 if the ray met a surface, else 0. */
    public readonly hit = this._output("hit", Type.Float);
    /** How far the ray went. */
    public readonly distance = this._output("distance", Type.Float);
    /** Where it ended, in world space. */
    public readonly position = this._output("position", Type.Vector4);
    public readonly normal = this._output("normal", Type.Vector4);
    /** For a `FragDepthBlock`. A miss is as far as can be. */
    public readonly depth = this._output("depth", Type.Float);

    /** A ray that takes more steps misses. */
    @editableInPropertyPage("Max steps", PropertyTypeForEdition.Int, "PROPERTIES", stepRange)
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
            (...ray) => code.call(traceField, ...ray, steps),
            (q) => code.call(fieldGradient, q),
        );
    }
}

registerBlock("DistanceFieldTraceBlock", DistanceFieldTraceBlock);
