import { StorageBuffer } from "@babylonjs/core/Buffers/storageBuffer.js";
import type { ComputeShader } from "@babylonjs/core/Compute/computeShader.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import type { TextureSampler } from "@babylonjs/core/Materials/Textures/textureSampler.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import { check } from "../../core/checks.js";
import { computeBindings } from "../../shaders/distanceField/include.js";
import { volumeNames, type IVolumeNames } from "../../shaders/volume.js";
import type { VolumeStorage } from "../volumeStorage.js";

/** What a distance field's texture can be applied to. */
export type DistanceFieldTarget = ShaderMaterial | PostProcess | ComputeShader;

/** @internal Keeps a field bound to hand-written shaders. */
export class FieldTargets {
    /** What undoes each binding of each material and post-process, by name. */
    private readonly undos = new Map<DistanceFieldTarget, Map<string, () => void>>();
    /** The state, for all compute shaders. */
    private buffer: StorageBuffer | null = null;

    public constructor(private readonly storage: VolumeStorage) {}

    public add(target: DistanceFieldTarget, name: string, sampler: TextureSampler, group: number): void {
        const isTarget =
            Object(target) === target &&
            ["dispatch", "onApplyObservable", "setArray4"].some((member) => member in target);
        check(isTarget, "target", "a ShaderMaterial, a PostProcess or a ComputeShader", target);
        if ("dispatch" in target) {
            return this.addCompute(target, name, sampler, group);
        }
        const undos = this.undos.get(target) ?? new Map<string, () => void>();
        if (undos.has(name)) {
            return;
        }
        const names = volumeNames(name, this.storage.levels);
        const undo = "setArray4" in target ? this.addMaterial(target, names) : this.addPostProcess(target, names);
        const observer = (target.onDisposeObservable as Observable<unknown>).add(() => this.undos.delete(target));
        this.undos.set(
            target,
            undos.set(name, () => [undo(), observer.remove()]),
        );
    }

    /** Call when the state has changed. Compute shaders belong to no camera, so they have no floating origin. */
    public update(): void {
        this.buffer?.update(this.storage.uniforms.relativeTo(Vector3.ZeroReadOnly));
    }

    public dispose(): void {
        this.undos.forEach((undos) => undos.forEach((undo) => undo()));
        this.undos.clear();
        this.buffer?.dispose();
        this.buffer = null;
    }

    private addMaterial(material: ShaderMaterial, names: IVolumeNames): () => void {
        const { storage } = this;
        material.setArray4(names.state, [...storage.uniforms.relativeTo(Vector3.ZeroReadOnly)]);
        names.levels.forEach((name, level) => material.setTexture(name, storage.textures[level].texture));
        // Each camera has its own floating origin, so the state is written for each draw.
        const observer = material.onBindObservable.add(() => storage.bind(material.getEffect(), names));
        return () => {
            observer.remove();
            names.levels.forEach((name) => material.removeTexture(name));
        };
    }

    private addPostProcess(postProcess: PostProcess, names: IVolumeNames): () => void {
        // A post-process fixes its names when it is made, so its effect is made again with ours. The define tells
        // Babylon's cache that this is another effect.
        const effect = postProcess.getEffect();
        check(!!effect, "The post-process's effect", "there before the field is applied", effect);
        const uniforms = [
            ...effect.getUniformNames().filter((name) => !effect.getSamplers().includes(name)),
            names.state,
        ];
        postProcess.updateEffect(`${effect.defines}\n#define CLIPMAPS_${names.state.toUpperCase()}`, uniforms, [
            ...new Set([...effect.getSamplers(), ...names.levels]),
        ]);
        const observer = postProcess.onApplyObservable.add((current) => this.storage.bind(current, names));
        return () => observer.remove();
    }

    private addCompute(shader: ComputeShader, name: string, sampler: TextureSampler, group: number): void {
        const { storage } = this;
        const { byteLength } = storage.uniforms.relativeTo(Vector3.ZeroReadOnly);
        this.buffer ??= new StorageBuffer(storage.scene.getEngine() as WebGPUEngine, byteLength);
        this.update();
        computeBindings(storage).forEach((placeholder, binding) => {
            const key = placeholder.replace("$", name);
            shader.options.bindingsMapping[key] = { group, binding };
            if (binding === 0) {
                shader.setStorageBuffer(key, this.buffer!);
            } else if (binding <= storage.levels) {
                shader.setTexture(key, storage.textures[binding - 1].texture, false);
            } else {
                shader.setTextureSampler(key, sampler);
            }
        });
    }
}
