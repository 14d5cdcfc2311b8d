import { forEachInSlicesAsync, isSliceOver, nextSliceAsync } from "../../core/slices.js";
import { NumberList } from "./features/numberList.js";
import type { ISheet } from "./raster/drawing.js";
import { ShapeWriter, type IGathering } from "./shapeWriter.js";
import type { IStyledSet } from "./styler.js";
import { shifted, shiftsInto } from "./supply.js";

/** A set with more parts can take milliseconds to search, and a dozen tiles may start in one task. */
const quickParts = 4096;
const stepsPerLook = 256;

/** What a worker needs of a set to draw some ground. */
export async function gatherAsync(styled: IStyledSet, gathering: IGathering, signal?: AbortSignal): Promise<ISheet> {
    const { set, paintOf } = styled;
    const { geometry, bounds, clip } = set;
    const { owners } = geometry;
    const { areas, period } = gathering;
    const writer = new ShapeWriter(geometry, gathering);
    const shifts = bounds ? shiftsInto(bounds, areas.at(-1)!, period) : [];
    // In the order of these keys, a feature's parts on both sides of the date line come together and make one shape.
    const found = new NumberList();
    for (const [turn, shift] of shifts.entries()) {
        for (const [area, edges] of areas.entries()) {
            if (owners.length > quickParts && isSliceOver()) {
                await nextSliceAsync(signal);
            }
            const parts = set.partsIn(shifted(edges, -shift));
            const note = (index: number): void => {
                const paint = areas.length > 1 && paintOf(owners[parts[index]]);
                if ((paint ? writer.areaOf(paint) : 0) === area) {
                    found.push(parts[index] * shifts.length + turn);
                }
            };
            await forEachInSlicesAsync(parts.length, note, signal, stepsPerLook);
        }
    }
    const keys = new Uint32Array(found.filled).sort();
    const kept: number[] = [];
    const sift = (index: number): void => {
        const key = keys[keys.length - 1 - index];
        const part = Math.floor(key / shifts.length);
        const paint = paintOf(owners[part]);
        if (paint && (gathering.keepsAll || writer.shows(part, shifts[key % shifts.length], paint))) {
            kept.push(key);
        }
    };
    const write = (): void => {
        const key = kept.pop()!;
        const part = Math.floor(key / shifts.length);
        // A feature can be hidden between two slices.
        const paint = paintOf(owners[part]);
        if (paint) {
            writer.add(part, shifts[key % shifts.length], paint);
        }
    };
    await forEachInSlicesAsync(keys.length, sift, signal, stepsPerLook);
    await forEachInSlicesAsync(kept.length, write, signal, stepsPerLook / 4);
    const clips = clip && shiftsInto(clip, areas[0], period).map((shift) => shifted(clip, shift));
    return { shapes: writer.list.filled, clips };
}
