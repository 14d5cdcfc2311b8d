import type { Box } from "../../core/box.js";
import type { VoxelShape } from "../../core/voxel/voxelShape.js";
import type { VolumeStorage } from "../volumeStorage.js";
import { halfWords, shapeColumns } from "./bufferSizes.js";
import type { IFiller } from "./filler.js";
import type { ShaderGenerator } from "./generator.js";
import type { ShaderFiller } from "./shaderFiller.js";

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
