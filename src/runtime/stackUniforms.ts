import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Box } from "../core/box.js";
import type { ClipStack } from "../core/clipStack.js";
import type { Source } from "../core/source.js";
import { stateIndex, vectorsPerLevel } from "../shaders/stackState.js";
import type { WorldFrame } from "./worldFrame.js";

/** Stands in for infinity, which shaders need not support, and is safe to scale. */
const far = 1e30;

/** A clip stack's state as shaders read it. The large numbers cancel here, in float64, before they reach the GPU. */
export class StackUniforms {
    public readonly values: Float32Array;
    /** The sample of level 0 from which shaders count. */
    public readonly anchor = new Float64Array(2);

    /** The anchor's texel at one level, less the same point in that level's samples. */
    private readonly shift = new Float64Array(2);

    public constructor(
        private readonly source: Source,
        private readonly stack: ClipStack,
        private readonly frame: WorldFrame,
    ) {
        const { size, depth, levelCount, margin } = stack.layout;
        this.values = new Float32Array(4 * (stateIndex.levels + vectorsPerLevel * depth));
        this.values.set([size, depth, levelCount - 1, margin], 4 * stateIndex.layout);
    }

    public update(anisotropy: number): void {
        const { values, anchor, source, stack } = this;
        const { size, depth, virtualSize, uvShift, isEndless } = stack.layout;
        const hasPoints = source.kind === "heights";
        for (let axis = 0; axis < 2; axis++) {
            const wraps = source.wraps && axis === 0;
            const hasEdges = !isEndless && !wraps;
            const scale = wraps ? size / virtualSize[axis] : 1 / (1 << depth);
            anchor[axis] = Math.round(stack.focus[axis]);
            values[4 * stateIndex.uv + axis] = virtualSize[axis];
            values[4 * stateIndex.uv + 2 + axis] = anchor[axis] + uvShift;
            values[4 * stateIndex.extent + axis] = hasEdges ? -anchor[axis] : -far;
            values[4 * stateIndex.extent + 2 + axis] = hasEdges ? virtualSize[axis] - +hasPoints - anchor[axis] : far;
            values[4 * stateIndex.pyramid + axis] = scale;
            values[4 * stateIndex.pyramid + 2 + axis] = anchor[axis] * scale;
            values[4 * stateIndex.world + 2 + axis] = 1 / this.frame.unit[2 * axis];
            values[4 * stateIndex.center + axis] = (stack.focus[axis] + uvShift) / virtualSize[axis];
            values[4 * stateIndex.center + 2 + axis] = +wraps;
        }
        values[4 * stateIndex.detail] = stack.finestLevel;
        values[4 * stateIndex.detail + 1] = stack.finestPyramidLevel;
        values[4 * stateIndex.detail + 2] = anisotropy;
        values[4 * stateIndex.height] = this.frame.unit[1];
        for (let level = 0; level < depth; level++) {
            this.updateLevel(level);
        }
    }

    /** Shaders see world positions less the scene's floating origin, which each camera has its own of. */
    public setFloatingOrigin(offset: Readonly<Vector3>): void {
        const { origin, unit } = this.frame;
        this.values[4 * stateIndex.world] = origin[0] + this.anchor[0] * unit[0] - offset.x;
        this.values[4 * stateIndex.world + 1] = origin[2] + this.anchor[1] * unit[2] - offset.z;
    }

    private updateLevel(level: number): void {
        const { values, shift } = this;
        const { size, band, depth, isEndless } = this.stack.layout;
        const fade = this.stack.fades[level];
        const at = 4 * (stateIndex.levels + vectorsPerLevel * level);
        for (let axis = 0; axis < 2; axis++) {
            const sample = this.anchor[axis] / (1 << level);
            shift[axis] = size / 2 - Math.floor(sample / size + 0.5) * size;
            values[at + axis] = sample + shift[axis];
        }
        values[at + 2] = fade.progress;
        // The last level of an endless source has nothing to blend into.
        values[at + 3] = isEndless && level === depth - 1 ? 1e6 : 1 / band;
        this.writeRectangle(at + 4, fade.from, level);
        this.writeRectangle(at + 8, fade.to, level);
    }

    /** Cuts a rectangle down to the square around the focus, which slides smoothly where the window jumps. */
    private writeRectangle(at: number, rectangle: Box, level: number): void {
        const { reach } = this.stack.layout;
        for (let axis = 0; axis < 2; axis++) {
            const focus = this.stack.focus[axis] / (1 << level);
            this.values[at + axis] = Math.max(rectangle.min[axis], focus - reach) + this.shift[axis];
            this.values[at + 2 + axis] = Math.min(rectangle.max[axis], focus + reach) + this.shift[axis];
        }
    }
}
