import { SplatInput } from "../../core/layers/coverInput.js";
import { Mapping } from "../../core/mapping.js";
import type { Source } from "../../core/source.js";
import type { Surface } from "../surface/surface.js";

/** Readies a map, which is aligned with the heights, to be read at their samples. @param layers what each channel weighs */
export function placeWeights(
    aligned: Source,
    layers: readonly number[],
    { scene, source: heights }: Surface,
): SplatInput {
    if (heights.body) {
        // Two atlases of a planet have the same corner.
        const texels = heights.spacing.x / aligned.spacing.x;
        return new SplatInput(aligned, layers, { scale: [texels, texels], offset: [0, 0] });
    }
    const [from, to] = [heights, aligned].map((each) => new Mapping().place(each, scene.useRightHandedSystem));
    const scale = [0, 1].map((axis) => from.scale[axis] / to.scale[axis]);
    const offset = [...to.toMap(from.toWorld([0, 0, 0], { x: 0, y: 0, z: 0 }))];
    return new SplatInput(aligned, layers, { scale, offset });
}
