import { GradientBlock } from "@babylonjs/core/Materials/Node/Blocks/gradientBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { BlockCode, Type } from "./blockCode.js";

/** Steps that are closer than this share of the whole would leave float32 too few digits for their colours. */
const narrowest = 1e-3;

/**
 * Babylon's gradient block, and edited and saved as one, in half the instructions. A line that bends at each step is the
 * mean of its ends plus, for each step, half its bend times the distance from it.
 */
export class PaletteBlock extends GradientBlock {
    protected override _buildBlock(state: NodeMaterialBuildState): this | undefined {
        const steps = this.colorSteps;
        const widths = steps.slice(1).map(({ step }, index) => step - steps[index].step);
        const whole = widths.reduce((sum, width) => sum + Math.abs(width), 0);
        if (
            steps.length < 2 ||
            this.gradient.connectedPoint?.type !== Type.Float ||
            !(Math.min(...widths) > narrowest * whole)
        ) {
            return super._buildBlock(state);
        }
        const code = new BlockCode(state, this);
        const [first, last] = [steps[0], steps[steps.length - 1]];
        const vector = (color: Color3): string => code.make(Type.Vector3, ...color.scale(0.5).asArray());
        const ends = [this.gradient, first.step, last.step].map((operand) => code.expression(operand));
        const at = code.keep("clipmapShade", `clamp(${ends.join(", ")})`, Type.Float);
        const rates = widths.map((width, index) =>
            steps[index + 1].color.subtract(steps[index].color).scale(1 / width),
        );
        const bends = steps.map(({ step }, index) => {
            const bend = (rates[index] ?? Color3.Black()).subtract(rates[index - 1] ?? Color3.Black());
            return `${vector(bend)} * abs(${at} + (${code.expression(-step)}))`;
        });
        code.output(this.output, [vector(first.color.add(last.color)), ...bends].join(" + "));
        return this;
    }
}
