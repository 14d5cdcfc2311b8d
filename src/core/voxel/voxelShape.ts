import type { Box } from "../box.js";

/** How far from its surface a shape changes distances, in the voxels of each level. */
export const shapeReach = 4;
/** What `pack` writes: five 4-vectors. */
export const floatsPerShape = 20;

/** A box with round edges, which is a sphere if it is all edge. */
export class VoxelShape {
    public readonly position = [0, 0, 0];
    public readonly rotation = [0, 0, 0, 1];
    /** The bounds in the world. */
    public readonly min = new Float64Array(3);
    public readonly max = new Float64Array(3);

    /**
     * @param sign 1 adds the shape to a signed distance, −1 carves it out, and 0 writes `value` inside it
     */
    public constructor(
        private readonly halfSize: number[],
        private readonly radius: number,
        private readonly sign: number,
        private readonly value: number[],
    ) {}

    public place(position: ArrayLike<number>, rotation: ArrayLike<number>): void {
        const length = Math.hypot(rotation[0], rotation[1], rotation[2], rotation[3]);
        const q = this.rotation;
        for (let index = 0; index < 4; index++) {
            q[index] = rotation[index] / length;
        }
        for (let a = 0; a < 3; a++) {
            const b = (a + 1) % 3;
            const c = (a + 2) % 3;
            const extent =
                this.radius +
                this.halfSize[a] * Math.abs(1 - 2 * (q[b] * q[b] + q[c] * q[c])) +
                this.halfSize[b] * Math.abs(2 * (q[a] * q[b] - q[c] * q[3])) +
                this.halfSize[c] * Math.abs(2 * (q[a] * q[c] + q[b] * q[3]));
            this.position[a] = position[a];
            this.min[a] = position[a] - extent;
            this.max[a] = position[a] + extent;
        }
    }

    /** How far beyond its bounds it can change a voxel, with half a voxel for the GPU's rounding. */
    public margin(voxelSize: number): number {
        return (Math.abs(this.sign) * shapeReach + 0.5) * voxelSize;
    }

    public touches(box: Box, voxelSize: number): boolean {
        const margin = this.margin(voxelSize);
        for (let axis = 0; axis < 3; axis++) {
            const isBefore = this.max[axis] + margin < box.min[axis] * voxelSize;
            if (isBefore || this.min[axis] - margin > (box.max[axis] - 1) * voxelSize) {
                return false;
            }
        }
        return true;
    }

    /**
     * Writes the shape as the filling of `box` reads it. Its centre is a whole number of voxels from the box's corner
     * plus a remainder, so a voxel gets the same bits in whichever box it is filled, however far from the origin.
     */
    public pack(box: Box, voxelSize: number, floats: Float32Array, at: number): void {
        for (let axis = 0; axis < 3; axis++) {
            const voxel = Math.round(this.position[axis] / voxelSize);
            floats[at + axis] = voxel - box.min[axis];
            floats[at + 4 + axis] = this.position[axis] - voxel * voxelSize;
        }
        floats[at + 3] = this.radius;
        floats[at + 7] = this.sign;
        floats.set(this.halfSize, at + 8);
        floats.set(this.rotation, at + 12);
        floats.set(this.value, at + 16);
    }
}

/** Applies a packed shape to the voxel that lies (i, j, k) from the box's corner, as the fill shaders do. */
export function applyShape(shape: Float32Array, i: number, j: number, k: number, size: number, value: number[]): void {
    const x = (i - shape[0]) * size - shape[4];
    const y = (j - shape[1]) * size - shape[5];
    const z = (k - shape[2]) * size - shape[6];
    const tx = 2 * (y * shape[14] - z * shape[13]);
    const ty = 2 * (z * shape[12] - x * shape[14]);
    const tz = 2 * (x * shape[13] - y * shape[12]);
    const dx = Math.abs(x + shape[15] * tx + ty * shape[14] - tz * shape[13]) - shape[8];
    const dy = Math.abs(y + shape[15] * ty + tz * shape[12] - tx * shape[14]) - shape[9];
    const dz = Math.abs(z + shape[15] * tz + tx * shape[13] - ty * shape[12]) - shape[10];
    const outside = Math.sqrt(Math.max(dx, 0) ** 2 + Math.max(dy, 0) ** 2 + Math.max(dz, 0) ** 2);
    const distance = outside + Math.min(Math.max(dx, dy, dz), 0) - shape[3];
    const sign = shape[7];
    if (sign !== 0 && distance < shapeReach * size) {
        value[0] = sign * Math.min(sign * value[0], distance);
    } else if (distance <= 0) {
        for (let channel = 0; channel < 4; channel++) {
            value[channel] = shape[16 + channel];
        }
    }
}
