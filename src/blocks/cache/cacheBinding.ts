import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialBuildStateSharedData } from "@babylonjs/core/Materials/Node/nodeMaterialBuildStateSharedData.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { ICacheDraw, ICachePlan, ICacheReading } from "../../runtime/cache/cachePlan.js";
import { TerrainCaches } from "../../runtime/cache/terrainCaches.js";
import { stackNames, type IStackNames } from "../../shaders/stackState.js";
import type { BlockCode, Operand } from "../blockCode.js";
import { BoundBlock, type IBinding } from "../boundBlock.js";
import type { Feed } from "./feed.js";

const plansOfBuild = new WeakMap<object, CacheBinding[]>();
const lastPlans = new WeakMap<Material, readonly ICachePlan[]>();
const noPlans: ICachePlan[] = [];

/** A material keeps its plans, and so its caches, while the next build is under way. */
export function plansOf(material: Material | null): readonly ICachePlan[] {
    if (material && !(material as NodeMaterial).buildIsInProgress) {
        const build = Reflect.get(material, "_buildWasSuccessful") && Reflect.get(material, "_sharedData");
        lastPlans.set(material, plansOfBuild.get(build) ?? noPlans);
    }
    return (material && lastPlans.get(material)) ?? noPlans;
}

/**
 * One cache in a build. The shader has three forms: it reads the cache where the mesh has one, works the value out where
 * it has none, and ends with that value in a draw into the cache.
 */
export class CacheBinding implements IBinding, ICachePlan {
    public readonly prefix: string;
    public readonly material: NodeMaterial;
    public readonly fillDefine: string;
    /** Set where the mesh has the cache, and it is fit to show. */
    public readonly define: string;
    public readonly feed: readonly NodeMaterialBlock[];
    public readonly readings: readonly ICacheReading[];
    public readonly isLocal: boolean;

    private readonly names: IStackNames;
    private readonly build: NodeMaterialBuildStateSharedData;

    public constructor(
        code: BlockCode,
        public readonly block: NodeMaterialBlock,
        feed: Feed,
        public readonly settingsFor: ICachePlan["settingsFor"],
    ) {
        const build = (this.build = code.state.sharedData);
        const plans = plansOfBuild.get(build) ?? [];
        this.prefix = `clipmapCache${plans.length}`;
        this.define = `CLIPMAP_CACHED${plans.length}`;
        this.fillDefine = `CLIPMAP_FILLS${plans.length}`;
        this.names = stackNames(this.prefix);
        this.material = build.nodeMaterial;
        this.feed = feed.blocks;
        this.readings = feed.readings;
        this.isLocal = feed.isLocal;
        plansOfBuild.set(build, [...plans, this]);
    }

    /** Ends the shader with a value, in a draw into this cache. The branch keeps a compiler from warning of what follows. */
    public emitStore(code: BlockCode, value: Operand): void {
        const store = code.isWgsl
            ? `fragmentOutputs.color = ${code.expression(value)}; return fragmentOutputs;`
            : `gl_FragColor = ${code.expression(value)}; return;`;
        code.add(`#ifdef ${this.fillDefine}\nif (true) { ${store} }\n#endif\n`);
    }

    public check(mesh: AbstractMesh | undefined, material: NodeMaterial): boolean | null {
        if (mesh?.material === material) {
            TerrainCaches.Of(mesh)?.follow(plansOf(material));
        }
        return TerrainCaches.Of(mesh)?.find(this.block)?._isReady !== false || null;
    }

    public prepareDefines(defines: NodeMaterialDefines, mesh: AbstractMesh | undefined): void {
        defines.setValue(this.define, !!TerrainCaches.Of(mesh)?.isInUse(this.block), true);
    }

    public bind(effect: Effect, mesh: AbstractMesh | undefined, _: NodeMaterial, draw?: ICacheDraw): void {
        if (!draw) {
            TerrainCaches.Of(mesh)?.find(this.block)?._bind(effect, this.names);
        }
    }

    /** Blocks after the cache are bound too, as WebGPU wants every texture that a shader declares. */
    public bindFill(effect: Effect, mesh: Mesh, draw: ICacheDraw): void {
        const { material, feed } = this;
        const { bindableBlocks, forcedBindableBlocks } = this.build;
        const world = mesh.getWorldMatrix();
        for (const block of [...bindableBlocks, ...forcedBindableBlocks]) {
            if (block instanceof BoundBlock) {
                block._bindFill(effect, material, mesh, draw);
            } else {
                block.bind(effect, material, mesh);
            }
        }
        for (const block of feed as InputBlock[]) {
            if (block.isInput) {
                block._transmit(effect, mesh.getScene(), material);
                block._transmitWorld(effect, world, world, world);
            }
        }
    }
}
