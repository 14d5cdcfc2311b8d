import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { ICacheDraw } from "../runtime/cache/cachePlan.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { parts } from "../runtime/parts.js";
import { BlockCode } from "./blockCode.js";
import { switchToWgsl } from "../runtime/passes/language.js";
import { ClipmapBlock } from "./clipmapBlock.js";

/** @internal One set of uniforms and textures in a shader, shared by all the blocks that read the same thing. */
export interface IBinding {
    readonly prefix: string;
    /** True if the mesh can be drawn, a message if something is missing, `null` to wait, and false if the shader no longer fits. */
    check(mesh: AbstractMesh | undefined, material: NodeMaterial): boolean | string | null;
    /** @param draw stands in for the camera in a draw into a cache */
    bind(effect: Effect, mesh: AbstractMesh | undefined, material: NodeMaterial, draw?: ICacheDraw): void;
    prepareDefines?(defines: NodeMaterialDefines, mesh: AbstractMesh | undefined, material: NodeMaterial): void;
}

/** The bindings of each build of a material. */
const builds = new WeakMap<object, Map<unknown, IBinding>>();

/** A block that reads a live object of the runtime. */
export abstract class BoundBlock extends ClipmapBlock {
    /** @internal The part of the library that the block reads, if that is one that a bundle can lack. */
    protected readonly _part?: keyof typeof parts;

    /** The bindings that this block was the first to need in the last build, and so looks after. */
    private bindings: IBinding[] = [];
    private lastBuild: object | null = null;
    /** What has been reported since the last build and is still wrong, with the mesh that it was found on. */
    private readonly complaints = new Map<string, AbstractMesh>();

    public override isReady(mesh: AbstractMesh, material: NodeMaterial): boolean {
        if (switchToWgsl(material)) {
            return false;
        }
        for (let index = 0; index < this.bindings.length; index++) {
            const verdict = this.bindings[index].check(mesh, material);
            if (verdict === false) {
                material.build();
            } else if (typeof verdict === "string" && !this.complaints.has(verdict)) {
                this.forgetComplaints(mesh);
                this.complaints.set(verdict, mesh);
                ClipmapManager.Get(material.getScene())._report(new Error(verdict));
            }
            if (verdict !== true) {
                return false;
            }
        }
        if (this.complaints.size > 0) {
            this.forgetComplaints(mesh);
        }
        return true;
    }

    public override prepareDefines(defines: NodeMaterialDefines, material: NodeMaterial, mesh?: AbstractMesh): void {
        for (let index = 0; index < this.bindings.length; index++) {
            this.bindings[index].prepareDefines?.(defines, mesh, material);
        }
    }

    public override bind(effect: Effect, material: NodeMaterial, mesh?: Mesh): void {
        this._bindFill(effect, material, mesh);
    }

    /** @internal */
    public _bindFill(effect: Effect, material: NodeMaterial, mesh?: Mesh, draw?: ICacheDraw): void {
        for (let index = 0; index < this.bindings.length; index++) {
            this.bindings[index].bind(effect, mesh, material, draw);
        }
    }

    /** @internal */
    public abstract _describeMissing(mesh: AbstractMesh | undefined): string;

    /** @internal Without its part there is nothing to read, so the block gives zeros and waits for it. */
    protected override _buildBlock(state: NodeMaterialBuildState): this {
        const part = this._part;
        if (!part || part in parts) {
            return super._buildBlock(state);
        }
        const code = new BlockCode(state, this);
        const check: IBinding["check"] = (mesh) => !(part in parts) && this._describeMissing(mesh);
        this._share(code, part, () => ({ prefix: "", check, bind() {} }));
        this.outputs.forEach((port) => code.output(port, code.make(port.type, 0)));
        return this;
    }

    /** @internal The binding that this build has under `key`, made now if there is none. */
    public _share<T extends IBinding>(code: BlockCode, key: unknown, create: () => T): T {
        const build = code.state.sharedData;
        const shared = builds.get(build) ?? new Map<unknown, IBinding>();
        builds.set(build, shared);
        if (!shared.has(key)) {
            if (this.lastBuild !== build) {
                this.lastBuild = build;
                this.bindings = [];
                this.complaints.clear();
                build.blockingBlocks.push(this);
                build.blocksWithDefines.push(this);
                // Forced, because two terrains can share a material, and each pass has its own pieces.
                build.forcedBindableBlocks.push(this);
            }
            shared.set(key, create());
            this.bindings.push(shared.get(key)!);
        }
        return shared.get(key) as T;
    }

    private forgetComplaints(mesh: AbstractMesh): void {
        this.complaints.forEach((foundOn, message) => foundOn === mesh && this.complaints.delete(message));
    }
}
