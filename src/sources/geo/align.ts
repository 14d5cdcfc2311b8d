import { DerivedSource } from "../../core/derivedSource.js";
import type { Source } from "../../core/source.js";
import type { Edges } from "./edges.js";

/**
 * Gives imagery or data that lies where it belongs in the world of `heights`: by georeference where both have one, and
 * otherwise stretched from the first sample of the heights to the last. If either is endless, it stays where it is.
 * The caller disposes the result, which leaves `source` open.
 */
export function alignSource(source: Source, heights: Source): Source {
    if (source.width === Infinity || heights.width === Infinity) {
        return new DerivedSource(source);
    }
    const { placement, spacing, width, height } = heights;
    const [right, top] = [placement.x + (width - 1) * spacing.x, placement.z + (height - 1) * spacing.z];
    return source.alignByMap?.(heights) ?? stretch(source, [placement.x, placement.z, right, top]);
}

export function stretch(source: Source, [left, bottom, right, top]: Edges): Source {
    const spacing = { x: (right - left) / source.width, z: (top - bottom) / source.height };
    const placement = { x: left + spacing.x / 2, z: bottom + spacing.z / 2, isMap: true };
    // Its own georeference is for the place that it has left.
    return new DerivedSource(source, { spacing, placement, georeference: null });
}
