import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import { passIndex, passOutput, passStateLength } from "../shaders/passes.js";
import { depthRenderersOf, depthStorage } from "./gpuTexture.js";
import type { HoleTexture } from "./holeTexture.js";

const planeNames = ["clipPlane", "clipPlane2", "clipPlane3", "clipPlane4", "clipPlane5", "clipPlane6"] as const;

const passesOfMesh = new WeakMap<AbstractMesh, Passes>();

/** The defines that fit a terrain's shader to the pass that is being drawn. */
export interface IPassDefines {
    CLIPMAP_OUTPUT: number;
    CLIPMAP_PACKED: boolean;
    CLIPMAP_CLIPPED: boolean;
    CLIPMAP_HOLES: boolean;
    CLIPMAP_GAPS: boolean;
}

/** The GPU picker keeps its target to itself, so it is known by its pass's name. */
export function isPickingPass(engine: AbstractEngine): boolean {
    return !!engine.getCurrentRenderPassName?.()?.startsWith("pickingTexture");
}

/** Tells a terrain's shader which of Babylon's passes it is drawing, and gives it what that pass needs. */
export class Passes {
    /** Set while a shadow generator asks for the terrain's shader. */
    public isCastingShadow = false;

    private hasGap = false;
    private meshes: Mesh[] = [];
    private readonly depthRenderers = new Map<number, DepthRenderer>();
    private readonly defines: IPassDefines = {
        CLIPMAP_OUTPUT: 0,
        CLIPMAP_PACKED: false,
        CLIPMAP_CLIPPED: false,
        CLIPMAP_HOLES: false,
        CLIPMAP_GAPS: false,
    };
    private readonly values = new Float32Array(4 * passStateLength);

    public constructor(
        private readonly mesh: Mesh,
        public readonly holes: HoleTexture,
    ) {
        this.share(mesh);
    }

    public static Of(mesh: AbstractMesh): Passes | undefined {
        return passesOfMesh.get(mesh);
    }

    /** Serves one more mesh whose own material must draw it in every pass, until it is disposed. */
    public share(mesh: Mesh): void {
        passesOfMesh.set(mesh, this);
        this.meshes.push(mesh);
        mesh.onDisposeObservable.addOnce(() => (this.meshes = this.meshes.filter((each) => each !== mesh)));
    }

    /** Serves a renderer until its depth map is disposed. */
    public addDepthRenderer(renderer: DepthRenderer): void {
        const map = renderer.getDepthMap();
        const { renderPassId } = map;
        if (this.depthRenderers.has(renderPassId) || !map.renderTarget) {
            return;
        }
        const forget = (): void => {
            observers.forEach((observer) => observer.remove(true));
            this.depthRenderers.delete(renderPassId);
            this.meshes.forEach((mesh) => mesh.setMaterialForRenderPass(renderPassId, undefined));
        };
        const observers = [map.onDisposeObservable.add(forget), this.mesh.onDisposeObservable.add(forget)];
        this.depthRenderers.set(renderPassId, renderer);
        this.useCurrentMaterial(renderer);
    }

    /** Called before each frame: finds the scene's depth renderers, and follows a change of material or of its defines. */
    public update(hasGap: boolean): void {
        const { mesh, holes } = this;
        const hadHoles = holes.hasHoles;
        holes.update();
        if (holes.hasHoles !== hadHoles || hasGap !== this.hasGap) {
            this.hasGap = hasGap;
            mesh.material?.markAsDirty(Constants.MATERIAL_MiscDirtyFlag);
            if (mesh.material?.isFrozen) {
                mesh.resetDrawCache();
            }
        }
        const found = depthRenderersOf(this.mesh.getScene());
        for (const camera in found) {
            this.addDepthRenderer(found[camera]);
        }
        if (this.depthRenderers.size > 0) {
            this.depthRenderers.forEach(this.useCurrentMaterial, this);
        }
    }

    /**
     * Whether the pass last described has one target, whatever the scene's pre-pass says. A readiness check asks for
     * every pass's shader with the pre-pass on.
     */
    public get hasOneTarget(): boolean {
        return this.isCastingShadow || this.defines.CLIPMAP_OUTPUT !== passOutput.color;
    }

    /** The result is reused by the next call. */
    public describe(material: Material): Readonly<IPassDefines> {
        const { defines } = this;
        const scene = this.mesh.getScene();
        const engine = scene.getEngine();
        const renderer = this.depthRenderers.get(engine.currentRenderPassId);
        const isPicking = isPickingPass(engine);
        defines.CLIPMAP_OUTPUT = passOutput[renderer ? depthStorage(renderer) : isPicking ? "pickingId" : "color"];
        defines.CLIPMAP_PACKED = !!renderer?.isPacked;
        defines.CLIPMAP_HOLES = this.holes.hasHoles;
        defines.CLIPMAP_GAPS = this.hasGap && !this.hasOneTarget;
        defines.CLIPMAP_CLIPPED = false;
        for (let index = 0; index < planeNames.length; index++) {
            defines.CLIPMAP_CLIPPED ||= !!(material[planeNames[index]] ?? scene[planeNames[index]]);
        }
        return defines;
    }

    /** Shaders see positions less the floating origin, so planes and the view are moved to match. */
    public bind(effect: Effect, material: Material, name: string): void {
        const { values } = this;
        const scene = this.mesh.getScene();
        const { x, y, z } = scene.floatingOriginOffset;
        for (let index = 0; index < planeNames.length; index++) {
            const plane = material[planeNames[index]] ?? scene[planeNames[index]];
            const at = 4 * (passIndex.clipPlanes + index);
            values.fill(0, at, at + 4);
            if (plane) {
                plane.normal.toArray(values, at);
                values[at + 3] = plane.d + plane.normal.x * x + plane.normal.y * y + plane.normal.z * z;
            }
        }
        const view = scene.getViewMatrix().m;
        for (let axis = 0; axis < 3; axis++) {
            const at = 4 * (passIndex.view + axis);
            for (let column = 0; column < 4; column++) {
                values[at + column] = view[4 * column + axis];
            }
            values[at + 3] = view[12 + axis] + view[axis] * x + view[4 + axis] * y + view[8 + axis] * z;
        }
        this.holes.bind(effect, values);
        effect.setFloatArray4(name, values);
    }

    private useCurrentMaterial(renderer: DepthRenderer): void {
        const { renderPassId } = renderer.getDepthMap();
        for (const mesh of this.meshes) {
            if (mesh.material && mesh.getMaterialForRenderPass(renderPassId) !== mesh.material) {
                mesh.setMaterialForRenderPass(renderPassId, mesh.material);
            }
        }
    }
}
