import { fitBetween } from "../../core/gridFit.js";
import { SplatInput } from "../../core/layers/coverInput.js";
import type { Source } from "../../core/source.js";
import type { Surface } from "../surface/surface.js";

/** Readies a map, which is aligned with the heights, to be read at their samples. @param layers what each channel weighs */
export function placeWeights(
    aligned: Source,
    layers: readonly number[],
    { scene, source: heights }: Surface,
): SplatInput {
    return new SplatInput(aligned, layers, fitBetween(heights, aligned, scene.useRightHandedSystem));
}
