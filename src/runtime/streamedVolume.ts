import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { IVolumeNames } from "../shaders/volume.js";
import { volumeFunctions } from "../shaders/volumeLevels.js";
import { parts } from "./parts.js";
import { StreamedObject } from "./streamedObject.js";
import type { VolumeStorage } from "./volumeStorage.js";

/** What voxel clipmaps and distance fields share: one toroidal 3D texture for each level. */
export abstract class StreamedVolume extends StreamedObject {
    /** @internal */
    public abstract readonly _storage: VolumeStorage;

    /** @internal */
    protected readonly _pendingTiles = 0;

    /** A level's 3D texture, in which cell c is at c mod the resolution. `null` until it is created, and after disposal. */
    public level(level: number): BaseTexture | null {
        this._storage.checkLevel(level);
        return this._storage.textures[level]?.texture ?? null;
    }

    /** @internal */
    public _bind(effect: Effect, names: IVolumeNames): void {
        this._storage.bind(effect, names);
    }

    /** @internal */
    public get _bytesPerCell(): number {
        return this._storage.bytesPerCell;
    }

    /** @internal */
    protected get _hasPicture(): boolean {
        return this._storage.hasCoarsest;
    }

    /** @internal */
    protected get _gpuBytes(): number {
        return this._storage.bytes;
    }

    /** @internal */
    protected get _progress(): number {
        return this._storage.progress;
    }
}

parts.volumes = volumeFunctions;
