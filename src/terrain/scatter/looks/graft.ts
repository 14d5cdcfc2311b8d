import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { IDisplacement } from "../../../runtime/passes/displacement.js";
import { findWorldPosition, graphNames } from "../../../runtime/passes/graphPass.js";
import { rewrite } from "../../../runtime/passes/inject.js";
import { mendTextureMatrices } from "../../../runtime/passes/language.js";
import { keepCoverOf } from "./cover.js";
import { atEnd, constant, either } from "./shaderText.js";

/** In a grafted graph's vertex stage, at its end: the vertex in the world. */
export const graphPosition = "clipmapGraphPosition";

/**
 * Puts a mesh's displacement into a graph's code, as its shader for that mesh is made. `ScatterInstanceBlock` then reads
 * `clipmapMatrix`, and the random value and the fade in `clipmapTraits`.
 */
export function graftOn(material: NodeMaterial, displacement: IDisplacement): void {
    const isWgsl = material.shaderLanguage === ShaderLanguage.WGSL;
    const { uniforms, samplers, vertex, fragment, finish } = displacement.code(isWgsl, true);
    const [inVertex, inFragment] = [material["_vertexCompilationState"], material["_fragmentCompilationState"]];
    const graft = (stage: string, source: string, declarations: string, statements: string, ending = ""): string => {
        const host = { name: material.name, stage, scene: material.getScene(), isWgsl, isLit: true };
        source = atEnd(
            rewrite(host, source, "main function", (found) => `${declarations}\n${found}\n${statements}\n`),
            ending,
        );
        return finish?.(source, host) ?? source;
    };
    const built: string = mendTextureMatrices(inVertex.compilationString);
    const attribute = (name: string): string =>
        new RegExp(`attribute (vec3 )?${name}\\b`).test(built)
            ? ""
            : `attribute ${isWgsl ? `${name}: vec3f` : `vec3 ${name}`};\n`;
    const own = (name: string, w: string): string =>
        `(clipmapMatrix * vec4(${isWgsl ? "vertexInputs." : ""}${name}, ${w})).xyz`;
    const port = findWorldPosition(material);

    inVertex.compilationString = graft(
        "vertex",
        built,
        attribute("position") + attribute("normal") + vertex.declarations,
        (isWgsl ? "var positionUpdated = vertexInputs.position;\n" : "vec3 positionUpdated = position;\n") +
            (vertex.statements ?? "") +
            constant(isWgsl, "mat4", "clipmapMatrix", vertex.matrix ?? identity(isWgsl)) +
            constant(isWgsl, "vec2", "clipmapTraits", vertex.traits ?? "vec2(0.5, 1.0)"),
        constant(isWgsl, "vec3", graphPosition, port ? `${port.associatedVariableName}.xyz` : own("position", "1.0")) +
            either(`defined(${graphNames.inPass})`, `${graphNames.position} = ${graphPosition};`) +
            either(`defined(${graphNames.needsNormal})`, `${graphNames.normal} = normalize(${own("normal", "0.0")});`),
    );
    const cutOuts = material.attachedBlocks.filter(isCutOut).map((block) => Reflect.get(block, "samplerName"));
    const pixels: string = inFragment.compilationString;
    inFragment.compilationString = graft(
        "fragment",
        cutOuts.length > 0 ? keepCoverOf(pixels, isWgsl, cutOuts) : pixels,
        fragment?.declarations ?? "",
        fragment?.statements ?? "",
    );
    const add = (list: string[], names: readonly string[]): void =>
        void list.push(...names.filter((name) => !list.includes(name)));
    add(inVertex.attributes, ["position", "normal"]);
    add(inVertex.uniforms, uniforms);
    add(inVertex.samplers, samplers);
}

const identity = (isWgsl: boolean): string =>
    isWgsl ? "mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)" : "mat4(1.0)";

const testsAlpha = ({ ownerBlock }: NodeMaterialConnectionPoint): boolean =>
    ownerBlock.getClassName() === "DiscardBlock" || !!Reflect.get(ownerBlock, "useAlphaTest");

const isCutOut = (block: NodeMaterialBlock): boolean =>
    block.getClassName() === "TextureBlock" && block.getOutputByName("a")!.endpoints.some(testsAlpha);
