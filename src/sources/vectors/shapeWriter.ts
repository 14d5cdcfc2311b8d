import type { Edges } from "../geo/edges.js";
import { partKinds } from "./features/featurePacker.js";
import type { IIndexedFeatures } from "./features/indexFeatures.js";
import { NumberList } from "./features/numberList.js";
import { metresReached, type ILength, type IPaint } from "./paint.js";
import { header } from "./raster/drawing.js";
import { leastRadius, opacityOf, sampleScale, SpeckCover, speckSize } from "./specks.js";

/** The ground to gather features from, and the level that they are for. */
export interface IGathering {
    /** From within the first, features reach the ground. There is a second, larger one if any is wide at this level. */
    readonly areas: readonly Edges[];
    readonly period: number;
    readonly unitsPerTexel: number;
    readonly metresPerTexel: number;
    /** A pick also finds what is covered, or too small to show. */
    readonly keepsAll: boolean;
}

/**
 * A feature is wide if it reaches further than this many texels. Such features have a mesh of their own, as one that
 * spans so much ground would cost the others time and precision.
 */
export const wideReach = 32;

/** How far a path may be from its positions, in texels. */
const simplification = 0.1;
/** A bare ring that is smaller than that still keeps this much of its shape, as many such can add up to a texel. */
const ringSimplification = 0.125;

/** Writes shapes, with only the parts and positions that make a difference to some ground at a level. */
export class ShapeWriter {
    public readonly list = new NumberList();
    private readonly cover = new SpeckCover();
    /** Where the last shape starts. */
    private start = -1;
    /** These are of the part in hand. */
    private edges: Edges;
    private shift = 0;
    private tolerance = 0;

    public constructor(
        private readonly geometry: IIndexedFeatures,
        private readonly gathering: IGathering,
    ) {
        this.edges = gathering.areas[0];
    }

    /** The index of the area that a feature is gathered from. */
    public areaOf(paint: IPaint): number {
        const { areas, metresPerTexel } = this.gathering;
        return +(areas.length > 1 && metresReached(paint) > wideReach * metresPerTexel);
    }

    /** Whether a part is worth adding. Asked of each, from the last to the first. */
    public shows(part: number, shift: number, paint: IPaint): boolean {
        const { coordinates, starts, kinds } = this.geometry;
        const kind = kinds[part];
        const radius = this.radiusOf(kind, paint) + this.outlineOf(kind, paint);
        const size = this.sizeOf(part);
        if (radius < leastRadius) {
            return (kind === partKinds.ring || kind === partKinds.fill) && sampleScale(part, size) > 0;
        }
        if (size > speckSize || this.areaOf(paint) > 0) {
            return true;
        }
        const cell = speckSize * this.gathering.unitsPerTexel;
        const corner = this.gathering.areas[0];
        const column = Math.floor((coordinates[2 * starts[part]] + shift) / cell) - Math.floor(corner[0] / cell);
        const row = Math.floor(coordinates[2 * starts[part] + 1] / cell) - Math.floor(corner[1] / cell);
        return !this.cover.hides(column, row, radius, opacityOf(paint, kind), paint.order);
    }

    public add(part: number, shift: number, paint: IPaint): void {
        const { list, geometry, start: open } = this;
        const owner = geometry.owners[part];
        const kind = geometry.kinds[part];
        const shapeKind = Math.min(kind, partKinds.ring);
        const area = this.areaOf(paint);
        const outline = this.outlineOf(kind, paint);
        const isBare = shapeKind === partKinds.ring && outline < leastRadius;
        if (open < 0 || list.values[open + header.kind] !== shapeKind || list.values[open + header.owner] !== owner) {
            this.start = list.length;
            list.push(owner).push(shapeKind);
            list.push(shapeKind === partKinds.ring ? paint.fillColor : paint.color).push(paint.outlineColor);
            list.push(this.radiusOf(kind, paint)).push(isBare ? 0 : outline);
            list.push(paint.order).push(area).push(0);
        }
        const first = geometry.starts[part];
        const last = geometry.starts[part + 1] - 1;
        const start = list.length;
        const most = isBare ? ringSimplification * geometry.strays[(first + last) >> 1] : Infinity;
        this.tolerance = Math.min(simplification * this.gathering.unitsPerTexel, most);
        this.edges = this.gathering.areas[area];
        this.shift = shift;
        list.push(kind).push(0);
        list.push(geometry.coordinates[2 * first] + shift).push(geometry.coordinates[2 * first + 1]);
        if (last > first) {
            this.addRun(first, last);
        }
        const { values, length } = list;
        const scale = isBare && !this.gathering.keepsAll ? sampleScale(part, this.sizeOf(part)) : 1;
        for (let at = start + 4; scale > 1 && at < length; at++) {
            const origin = values[start + 2 + ((at - start) % 2)];
            values[at] = origin + scale * (values[at] - origin);
        }
        values[start + 1] = (length - start) / 2 - 1;
        values[this.start + header.end] = length;
    }

    /** About how far a part reaches from its first position, in texels. */
    private sizeOf(part: number): number {
        const { coordinates, starts, strays } = this.geometry;
        const first = starts[part];
        const last = starts[part + 1] - 1;
        const alongX = Math.abs(coordinates[2 * last] - coordinates[2 * first]);
        const alongY = Math.abs(coordinates[2 * last + 1] - coordinates[2 * first + 1]);
        return (Math.max(alongX, alongY) + strays[(first + last) >> 1]) / this.gathering.unitsPerTexel;
    }

    private radiusOf(kind: number, { pointWidth, lineWidth }: IPaint): number {
        return kind >= partKinds.ring ? 0 : this.inTexels(kind === partKinds.point ? pointWidth : lineWidth) / 2;
    }

    private outlineOf(kind: number, { edgeWidth, outlineWidth }: IPaint): number {
        return kind >= partKinds.ring ? this.inTexels(edgeWidth) / 2 : this.inTexels(outlineWidth);
    }

    private inTexels({ metres, pixels }: ILength): number {
        return metres / this.gathering.metresPerTexel + pixels;
    }

    /** Adds the positions after the first. A run that stays clear of the rectangle winds round it as its chord does. */
    private addRun(first: number, last: number): void {
        const { coordinates, strays } = this.geometry;
        const { edges } = this;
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
            this.list.push(x1).push(y1);
        }
    }
}
