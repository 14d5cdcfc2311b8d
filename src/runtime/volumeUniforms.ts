import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { clamp } from "../core/clamp.js";
import type { ToroidalWindow } from "../core/toroidalWindow.js";
import { vectorsPerVolumeLevel, volumeIndex, volumeStateLength } from "../shaders/volume.js";

/** Stands in for infinity, which shaders need not support, and is safe to square. */
const far = 1e18;

/** A volume's state as shaders read it. The large numbers cancel here, in float64, before they reach the GPU. */
export class VolumeUniforms {
    private readonly values: Float32Array;
    /** The cell of level 0 from which shaders count. */
    private readonly anchor = new Float64Array(3);

    public constructor(
        private readonly windows: ToroidalWindow[],
        private readonly cellSize: number,
        band: number,
    ) {
        this.values = new Float32Array(4 * volumeStateLength(windows.length));
        this.values[4 * volumeIndex.world + 3] = cellSize;
        this.values.set([windows[0].size, windows.length, band], 4 * volumeIndex.layout);
    }

    /** Follows the windows. All boxes must be written again after this. */
    public moveAnchor(): void {
        const { box, size } = this.windows[0];
        for (let axis = 0; axis < 3; axis++) {
            this.anchor[axis] = box.min[axis] + (size >> 1);
        }
    }

    /**
     * Writes the cells from `low` to `high`, both included, as a level's readable box, or as the one that fades out.
     * The coarsest level's box is also where rays may go.
     */
    public setLevel(level: number, axis: number, low: number, high: number, isOld = false): void {
        const { values, anchor } = this;
        const window = this.windows[level];
        const scale = 2 ** level;
        // Keeps texels from 0 up.
        const shift = window.storageIndex(window.box.min[axis]) - window.box.min[axis];
        const at = 4 * (volumeIndex.levels + vectorsPerVolumeLevel * level) + axis;
        values[at] = anchor[axis] / scale + shift;
        values[at + (isOld ? 12 : 4)] = low + shift;
        values[at + (isOld ? 16 : 8)] = high + shift;
        if (level === this.windows.length - 1 && !isOld) {
            // A hair inside, so that rounding leaves the ends of a ray covered.
            this.setRange(volumeIndex.extent, axis, (low + 0.001) * scale, (high - 0.001) * scale);
        }
    }

    public setProgress(level: number, progress: number): void {
        this.values[4 * (volumeIndex.levels + vectorsPerVolumeLevel * level) + 3] = progress;
    }

    /** Writes one axis of a box that is given in cells of level 0. */
    public setRange(index: number, axis: number, low: number, high: number): void {
        this.values[4 * index + axis] = clamp(low - this.anchor[axis], -far, far);
        this.values[4 * index + 4 + axis] = clamp(high - this.anchor[axis], -far, far);
    }

    /** The state for a shader that sees world positions less `origin`: a scene's floating origin, for instance. */
    public relativeTo(origin: Readonly<Vector3>): Float32Array {
        const { values, anchor, cellSize } = this;
        values[4 * volumeIndex.world] = anchor[0] * cellSize - origin.x;
        values[4 * volumeIndex.world + 1] = anchor[1] * cellSize - origin.y;
        values[4 * volumeIndex.world + 2] = anchor[2] * cellSize - origin.z;
        return values;
    }
}
