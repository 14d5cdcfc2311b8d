import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { ICacheDraw } from "../runtime/cache/cachePlan.js";
import { findWorldPosition, graphNames } from "../runtime/passes/graphPass.js";
import { bindView, isClipping, ViewHistory } from "../runtime/passes/viewState.js";
import { RingMesh } from "../runtime/ringMesh.js";
import { heightNormal } from "../shaders/generated/normals.js";
import { isHole } from "../shaders/generated/holes.js";
import { holeNames } from "../shaders/holes.js";
import { fromWorld } from "../shaders/generated/mapping.js";
import { isClipped, toView, velocity } from "../shaders/generated/passes.js";
import { overlayNames } from "../shaders/overlays.js";
import { passNames, writePrePass } from "../shaders/passes.js";
import { ringPixelLevel } from "../shaders/generated/rings.js";
import { morphedVertex } from "../shaders/generated/terrain.js";
import { Type, type BlockCode, type Operand } from "./blockCode.js";
import type { IBinding } from "./boundBlock.js";
import { emitOverlays } from "./overlayCode.js";

/** The ground's world position (xyz). The terrain block has the use of w, as WebGPU leaves PBR no varying to spare. */
export const groundVarying = (code: BlockCode): string => code.varying("v_clipmapWorldPos", Type.Vector4);

/** Ends any graph that draws a terrain with what the pass adapter asks of it, and with overlays, holes, clip planes and the pre-pass. */
export class PassBinding implements IBinding {
    public readonly prefix = passNames.prefix;

    private readonly history = new ViewHistory();
    private writesVelocity = false;

    /** @param heightsIn gives the writer for the terrain's heights in a stage */
    public constructor(rings: BlockCode, heightsIn: (stage: BlockCode) => BlockCode) {
        const { nodeMaterial } = rings.state.sharedData;
        const when = (define: string, statement: string): string => `#ifdef ${define}\n${statement}\n#endif\n`;
        const vertex = rings.withPrefix(this.prefix);
        if (vertex.isWgsl) {
            // Babylon's WGSL for cascaded shadows reads this uniform, which a node material does not declare.
            vertex.declareUniform("view", Type.Matrix);
        }
        const port = findWorldPosition(nodeMaterial);
        const position = port ? `${vertex.nameEarly(port)}.xyz` : vertex.make(Type.Vector3, 0);
        const normal = heightsIn(vertex).call(heightNormal, `${rings.call(morphedVertex)}.xy`, 0, 0);
        vertex.atEnd(`${groundVarying(vertex)} = ${vertex.make(Type.Vector4, position, 1)};\n`);
        vertex.atEnd(when(graphNames.inPass, `${graphNames.position} = ${position};`));
        vertex.atEnd(when(graphNames.needsNormal, `${graphNames.normal} = ${normal}.xyz;`));

        const fragment = vertex.inFragment();
        const vector = (...parts: Operand[]): string => fragment.make(Type.Vector4, ...parts);
        const point = vector(`${groundVarying(fragment)}.xyz`, 1);
        const inHole = fragment.withPrefix(holeNames.prefix).call(isHole, `${point}.xyz`);
        fragment.atEnd(when("CLIPMAP_CLIPPED", `if (${fragment.call(isClipped, point)}) { discard; }`));
        fragment.atEnd(when("CLIPMAP_HOLES", `if (${inHole}) { discard; }`));
        emitOverlays(fragment, `${point}.xyz`);
        if (!nodeMaterial.attachedBlocks.some((block) => block.getClassName() === "PrePassOutputBlock")) {
            const heights = heightsIn(fragment);
            const level = rings.inFragment().call(ringPixelLevel);
            const up = heights.call(heightNormal, heights.call(fromWorld, `${point}.xyz`), level, 0);
            const [inView, moved] = [fragment.call(toView, point), fragment.call(velocity, point)];
            const values = {
                POSITION: point,
                DEPTH: vector(`${inView}.z`, 0, 0, 1),
                NORMALIZED_VIEW_DEPTH: vector(`${inView}.w`, 0, 0, 1),
                SCREENSPACE_DEPTH: vector(fragment.isWgsl ? "fragmentInputs.position.z" : "gl_FragCoord.z", 0, 0, 1),
                NORMAL: vector(`${fragment.call(toView, up)}.xyz`, 1),
                WORLD_NORMAL: vector(`0.5 * ${up}.xyz + 0.5`, 1),
                VELOCITY: vector(`${moved}.xy`, 0, 1),
                VELOCITY_LINEAR: vector(`${moved}.zw`, 0, 1),
            };
            fragment.atEnd(writePrePass(fragment.isWgsl, values));
        }
    }

    public check(): boolean {
        return true;
    }

    public prepareDefines(defines: NodeMaterialDefines, mesh: AbstractMesh | undefined, material: NodeMaterial): void {
        const displacement = RingMesh.Of(mesh)?.displacement;
        const hasVelocity = defines.PREPASS && !!(defines.PREPASS_VELOCITY || defines.PREPASS_VELOCITY_LINEAR);
        this.writesVelocity ||= hasVelocity;
        defines.setValue("CLIPMAP_MOTION", hasVelocity, true);
        defines.setValue("CLIPMAP_CLIPPED", isClipping(material), true);
        defines.setValue("CLIPMAP_HOLES", !!displacement?.holes.hasHoles, true);
        defines.setValue(overlayNames.define, !!displacement?.hasOverlays, true);
        defines.setValue("CLIPMAP_GAPS", !!displacement?.hasGap, true);
    }

    public bind(effect: Effect, mesh: AbstractMesh | undefined, material: NodeMaterial, draw?: ICacheDraw): void {
        if (draw) {
            return;
        }
        RingMesh.Of(mesh)?.displacement.bindPixels(effect);
        bindView(effect, material);
        effect.setMatrix("view", material.getScene().getViewMatrix());
        if (this.writesVelocity) {
            this.history.bind(effect, material.getScene());
        }
    }
}
