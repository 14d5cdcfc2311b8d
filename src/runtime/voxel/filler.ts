import type { Box } from "../../core/box.js";
import type { VoxelShape } from "../../core/voxel/voxelShape.js";

/** Writes boxes of voxels into a volume's textures. */
export interface IFiller {
    /** The most voxels that one box may have. */
    readonly mostVoxels: number;
    /** GPU memory besides the levels. */
    readonly bytes: number;
    /** Whether it can fill now. Throws, with the end of a sentence about the generator, if it never will. */
    isReady(): boolean;
    /** The box reaches the GPU by the next `flush` at the latest. */
    fill(level: number, box: Box, shapes: readonly VoxelShape[]): void;
    flush(): void;
    /** The context is new. */
    restore(): void;
    dispose(): void;
}
