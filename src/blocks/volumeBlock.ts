import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { parts } from "../runtime/parts.js";
import type { StreamedObject } from "../runtime/streamedObject.js";
import type { VolumeStorage } from "../runtime/volumeStorage.js";
import { volumeNames, type IVolumeNames } from "../shaders/volume.js";
import { Type, type BlockCode, type Operand } from "./blockCode.js";
import { BoundBlock, type IBinding } from "./boundBlock.js";
import { describeMissing, findAssigned, wantedName, withClipmap } from "./clipmapChoice.js";

/** @internal */
export type Volume = StreamedObject & {
    readonly _storage: VolumeStorage;
    _bind(effect: Effect, names: IVolumeNames): void;
};

/** @internal What a shader's code depends on. */
export type VolumeShape = Pick<VolumeStorage, "levels" | "isFiltered" | "channels">;

/** @internal How the editor offers `maxSteps`. */
export const stepRange = { min: 1, max: 4096 };

const classNames = { voxels: "VoxelClipmap", field: "GlobalDistanceFieldTexture" };

/** What a block is built for until it finds its volume. A wrong guess costs a second build. */
const guess: VolumeShape = { levels: 1, isFiltered: false, channels: 1 };

/** A volume's state and levels in a shader. */
class VolumeBinding implements IBinding {
    public readonly readers: VolumeBlock<Volume>[] = [];
    private readonly names: IVolumeNames;

    public constructor(
        public readonly prefix: string,
        public readonly shape: VolumeShape,
    ) {
        this.names = volumeNames(prefix, shape.levels);
    }

    public check(_mesh: unknown, material: NodeMaterial): boolean | string {
        const { shape, readers } = this;
        let first: Volume | undefined;
        let fits = true;
        for (let index = 0; index < readers.length; index++) {
            const volume = readers[index]._findClipmap(material.getScene());
            if (!volume) {
                return readers[index]._describeMissing();
            }
            const { levels, isFiltered, channels } = volume._storage;
            fits &&= volume === (first ??= volume) && levels === shape.levels;
            fits &&= isFiltered === shape.isFiltered && channels === shape.channels;
        }
        return fits;
    }

    public bind(effect: Effect, _mesh: unknown, material: NodeMaterial): void {
        this.readers[0]._findClipmap(material.getScene())?._bind(effect, this.names);
    }
}

/**
 * A block that reads a voxel clipmap or a distance field: the one assigned to it, else the one that has the block's own
 * name, else the scene's only one of that kind.
 */
export abstract class VolumeBlock<T extends StreamedObject> extends withClipmap(BoundBlock)<T> {
    /** @internal */
    protected abstract override readonly _part: keyof typeof classNames;

    /** @internal */
    public _findClipmap(scene: Scene): (T & Volume) | undefined {
        const type = parts[this._part]?.type as (abstract new () => T & Volume) | undefined;
        if (!type) {
            return undefined;
        }
        const manager = ClipmapManager.Get(scene);
        const wanted = wantedName(this);
        const assigned = findAssigned(this, scene);
        const chosen = assigned instanceof type ? assigned : manager._find(type, wanted ?? this.name);
        if (chosen || wanted !== null) {
            return chosen;
        }
        const all = manager._objects.filter((object) => object instanceof type);
        return all.length === 1 ? (all[0] as T & Volume) : undefined;
    }

    /** @internal */
    public _describeMissing(): string {
        return describeMissing(this, classNames[this._part]);
    }

    /** @internal Gives the writer in which `$` is this block's volume, and what that volume is like. */
    protected _useVolume(block: BlockCode): { code: BlockCode; shape: VolumeShape } {
        const volume = this._findClipmap(block.state.sharedData.scene);
        const create = (): VolumeBinding =>
            new VolumeBinding(block.freeName("clipmapVolume"), volume?._storage ?? guess);
        const { prefix, shape, readers } = this._share(block, volume ?? this._part, create);
        readers.push(this as VolumeBlock<StreamedObject> as VolumeBlock<Volume>);
        const code = block.withPrefix(prefix);
        code.declare(parts.volumes.readLevel(shape));
        return { code, shape };
    }

    /** @internal The `maxSteps` property, as an integer in the shader. */
    protected _steps(code: BlockCode, count: number): string {
        if (!(Number.isInteger(count) && count >= stepRange.min && count <= stepRange.max)) {
            code.fail(
                `Block "${this.name}" needs maxSteps from ${stepRange.min} to ${stepRange.max}, but it is ${count}.`,
            );
        }
        return String(count);
    }

    /** @internal Adds an input that takes a position or a direction. */
    protected _vectorInput(name: string, isOptional = false): NodeMaterialConnectionPoint {
        return this._input(name, [Type.Vector3, Type.Vector4], isOptional);
    }
}

/** @internal The first three components of an input. */
export const xyz = (port: NodeMaterialConnectionPoint): string => `${port.associatedVariableName}.xyz`;

/** @internal An optional input, or what stands in for it. */
export const orElse = (port: NodeMaterialConnectionPoint, otherwise: Operand): Operand =>
    port.isConnected ? port : otherwise;

/** @internal Keeps a world position as the volume's functions address it. */
export function keepPoint(code: BlockCode, position: NodeMaterialConnectionPoint): string {
    return code.keep("clipmapPoint", code.call(parts.volumes.toVolume, xyz(position)), Type.Vector3);
}
