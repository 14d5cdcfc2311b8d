import { GradientBlockColorStep } from "@babylonjs/core/Materials/Node/Blocks/gradientBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { PaletteBlock } from "../blocks/paletteBlock.js";

/** An empty material in the engine's own language. GLSL on WebGPU would make Babylon download a compiler. */
export function createNodeMaterial(name: string, scene: Scene): NodeMaterial {
    const shaderLanguage = scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
    return new NodeMaterial(name, scene, { shaderLanguage });
}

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
export function constant(name: string, value: number | Vector3 | Vector4): NodeMaterialConnectionPoint {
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
