// What each kind of edit makes of the layers. All positions are in samples of level 0, and heights in the source's units.
import { Box } from "../box.js";
import { check } from "../checks.js";
import { clamp } from "../clamp.js";
import { isInRange } from "./blocks.js";
import type { EditLayers, IChange } from "./editLayers.js";
import { isPaint, type EditLayer } from "./layerNames.js";

/** A brush on the grid: the samples or cells that it may touch, and its strength at each. */
export interface IStamp {
    readonly box: Box;
    weightAt(x: number, y: number): number;
    /** For a sample on an edge between faces: the same sample in the first of the brush's stamps that has it. */
    twinOf?(x: number, y: number): { stamp: number; x: number; y: number } | null;
}

/** Where a brush lies on one face. */
export interface IFootprint extends Omit<IStamp, "weightAt"> {
    /** The cell under the brush's centre, by its corners. Empty if there is none. */
    readonly middle: Box;
    /** From the centre, in world units, as the brush's shape measures. */
    distanceAt(x: number, y: number): number;
}

type NewValue = (old: number, weight: number, x: number, y: number) => number;

const faintestPaint = 1 / 256;

const towardsOne: NewValue = (old, weight) => 1 - (1 - weight) * (1 - old);

export function raise(layers: EditLayers, stamp: IStamp, rise: number): IChange[] {
    return change(layers, stamp, [["offsets", (offset, weight) => offset + weight * rise]]);
}

/** Moves heights towards `target`. Their share of the source is taken off rather than offset, so this needs no tiles. */
export function replaceHeights(layers: EditLayers, stamp: IStamp, target: (x: number, y: number) => number): IChange[] {
    return change(layers, stamp, [
        ["replaced", towardsOne],
        ["offsets", (offset, weight, x, y) => (1 - weight) * offset + weight * target(x, y)],
    ]);
}

/** The samples that `smooth` reads. */
export function aroundSmoothing({ box }: IStamp, extent: Box): Box {
    const { min, max } = box;
    return new Box().set(min[0] - 1, min[1] - 1, max[0] + 1, max[1] + 1).intersectInPlace(extent);
}

/**
 * @param arounds what `aroundSmoothing` gives for each stamp
 * @param sources the source's heights in those, which this overwrites
 */
export function smooth(layers: EditLayers, stamps: IStamp[], arounds: Box[], sources: Float32Array[]): IChange[] {
    const risers = arounds.map((around, index) =>
        riserOf(around, layers.layOver("offsets", 0, around, sources[index])),
    );
    return stamps.flatMap((stamp, index) => {
        const smoothed: NewValue = (offset, weight, x, y) => {
            const twin = stamp.twinOf?.(x, y);
            return offset + (twin ? risers[twin.stamp](weight, twin.x, twin.y) : risers[index](weight, x, y));
        };
        return change(layers, stamp, [["offsets", smoothed]]);
    });
}

/** Gives how far smoothing moves a sample. */
function riserOf({ min, max }: Box, heights: Float32Array): (weight: number, x: number, y: number) => number {
    const index = (x: number, y: number): number => (y - min[1]) * (max[0] - min[0]) + (x - min[0]);
    const heightAt = (x: number, y: number): number => {
        const [column, row] = [clamp(x, min[0], max[0] - 1), clamp(y, min[1], max[1] - 1)];
        // Beyond the terrain's edge the slope continues.
        return 2 * heights[index(column, row)] - heights[index(2 * column - x, 2 * row - y)];
    };
    const rowAt = (x: number, y: number): number => heightAt(x - 1, y) + 2 * heightAt(x, y) + heightAt(x + 1, y);
    return (weight, x, y) => {
        const height = heights[index(x, y)];
        const average = (rowAt(x, y - 1) + 2 * rowAt(x, y) + rowAt(x, y + 1)) / 16;
        // Digits that a height has no room for would only make files larger.
        return Math.fround(height + weight * (average - height)) - height;
    };
}

export function setHoles(layers: EditLayers, stamp: IStamp, isHole: boolean): IChange[] {
    return change(layers, stamp, [["holes", () => +isHole]]);
}

/** Covers the other paints with the wanted one, or with none. */
export function repaint(layers: EditLayers, stamp: IStamp, wanted: EditLayer | null): IChange[] {
    const paints = [...new Set([...layers.names, wanted])].filter(isPaint);
    const rules = paints.map((layer): [EditLayer, NewValue] => [
        layer,
        (old, weight) => {
            const share = Math.fround(old + weight * (+(layer === wanted) - old));
            // Traces that cannot be seen would keep their blocks in memory for ever.
            return share < old && share < faintestPaint ? 0 : share;
        },
    ]);
    if (paints.some((layer) => layers.touches(layer, 0, stamp.box, 1))) {
        rules.push(["repainted", towardsOne]);
    }
    return change(layers, stamp, rules);
}

/** One change for each layer in which any value would change. */
function change(layers: EditLayers, { box, weightAt }: IStamp, rules: [EditLayer, NewValue][]): IChange[] {
    const weights = new Float64Array(box.cellCount);
    forEachSample(box, (x, y, at) => (weights[at] = weightAt(x, y)));
    return rules.flatMap(([layer, newValue]) => {
        const values = layers.grid(layer).read(box);
        let isChanged = false;
        forEachSample(box, (x, y, at) => {
            if (weights[at] > 0) {
                const value = Math.fround(newValue(values[at], weights[at], x, y));
                check(isInRange(value), "What edits add to a height", "less than 1e36", value);
                isChanged ||= value !== values[at];
                values[at] = value;
            }
        });
        return isChanged ? [{ layer, level: 0, box, values }] : [];
    });
}

function forEachSample({ min, max }: Box, visit: (x: number, y: number, at: number) => void): void {
    for (let y = min[1], at = 0; y < max[1]; y++) {
        for (let x = min[0]; x < max[0]; x++) {
            visit(x, y, at++);
        }
    }
}
