import { Box } from "../../core/box.js";
import { readablePartToRef } from "../../core/levelFade.js";
import type { VoxelLevel } from "../../core/voxel/voxelLevel.js";
import type { VolumeUniforms } from "../volumeUniforms.js";

const readable = new Box(3);

/** Advances the levels' fades, tells shaders which voxels they may read, and says whether no fade is running. */
export function presentLevels(levels: VoxelLevel[], focus: number[], step: number, uniforms: VolumeUniforms): boolean {
    let isDone = true;
    uniforms.moveAnchor();
    for (let level = 0; level < levels.length; level++) {
        const { window, fade, voxelSize } = levels[level];
        // The coarsest level has nothing to fade from.
        fade.update(readablePartToRef(window.valid, window.whole, 0, readable), level === levels.length - 1 ? 1 : step);
        isDone &&= fade.isDone;
        uniforms.setProgress(level, fade.progress);
        // A cube this wide around the focus always lies in the window, and slides smoothly where the window jumps.
        const reach = (window.size >> 1) - 2;
        for (let axis = 0; axis < 3; axis++) {
            const low = focus[axis] / voxelSize - reach;
            const high = low + 2 * reach;
            uniforms.setLevel(level, axis, Math.max(fade.to.min[axis], low), Math.min(fade.to.max[axis] - 1, high));
            uniforms.setLevel(
                level,
                axis,
                Math.max(fade.from.min[axis], low),
                Math.min(fade.from.max[axis] - 1, high),
                true,
            );
        }
    }
    return isDone;
}
