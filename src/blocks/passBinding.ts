import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Rings } from "../runtime/rings.js";
import { heightNormal } from "../shaders/generated/normals.js";
import { isHole } from "../shaders/holes.js";
import { fromWorld } from "../shaders/generated/mapping.js";
import { isClipped, passColor, stepInClipSpace, toView, writePassColor, writePrePass } from "../shaders/passes.js";
import { ringPixelLevel } from "../shaders/generated/rings.js";
import { morphedVertex } from "../shaders/generated/terrain.js";
import { Type, type BlockCode } from "./blockCode.js";
import type { IBinding } from "./boundBlock.js";

const { View, Projection, ViewProjection, WorldView, WorldViewProjection } = NodeMaterialSystemValues;
const cameraMatrices: unknown[] = [View, Projection, ViewProjection, WorldView, WorldViewProjection];

/** The ground's world position (xyz). The terrain block has the use of w, as WebGPU leaves PBR no varying to spare. */
export const groundVarying = (code: BlockCode): string => code.varying("v_clipmapWorldPos", Type.Vector4);

/** Makes any graph that draws a terrain fit for depth, picking, the pre-pass, clip planes and shadows. */
export class PassBinding implements IBinding {
    public readonly prefix = "clipmapPass";

    /** @param heightsIn gives the writer for the terrain's heights in a stage */
    public constructor(rings: BlockCode, heightsIn: (stage: BlockCode) => BlockCode) {
        const { nodeMaterial } = rings.state.sharedData;
        const has = (className: string): boolean =>
            nodeMaterial.attachedBlocks.some((block) => block.getClassName() === className);
        const vertex = rings.withPrefix(this.prefix);
        vertex.declareUniform("depthValues", Type.Vector2);
        vertex.declareUniform("meshID", Type.Float);
        if (vertex.isWgsl) {
            // Babylon's WGSL for cascaded shadows reads this uniform, which a node material does not declare.
            vertex.declareUniform("view", Type.Matrix);
        }
        const port = findWorldPosition(nodeMaterial);
        const position = port
            ? vertex.make(Type.Vector4, `${vertex.nameEarly(port)}.xyz`, 1)
            : vertex.make(Type.Vector4, 0);
        const { isWgsl } = vertex;
        const normal = heightsIn(vertex).call(heightNormal, `${rings.call(morphedVertex)}.xy`, 0, 0);
        // The shadow wrapper puts its normal bias at the marker.
        vertex.atEnd(`${isWgsl ? "var" : "vec4"} clipmapWorldPos = ${position};
${groundVarying(vertex)} = clipmapWorldPos;
#if SM_NORMALBIAS == 1
${isWgsl ? "let" : "vec3"} clipmapVertexNormal = ${normal}.xyz;
#define SHADOWDEPTH_NORMALBIAS
${vertex.clipPosition} += ${vertex.call(stepInClipSpace, `clipmapWorldPos.xyz - ${position}.xyz`)};
#endif
`);

        const fragment = vertex.inFragment();
        if (!nodeMaterial.attachedBlocks.some(mayChangeDepth)) {
            // Shadows, depth and picking need no colour, and drivers do not drop the loops that would have made it.
            fragment.add("#ifndef CLIPMAP_COLORLESS\n");
            fragment.atEnd("#endif\n");
        }
        const point = fragment.make(Type.Vector4, `${groundVarying(fragment)}.xyz`, 1);
        fragment.atEnd(`#ifdef CLIPMAP_CLIPPED\nif (${fragment.call(isClipped, point)}) { discard; }\n#endif\n`);
        fragment.atEnd(`#ifdef CLIPMAP_HOLES\nif (${fragment.call(isHole, `${point}.xyz`)}) { discard; }\n#endif\n`);
        fragment.atEnd(writePassColor(isWgsl, fragment.call(passColor, point)));
        if (!has("PrePassOutputBlock")) {
            const heights = heightsIn(fragment);
            const up = heights.call(
                heightNormal,
                heights.call(fromWorld, `${point}.xyz`),
                rings.inFragment().call(ringPixelLevel),
                0,
            );
            const depth = (value: string): string => fragment.make(Type.Vector4, value, 0, 0, 1);
            const values = {
                POSITION: point,
                DEPTH: depth(`${fragment.call(toView, point)}.z`),
                SCREENSPACE_DEPTH: depth(isWgsl ? "fragmentInputs.position.z" : "gl_FragCoord.z"),
                NORMAL: fragment.make(Type.Vector4, fragment.call(toView, up), 1),
                WORLD_NORMAL: fragment.make(Type.Vector4, `0.5 * ${up}.xyz + 0.5`, 1),
            };
            fragment.atEnd(writePrePass(isWgsl, values));
        }
    }

    public check(): boolean {
        return true;
    }

    public prepareDefines(defines: NodeMaterialDefines, mesh: AbstractMesh | undefined, material: NodeMaterial): void {
        const pass = Rings.Of(mesh)?.passes.describe(material);
        if (Rings.Of(mesh)?.passes.hasOneTarget) {
            defines.setValue("PREPASS", false, true);
        }
        defines.setValue("CLIPMAP_COLORLESS", !!Rings.Of(mesh)?.passes.hasOneTarget, true);
        defines.setValue("CLIPMAP_OUTPUT", pass?.CLIPMAP_OUTPUT ?? 0, true);
        defines.setValue("CLIPMAP_PACKED", !!pass?.CLIPMAP_PACKED, true);
        defines.setValue("CLIPMAP_CLIPPED", !!pass?.CLIPMAP_CLIPPED, true);
        defines.setValue("CLIPMAP_HOLES", !!pass?.CLIPMAP_HOLES, true);
        defines.setValue("CLIPMAP_GAPS", !!pass?.CLIPMAP_GAPS, true);
    }

    public bind(effect: Effect, mesh: AbstractMesh | undefined, material: NodeMaterial): void {
        Rings.Of(mesh)?.passes.bind(effect, material, "clipmapPassState");
        effect.setFloatArray4("clipmapPassCamera", material.getScene().getTransformMatrix().asArray());
        effect.setMatrix("view", material.getScene().getViewMatrix());
    }
}

/** Whether a block can discard a pixel, or give it another depth. */
function mayChangeDepth(block: NodeMaterialBlock): boolean {
    return (
        /^(Discard|FragDepth|Custom|ClipPlanes)Block$/.test(block.getClassName()) ||
        !!Reflect.get(block, "useAlphaTest")
    );
}

/** The port whose value the graph puts through the camera's matrices: the ground, with all that the user has done to it. */
function findWorldPosition(material: NodeMaterial): NodeMaterialConnectionPoint | null {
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
