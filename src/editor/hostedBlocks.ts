// The hosted editor cannot load classes, but it imports GLSL functions as "custom blocks". The build writes these.
import { GetEditableProperties } from "@babylonjs/core/Decorators/nodeDecorator.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Stage, Type } from "../blocks/blockCode.js";
import type { ClipmapBlock } from "../blocks/clipmapBlock.js";
import { ClipmapContourBlock } from "../blocks/clipmapContourBlock.js";
import { ClipmapLevelBlock } from "../blocks/clipmapLevelBlock.js";
import { ClipmapMorphFactorBlock } from "../blocks/clipmapMorphFactorBlock.js";
import { ClipmapStackUVBlock } from "../blocks/clipmapStackUVBlock.js";
import { ClipmapVertexMorphBlock } from "../blocks/clipmapVertexMorphBlock.js";
import { level, morphFactor, stackUV, unwrapUV, vertexMorph } from "../shaders/generated/arithmetic.js";
import { contour } from "../shaders/generated/contour.js";
import { wideIntegers, type IShaderFunction } from "../shaders/shaderFunction.js";
import { tooltipOf } from "./tooltips.js";

/** For each output, in the order of computing them: its function, and that function's arguments. */
type Calls = Record<string, [IShaderFunction, string]>;

/** The contents of each importable file, by the block's name. */
export function createHostedBlocks(): Record<string, object> {
    const files = [
        describe(new ClipmapLevelBlock(), {
            unwrappedUV: [unwrapUV, "uv, center, wrap"],
            level: [level, "unwrappedUV, center, vec2(ratio), margin"],
        }),
        describe(new ClipmapStackUVBlock(), { stackUV: [stackUV, "uv, level, vec2(ratio)"] }),
        describe(new ClipmapMorphFactorBlock(), {
            factor: [morphFactor, "position, center, radius, blendStart, blendEnd"],
        }),
        describe(new ClipmapVertexMorphBlock(), { morphed: [vertexMorph, "position, vec2(spacing), factor"] }),
        describe(new ClipmapContourBlock(), {
            indexCoverage: [contour, "value, interval * round(indexEvery), indexWidth, 0.0"],
            coverage: [contour, "value, interval, width, indexCoverage"],
        }),
    ];
    return Object.fromEntries(files.map((file) => [file.name, file]));
}

function describe(block: ClipmapBlock, calls: Calls): { name: string; [member: string]: unknown } {
    // A custom block has no properties, so they become inputs.
    const properties = GetEditableProperties(block).map(({ propertyName }) => ({ name: propertyName, type: "Float" }));
    const inParameters = [...block.inputs.map(parameter), ...properties];
    const outParameters = block.outputs.map(parameter);
    // Each type that an input takes has its own copy of all the code, under names that the real blocks do not use.
    const variant = inParameters.map(({ name, type }) => (type === "AutoDetect" ? `_{TYPE_${name}}` : "")).join("");
    const functionName = `hosted${block.name}${variant}`;
    const signature = [
        ...inParameters.map(({ name, type }) => `${type === "Float" ? "float" : `{TYPE_${name}}`} ${name}`),
        ...outParameters.map(({ name }) => `out {TYPE_${name}} ${name}`),
    ];
    const steps = Object.entries(calls).map(([output, [{ name, glsl }, operands]]) => ({
        declaration: glsl.trim().replace(name, `${functionName}_${output}`).split("\n"),
        call: `    ${output} = ${functionName}_${output}(${operands});`,
    }));
    const code = [
        wideIntegers.glsl,
        ...steps.flatMap((step) => step.declaration),
        `void ${functionName}(${signature.join(", ")}) {`,
        ...steps.map((step) => step.call),
        "}",
    ];
    const comments = tooltipOf(block);
    return { name: block.name, comments, target: Stage[block.target], inParameters, outParameters, functionName, code };
}

function parameter(port: NodeMaterialConnectionPoint): { name: string; type: string } {
    return { name: port.name, type: port.acceptedConnectionPointTypes.length > 0 ? "AutoDetect" : Type[port.type] };
}
