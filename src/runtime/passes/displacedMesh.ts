import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Mesh, type _InstancesBatch } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isDisplaced, type IDisplacement } from "./displacement.js";
import { GraphPass, rebindGraph } from "./graphPass.js";
import { DisplacementPlugin, takesPlugin } from "./materialPlugin.js";
import { createPassEffect } from "./passEffect.js";
import { PassWrapper } from "./passWrapper.js";

type DrawArguments = Parameters<Mesh["_processRendering"]>;

/** A mesh whose vertices are placed in its shader, and which all of Babylon's passes see where they are drawn. */
export class DisplacedMesh extends Mesh {
    /** Set before the first frame. */
    public _displacement!: IDisplacement;

    private graph: GraphPass | null = null;
    private stopWatching: (() => void) | undefined;

    public constructor(name: string, scene: Scene) {
        super(name, scene);
        this.onMaterialChangedObservable.add(() => this.adopt(this.material));
        this.onDisposeObservable.add(() => this.stopWatching?.());
    }

    /** Call when the displacement's key, or a define that a graph takes from it, has changed. */
    public markShadersAsDirty(): void {
        this.material?.markAsDirty(Constants.MATERIAL_MiscDirtyFlag);
        if (this.material?.isFrozen) {
            this.resetDrawCache();
        }
        this.refreshPasses(true);
    }

    public override setMaterialForRenderPass(renderPassId: number, material?: Material): void {
        if ((material as ShaderMaterial)?.shaderPath === "picking" && !material!._storeEffectOnSubMeshes) {
            // The GPU picker keeps one shader for all its meshes, and asks about no sub-mesh.
            const isReady = material!.isReady.bind(material) as ShaderMaterial["isReady"];
            const isMeshReady = (
                mesh?: AbstractMesh,
                useInstances?: boolean,
                subMesh = mesh?.subMeshes?.[0],
            ): boolean => isReady(mesh, useInstances, subMesh);
            Object.assign(material!, { _storeEffectOnSubMeshes: true, isReady: isMeshReady });
        }
        super.setMaterialForRenderPass(renderPassId, material);
    }

    /** @internal */
    public override _createGlobalSubMesh(force: boolean): SubMesh | null {
        const subMesh = super._createGlobalSubMesh(force);
        const engine = this.getEngine();
        const copy = (stock: Effect): Effect | null => this.copy(stock);
        if (subMesh) {
            subMesh._getDrawWrapper = (passId = engine.currentRenderPassId, mayCreate) =>
                mayCreate
                    ? (subMesh._drawWrappers[passId] ??= new PassWrapper(engine, copy))
                    : subMesh._drawWrappers[passId];
        }
        return subMesh;
    }

    /** @internal Every pass draws through this. */
    public override _processRendering(
        mesh: AbstractMesh,
        subMesh: SubMesh,
        effect: Effect,
        fillMode: number,
        batch: _InstancesBatch,
        isInstanced: boolean,
        onBeforeDraw: DrawArguments[6],
        material?: Material,
    ): Mesh {
        if (this._displacement.forEachPart) {
            this.drawParts([mesh, subMesh, effect, fillMode, batch, isInstanced, onBeforeDraw, material]);
        } else if (this.bindPass(subMesh, effect)) {
            super._processRendering(mesh, subMesh, effect, fillMode, batch, isInstanced, onBeforeDraw, material);
        }
        return this;
    }

    private drawParts(draw: DrawArguments): void {
        const { 1: subMesh, 2: effect, 7: material } = draw;
        this._displacement.forEachPart!(() => {
            if (!isDisplaced(effect) && material?.getClassName() === "NodeMaterial") {
                rebindGraph(material as NodeMaterial, effect, this);
            }
            if (this.bindPass(subMesh, effect)) {
                super._processRendering(...draw);
            }
        });
    }

    /** Says whether the pass can draw now. */
    private bindPass(subMesh: SubMesh, effect: Effect): boolean {
        if (isDisplaced(effect) && !GraphPass.IsIn(effect)) {
            this._displacement.bind(effect);
        }
        return !GraphPass.IsIn(effect) || !!this.graph?.bind(subMesh);
    }

    private adopt(material: Material | null): void {
        this.stopWatching?.();
        this.graph = null;
        if (material?.getClassName() === "NodeMaterial") {
            this.graph = new GraphPass(material as NodeMaterial, this);
            const observers = [
                this.graph.material.onBuildObservable.add(() => this.refreshPasses(false)),
                // Its defines have changed.
                material.onEffectCreatedObservable.add(() => this.refreshPasses(true)),
            ];
            this.stopWatching = () => observers.forEach((observer) => observer.remove());
        } else if (material && takesPlugin(material.getClassName())) {
            DisplacementPlugin.AddTo(material);
        }
        this.refreshPasses(false);
    }

    private refreshPasses(stillFit: boolean): void {
        for (const wrapper of (this.subMeshes?.[0]?._drawWrappers ?? []) as (PassWrapper | undefined)[]) {
            wrapper?.refresh(stillFit);
            if (!stillFit) {
                wrapper?.releaseUnused();
            }
        }
    }

    private copy(stock: Effect): Effect | null {
        const { graph, _displacement: displacement } = this;
        const code = displacement.code(stock.shaderLanguage === ShaderLanguage.WGSL, false);
        if (graph?.material.shaderLanguage !== stock.shaderLanguage) {
            return createPassEffect(stock, this.getScene(), displacement.key, code);
        }
        const key = `${displacement.key}_${graph.material.buildId}`;
        return graph.isBuilt ? createPassEffect(stock, this.getScene(), key, graph.code(stock, code)) : null;
    }
}
