import type { Edges } from "../geo/edges.js";
import { partKinds } from "./features/featurePacker.js";
import type { IIndexedFeatures } from "./features/indexFeatures.js";
import { NumberList } from "./features/numberList.js";
import type { ILength, IPaint } from "./paint.js";
import { header, type ISheet } from "./raster/drawing.js";
import { forEachInSlicesAsync } from "./slices.js";
import type { IStyledSet } from "./styler.js";
import { shifted, shiftsInto } from "./supply.js";

/** The ground to gather features from, and the level that they are for. */
export interface IGathering {
    readonly edges: Edges;
    readonly period: number;
    readonly unitsPerTexel: number;
    readonly metresPerTexel: number;
}

/** How far a path may be from its positions, in texels. */
const simplification = 0.1;
/** A ring that is smaller than that still keeps this much of its shape, as many such can add up to a texel. */
const ringSimplification = 0.125;

/** Writes shapes, with only the positions that make a difference to a rectangle at a level. */
class ShapeWriter {
    public readonly list = new NumberList();
    private start = -1;
    private shift = 0;
    private tolerance = 0;

    public constructor(
        private readonly geometry: IIndexedFeatures,
        private readonly gathering: IGathering,
    ) {}

    public add(part: number, shift: number, paint: IPaint): void {
        const { list, geometry } = this;
        const owner = geometry.owners[part];
        const kind = geometry.kinds[part];
        const shapeKind = Math.min(kind, partKinds.ring);
        const { start: open } = this;
        if (open < 0 || list.values[open + header.kind] !== shapeKind || list.values[open + header.owner] !== owner) {
            this.begin(owner, shapeKind, paint);
        }
        const first = geometry.starts[part];
        const last = geometry.starts[part + 1] - 1;
        const start = list.length;
        const isRing = kind === partKinds.ring || kind === partKinds.fill;
        const most = isRing ? ringSimplification * geometry.strays[(first + last) >> 1] : Infinity;
        this.tolerance = Math.min(simplification * this.gathering.unitsPerTexel, most);
        this.shift = shift;
        list.push(kind, 0);
        list.push(geometry.coordinates[2 * first] + shift, geometry.coordinates[2 * first + 1]);
        if (last > first) {
            this.addRun(first, last);
        }
        list.values[start + 1] = (list.length - start) / 2 - 1;
        list.values[this.start + header.end] = list.length;
    }

    private begin(owner: number, kind: number, paint: IPaint): void {
        const { list } = this;
        this.start = list.length;
        list.push(owner, kind);
        if (kind === partKinds.ring) {
            list.push(paint.fillColor, paint.outlineColor);
            list.push(0, this.inTexels(paint.edgeWidth) / 2);
        } else {
            const width = kind === partKinds.point ? paint.pointWidth : paint.lineWidth;
            list.push(paint.color, paint.outlineColor);
            list.push(this.inTexels(width) / 2, this.inTexels(paint.outlineWidth));
        }
        list.push(paint.order, 0);
    }

    private inTexels({ metres, pixels }: ILength): number {
        return metres / this.gathering.metresPerTexel + pixels;
    }

    /** Adds the positions after the first. A run that stays clear of the rectangle winds round it as its chord does. */
    private addRun(first: number, last: number): void {
        const { coordinates, strays } = this.geometry;
        const { edges } = this.gathering;
        const middle = (first + last) >> 1;
        const stray = strays[middle];
        const x0 = coordinates[2 * first] + this.shift;
        const y0 = coordinates[2 * first + 1];
        const x1 = coordinates[2 * last] + this.shift;
        const y1 = coordinates[2 * last + 1];
        if (
            middle > first &&
            stray > this.tolerance &&
            Math.max(x0, x1) + stray >= edges[0] &&
            Math.max(y0, y1) + stray >= edges[1] &&
            Math.min(x0, x1) - stray <= edges[2] &&
            Math.min(y0, y1) - stray <= edges[3]
        ) {
            this.addRun(first, middle);
            this.addRun(middle, last);
        } else {
            this.list.push(x1, y1);
        }
    }
}

/** What a worker needs of a set to draw some ground. */
export async function gatherAsync(styled: IStyledSet, gathering: IGathering, signal?: AbortSignal): Promise<ISheet> {
    const { geometry, bounds, clip } = styled.set;
    const { edges, period } = gathering;
    const shifts = bounds ? shiftsInto(bounds, edges, period) : [];
    // A feature's parts on both sides of the date line come together, and so make one shape.
    const found = shifts.map((shift) => styled.set.partsIn(shifted(edges, -shift)));
    const keys = new Uint32Array(found.reduce((sum, { length }) => sum + length, 0));
    let count = 0;
    found.forEach((parts, turn) => parts.forEach((part) => (keys[count++] = part * shifts.length + turn)));
    keys.sort();
    const writer = new ShapeWriter(geometry, gathering);
    const add = (index: number): void => {
        const part = Math.floor(keys[index] / shifts.length);
        const paint = styled.paintOf(geometry.owners[part]);
        if (paint) {
            writer.add(part, shifts[keys[index] % shifts.length], paint);
        }
    };
    await forEachInSlicesAsync(count, add, signal, 64);
    const clips = clip && shiftsInto(clip, edges, period).map((shift) => shifted(clip, shift));
    return { shapes: writer.list.filled, clips };
}
