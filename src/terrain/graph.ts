import { GradientBlockColorStep } from "@babylonjs/core/Materials/Node/Blocks/gradientBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { PaletteBlock } from "../blocks/paletteBlock.js";

/** Connects outputs to the inputs of a block that have those names, and returns the block. */
export function wire<T extends NodeMaterialBlock>(block: T, inputs: Record<string, NodeMaterialConnectionPoint>): T {
    for (const [name, output] of Object.entries(inputs)) {
        output.connectTo(block.getInputByName(name)!);
    }
    return block;
}

/** A value that users can change, by its name in code or in the Inspector. */
export function setting(name: string, value: number | Color3): NodeMaterialConnectionPoint {
    const block = new InputBlock(name);
    block.value = value;
    block.visibleInInspector = true;
    return block.output;
}

/** A value that is written into the shader, where it costs a pixel less than a setting. */
export function constant(name: string, value: number): NodeMaterialConnectionPoint {
    return Object.assign(new InputBlock(name), { value, isConstant: true }).output;
}

export function systemValue(name: string, value: NodeMaterialSystemValues): NodeMaterialConnectionPoint {
    return new InputBlock(name).setAsSystemValue(value).output;
}

/** Blends between hex colours, each keyed by the value at which it is pure. */
export function gradient(
    name: string,
    colors: Record<number, string>,
    value: NodeMaterialConnectionPoint,
): NodeMaterialConnectionPoint {
    const block = wire(new PaletteBlock(name), { gradient: value });
    block.colorSteps = Object.entries(colors)
        .map(([step, color]) => new GradientBlockColorStep(Number(step), Color3.FromHexString(color)))
        .sort((a, b) => a.step - b.step);
    return block.output;
}
