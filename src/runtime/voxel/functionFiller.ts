import type { Box } from "../../core/box.js";
import { check } from "../../core/checks.js";
import { stagingCapacity } from "../../core/staging.js";
import { wrap } from "../../core/wrap.js";
import { applyShape, floatsPerShape, type VoxelShape } from "../../core/voxel/voxelShape.js";
import type { VolumeStorage } from "../volumeStorage.js";
import type { IFiller } from "./filler.js";
import type { VoxelFunction } from "./generator.js";

/** Whether a function asks for the coarser level. */
export const isSeeded = (generate: VoxelFunction): boolean => generate.length > 2;

/** `readCoarser` for a function that takes it in a way that `length` does not count. */
function refuseSeeding(): never {
    throw new Error("it calls readCoarser, which must then be its third parameter, and none may have a default value");
}

/** Calls a JavaScript generator for each voxel, and uploads the box. */
export class FunctionFiller implements IFiller {
    public readonly mostVoxels = stagingCapacity;
    public readonly bytes = 0;

    /** The levels that others are seeded from, as they are stored but at full precision. */
    private readonly copies: (Float32Array | undefined)[];

    public constructor(
        private readonly storage: VolumeStorage,
        private readonly generate: VoxelFunction,
        private readonly voxelSize: number,
    ) {
        const length = storage.resolution ** 3 * storage.channels;
        this.copies = storage.windows.map((_, level) =>
            level > 0 && isSeeded(generate) ? new Float32Array(length) : undefined,
        );
    }

    public isReady(): boolean {
        return true;
    }

    public fill(level: number, box: Box, shapes: readonly VoxelShape[]): void {
        const { generate, storage } = this;
        const { channels } = storage;
        const size = this.voxelSize * 2 ** level;
        const readCoarser = level + 1 < storage.levels ? this.readerOf(this.copies[level + 1]) : null;
        const copy = this.copies[level];
        const packed = shapes.map((shape) => {
            const floats = new Float32Array(floatsPerShape);
            shape.pack(box, size, floats, 0);
            return floats;
        });
        const voxel = [0, 0, 0];
        const value = [0, 0, 0, 0];
        storage.write(level, box, ({ min, max }, values) => {
            let at = 0;
            for (let z = min[2]; z < max[2]; z++) {
                for (let y = min[1]; y < max[1]; y++) {
                    for (let x = min[0]; x < max[0]; x++) {
                        voxel[0] = x;
                        voxel[1] = y;
                        voxel[2] = z;
                        readResult(generate(voxel, size, readCoarser), channels, value, voxel);
                        for (let index = 0; index < packed.length; index++) {
                            applyShape(packed[index], x - box.min[0], y - box.min[1], z - box.min[2], size, value);
                        }
                        for (let channel = 0; channel < channels; channel++) {
                            values[at++] = value[channel];
                            if (copy) {
                                copy[this.indexOf(x, y, z) + channel] = value[channel];
                            }
                        }
                    }
                }
            }
        });
    }

    public flush(): void {}

    public restore(): void {}

    public dispose(): void {
        this.copies.length = 0;
    }

    private indexOf(x: number, y: number, z: number): number {
        const { resolution: size, channels } = this.storage;
        return channels * (wrap(x, size) + size * (wrap(y, size) + size * wrap(z, size)));
    }

    private readerOf(copy: Float32Array | undefined): Parameters<VoxelFunction>[2] {
        const sum = [0, 0, 0, 0];
        const read = (voxel: ArrayLike<number>): number[] => {
            sum.fill(0);
            for (let corner = 0; corner < 8; corner++) {
                const at = this.indexOf(
                    (voxel[0] + (corner & 1)) >> 1,
                    (voxel[1] + ((corner >> 1) & 1)) >> 1,
                    (voxel[2] + (corner >> 2)) >> 1,
                );
                for (let channel = 0; channel < this.storage.channels; channel++) {
                    sum[channel] += copy![at + channel] / 8;
                }
            }
            return sum;
        };
        return copy ? read : refuseSeeding;
    }
}

function readResult(result: number | ArrayLike<number>, channels: number, value: number[], voxel: number[]): void {
    for (let channel = 0; channel < channels; channel++) {
        const number = typeof result === "number" ? result : result?.[channel];
        if (typeof number !== "number" || Number.isNaN(number)) {
            check(false, `The value of voxel [${voxel}]`, channels > 1 ? "a number, or 4 of them" : "a number", result);
        }
        value[channel] = number;
    }
}
