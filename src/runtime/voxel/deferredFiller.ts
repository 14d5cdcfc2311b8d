import type { Box } from "../../core/box.js";
import { floatsPerShape, type VoxelShape } from "../../core/voxel/voxelShape.js";
import type { VolumeStorage } from "../volumeStorage.js";
import type { IFiller } from "./filler.js";
import type { ShaderGenerator } from "./generator.js";
import type { ShaderFiller } from "./shaderFiller.js";

/** The side of the texture that holds the shapes. */
export const shapeColumns = (maxShapes: number): number => Math.ceil(Math.sqrt((maxShapes * floatsPerShape) / 4 + 1));
/** The words in a row of half floats. A copy to a texture wants rows of whole multiples of 256 bytes. */
export const rowWords = (width: number): number => 64 * Math.ceil(width / 128);
/** The words of the buffer through which WebGPU writes half floats: at least a layer. */
export const halfWords = (resolution: number): number => Math.max(1 << 16, resolution * rowWords(resolution));

/** Loads the running back end's filler when it is first needed, so that no page downloads the other one. */
export class DeferredFiller implements IFiller {
    public readonly mostVoxels = 1 << 21;
    public readonly bytes: number;

    private filler: ShaderFiller | null = null;
    private loading: Promise<void> | null = null;
    private failure: unknown = null;

    public constructor(
        private readonly storage: VolumeStorage,
        private readonly generator: ShaderGenerator,
        private readonly voxelSize: number,
        private readonly maxShapes: number,
    ) {
        const hasHalfBuffer = storage.scene.getEngine().isWebGPU && storage.format === "r16f";
        this.bytes = 16 * shapeColumns(maxShapes) ** 2 + (hasHalfBuffer ? 4 * halfWords(storage.resolution) : 0);
    }

    public isReady(): boolean {
        const { failure } = this;
        if (failure) {
            // The next call tries again.
            this.failure = this.loading = null;
            throw failure;
        }
        this.loading ??= this.loadAsync().catch((error) => void (this.failure = error));
        return !!this.filler?.isReady();
    }

    public fill(level: number, box: Box, shapes: readonly VoxelShape[]): void {
        this.filler!.fill(level, box, shapes);
    }

    public flush(): void {
        this.filler?.flush();
    }

    public restore(): void {
        this.filler?.restore();
    }

    public dispose(): void {
        this.filler?.dispose();
    }

    private async loadAsync(): Promise<void> {
        const { storage } = this;
        const Filler = storage.scene.getEngine().isWebGPU
            ? (await import(/* webpackChunkName: "voxels-webgpu" */ "./computeFiller.js")).ComputeFiller
            : (await import(/* webpackChunkName: "voxels-webgl" */ "./fragmentFiller.js")).FragmentFiller;
        // The clipmap may have been disposed meanwhile.
        if (storage.textures.length > 0) {
            this.filler = new Filler(storage, this.generator, this.voxelSize, this.maxShapes);
        }
    }
}
