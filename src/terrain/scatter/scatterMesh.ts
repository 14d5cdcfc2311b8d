import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { matrixLength, slotCount } from "../../core/scatter/cell.js";
import { createShadowWrapper } from "../shadowCaster.js";
import type { CellBuffers } from "./cellBuffers.js";
import type { IPart } from "./parts.js";
import type { ScatterView } from "./scatterView.js";

/**
 * Draws one part of the user's mesh. Babylon would draw one buffer of thin instances whole. This binds the material once,
 * and then draws from the buffer of each cell that the pass can see.
 */
export class ScatterMesh extends Mesh {
    /** Instances that the last pass drew. */
    public drawn = 0;

    /**
     * The material as shadow generators see it. On the user's own, the wrapper would make Babylon compile a shadow shader
     * for every other mesh that shares it.
     */
    private readonly shadowMaterial: Material;
    /** The shader that was last given the scatter's state. Any other knows nothing of the ground, and draws nothing. */
    private boundEffect: Effect | null = null;
    /** On WebGL2, for each slot, a vertex array for each shader. */
    private vertexArrays = noVertexArrays();

    public constructor(
        name: string,
        scene: Scene,
        private readonly part: IPart,
        private readonly view: ScatterView,
        private readonly buffers: CellBuffers,
    ) {
        super(name, scene);
        part.vertexData.applyToMesh(this);
        this.material = part.material;
        const { sideOrientation, hasVertexAlpha, useVertexColors, applyFog, renderingGroupId, layerMask } = part.mesh;
        Object.assign(this, { hasVertexAlpha, useVertexColors, applyFog, renderingGroupId, layerMask });
        this.sideOrientation = sideOrientation;
        this.alwaysSelectAsActiveMesh = this.doNotSyncBoundingInfo = this.doNotSerialize = this.receiveShadows = true;
        this.isPickable = false;
        // Each cell's buffer takes the place of this one.
        this.thinInstanceSetBuffer("matrix", new Float32Array(matrixLength));
        const wrapper = createShadowWrapper(part.material);
        this.shadowMaterial = Object.create(part.material, { shadowDepthWrapper: { value: wrapper } });
        this.onDisposeObservable.add(() => {
            wrapper.dispose();
            for (const array of this.vertexArrays.flatMap(Object.values)) {
                (scene.getEngine() as ThinEngine).releaseVertexArrayObject(array);
            }
        });
    }

    public override getMaterialForRenderPass(renderPassId: number): Material | undefined {
        const isShadow = isShadowPass(this.getScene(), renderPassId);
        return isShadow ? this.shadowMaterial : super.getMaterialForRenderPass(renderPassId);
    }

    public bindScatter(effect: Effect, material: Material): void {
        this.view.bind(effect, material, this.part.matrix);
        this.boundEffect = effect;
    }

    /** @internal */
    public override _renderWithThinInstances(
        subMesh: SubMesh,
        fillMode: number,
        effect: Effect,
        engine: AbstractEngine,
    ): void {
        if (effect !== this.boundEffect) {
            return;
        }
        const { view } = this;
        const scene = this.getScene();
        const hasVertexArrays = engine.getCaps().vertexArrayObject;
        this.drawn = 0;
        for (let index = 0; index < view.cellCount; index++) {
            if (scene.skipFrustumClipping || view.isInView(index, scene.frustumPlanes)) {
                const slot = view.slots[index];
                const arrays = hasVertexArrays ? this.vertexArrays[slot] : undefined;
                this.geometry!._bind(effect, undefined, this.buffers.attributes[slot], arrays);
                this._draw(subMesh, fillMode, view.counts[index]);
                this.drawn += view.counts[index];
            }
        }
        scene._activeIndices.addCount(subMesh.indexCount * this.drawn, false);
        engine.unbindInstanceAttributes();
    }

    /** @internal */
    public override _rebuild(dispose?: boolean): void {
        this.vertexArrays = noVertexArrays();
        super._rebuild(dispose);
    }
}

function isShadowPass({ lights }: Scene, renderPassId: number): boolean {
    for (const light of lights) {
        for (const generator of light.getShadowGenerators()?.values() ?? []) {
            if (generator.getShadowMap()?.renderPassIds.includes(renderPassId)) {
                return true;
            }
        }
    }
    return false;
}

function noVertexArrays(): Record<string, WebGLVertexArrayObject>[] {
    return Array.from({ length: slotCount }, () => ({}));
}
