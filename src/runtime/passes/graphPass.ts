import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterialDefines, type NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { IDisplacementCode } from "../../shaders/displacement.js";
import { graphSource } from "./graphSource.js";
import { rewrite, type IHost } from "./inject.js";
import type { IPassCode } from "./passEffect.js";

/** What a graph's vertex stage must write while `inPass` is defined: its `position`, and if `needsNormal`, its `normal`. */
export const graphNames = {
    inPass: "CLIPMAP_IN_PASS",
    needsNormal: "CLIPMAP_NORMAL",
    position: "clipmapPosition",
    normal: "clipmapNormal",
};

const endOfGraph = "\n#define CLIPMAP_GRAPH_END\n";
/** What a pass does itself, or has no use for. */
const unwanted = /PREPASS|CLIPPLANE|CLIPMAP_(CLIPPED|MOTION|OVERLAYS)/;

/** Runs a node material's own code in a pass's shader, so that the pass sees all that its user has done to a vertex. */
export class GraphPass {
    private defines = new NodeMaterialDefines();

    public constructor(
        public readonly material: NodeMaterial,
        private readonly mesh: Mesh,
    ) {}

    public static IsIn(effect: Effect): boolean {
        return effect.defines.includes(graphNames.inPass);
    }

    public get isBuilt(): boolean {
        return this.material["_buildWasSuccessful"];
    }

    /**
     * The graph's shader goes before the pass's, with its `main` as a function.
     * @param plain the code that displaces the mesh with no graph, whose pixels serve unless the graph's differ
     */
    public code(stock: Effect, plain: IDisplacementCode): IPassCode {
        const { material, mesh } = this;
        const isWgsl = material.shaderLanguage === ShaderLanguage.WGSL;
        const needsPixels = material.attachedBlocks.some(mayChangeDepth);
        const added = {
            [graphNames.inPass]: true,
            [graphNames.needsNormal]: /NORMAL(_ATTRIBUTE)?$/m.test(stock.defines),
            CLIPMAP_COLORLESS: !needsPixels,
        };
        this.defines = new NodeMaterialDefines();
        const graph = graphSource(material, mesh, unwanted, added, this.defines);
        const { attributes, uniforms, samplers, vertex, defines: own } = graph;
        const fragment = needsPixels ? graph.fragment : "";

        // The two shaders give different meanings to the same defines, so the graph's get a prefix.
        const names = new Set(`${own}\n${stock.defines}`.match(/(?<=#define )\w+/g));
        const rename = (code: string): string =>
            code.replace(/\w+/g, (word) => (names.has(word) ? `GRAPH_${word}` : word));
        const global = (name: string, size: number): string =>
            isWgsl ? `var<private> ${name}: vec${size}f;\n` : `highp vec${size} ${name};\n`;
        const { position, normal } = graphNames;
        const asFunction = (host: IHost): string => {
            const isVertex = host.stage === "vertex";
            const input = isVertex ? "VertexInputs" : "FragmentInputs";
            const heading = isWgsl ? `fn clipmapGraph(input: ${input}) {` : "void clipmapGraph() {";
            const code = isVertex
                ? global(position, 3) + global(normal, 3) + vertex
                : fragment &&
                  global("clipmapColor", 4) + rewrite(host, fragment, "colour output", () => "clipmapColor");
            return code && rewrite(host, code, "main function", () => heading);
        };
        const stage = { declarations: "", statements: `clipmapGraph(${isWgsl ? "input" : ""});` };
        return {
            attributes,
            uniforms,
            samplers,
            defines: rename(own),
            vertex: { ...stage, position, normal },
            fragment: needsPixels ? stage : plain.fragment,
            beforeIncludes(host, source) {
                const guest = asFunction({ ...host, name: material.name });
                return (
                    guest + endOfGraph + source.replace(sharedIncludes, (found) => (guest.includes(found) ? "" : found))
                );
            },
            afterIncludes(source) {
                const [guest, host] = source.split(endOfGraph);
                return `${rename(guest)}\n${host.replace(attribute, (found, name) => (attributes.includes(name) ? "" : found))}`;
            },
        };
    }

    /** Says whether the graph can draw now. */
    public bind(subMesh: SubMesh): boolean {
        const { material, mesh } = this;
        const scene = mesh.getScene();
        const { blockingBlocks, animatedInputs } = material["_sharedData"];
        // As the material does when it is first asked in a frame, which is after the passes.
        if (material["_animationFrame"] !== scene.getFrameId()) {
            material["_animationFrame"] = scene.getFrameId();
            animatedInputs.forEach((input: InputBlock) => input.animate(scene));
        }
        for (let index = 0; index < blockingBlocks.length; index++) {
            if (!this.isBuilt || !blockingBlocks[index].isReady(mesh, material, this.defines)) {
                return false;
            }
        }
        scene.resetCachedMaterial();
        material.bindForSubMesh(mesh.getWorldMatrix(), mesh, subMesh);
        // Gives the pass back its depth and colour state.
        material.unbind();
        return true;
    }
}

/** Binds the library's blocks again, for another draw of the same mesh in a material's own pass. */
export function rebindGraph(material: NodeMaterial, effect: Effect, mesh: Mesh): void {
    const { forcedBindableBlocks: blocks } = material["_sharedData"];
    for (let index = 0; index < blocks.length; index++) {
        blocks[index].bind(effect, material, mesh);
    }
}

// What both shaders may declare, and only one can. One that these miss is an error of the compiler's.
const sharedIncludes = /#include<(helperFunctions|sceneUboDeclaration)>/g;
const attribute = /attribute (?:vec\d |float )?(\w+)[^;]*;/g;

/** Whether a block can discard a pixel, or give it another depth. */
function mayChangeDepth(block: NodeMaterialBlock): boolean {
    return /^(Discard|FragDepth|Custom)Block$/.test(block.getClassName()) || !!Reflect.get(block, "useAlphaTest");
}

const { View, Projection, ViewProjection, WorldView, WorldViewProjection } = NodeMaterialSystemValues;
const cameraMatrices: unknown[] = [View, Projection, ViewProjection, WorldView, WorldViewProjection];

/** The port whose value the graph puts through the camera's matrices: the vertex, with all that the user has done to it. */
export function findWorldPosition(material: NodeMaterial): NodeMaterialConnectionPoint | null {
    const output = material.attachedBlocks.find((block) => block.getClassName() === "VertexOutputBlock");
    let port = output?.inputs[0].connectedPoint ?? null;
    let isThroughCamera = false;
    while (
        port &&
        cameraMatrices.includes(port.ownerBlock.getInputByName("transform")?.connectInputBlock?.systemValue)
    ) {
        port = port.ownerBlock.inputs[0].connectedPoint;
        isThroughCamera = true;
    }
    const ours = material.attachedBlocks.findLast((block) => block.getOutputByName("worldPosition")?.hasEndpoints);
    return isThroughCamera ? port : (ours?.getOutputByName("worldPosition") ?? null);
}
