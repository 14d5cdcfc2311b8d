import type { IProjection } from "../../core/georeference.js";
import type { Edges } from "../geo/edges.js";
import { mercator, mercatorSide } from "../geo/mercator.js";
import type { FeatureSet } from "./features/featureSet.js";
import type { IVectorFeature } from "./vectorOptions.js";

/** What features' coordinates mean. Their edges are straight in these coordinates. */
export interface IVectorSystem {
    /** Such as "EPSG:4326". Null for a terrain's own x and z. */
    readonly crs: string | null;
    readonly projection: IProjection;
    /** How far along x the globe repeats, or 0 where it does not. */
    readonly period: number;
    /** Where it does not. */
    readonly metresPerUnit?: number;
}

const unchanged: IProjection = { forward: (point) => point, inverse: (point) => point };

export const worldSystem: IVectorSystem = { crs: null, projection: unchanged, period: 0 };
export const lonLatSystem: IVectorSystem = { crs: "EPSG:4326", projection: unchanged, period: 360 };
export const mercatorSystem: IVectorSystem = { crs: "EPSG:3857", projection: mercator, period: mercatorSide };

/** The ground that is about to be drawn, in the features' coordinates. */
export interface IFeatureQuery {
    /** Where the globe repeats, these may lie on any turn of it. */
    readonly edges: Edges;
    /** The same for all of a level. */
    readonly unitsPerTexel: number;
}

/** Where features come from. */
export interface IFeatureSupply {
    readonly system: IVectorSystem;
    /** All the features, if they are in memory at once. */
    readonly whole?: FeatureSet;
    /** Several sets each have a `clip`, and those do not overlap. */
    findAsync(query: IFeatureQuery, signal?: AbortSignal): Promise<FeatureSet[]>;
    /** The same for all pieces of one feature, and undefined for a feature from elsewhere. */
    keyOf(feature: IVectorFeature): unknown;
    /** Rectangles that hold all that has been found of a feature, or null if it may be anywhere. */
    footprintOf(feature: IVectorFeature): Edges[] | null;
    dispose(): void;
}

/** The shifts along x, by whole turns of the globe, at which one rectangle reaches into the columns of another. */
export function shiftsInto(moved: Edges, fixed: Edges, period: number): number[] {
    if (!period) {
        return [0];
    }
    const [first, last] = [Math.ceil((fixed[0] - moved[2]) / period), Math.floor((fixed[2] - moved[0]) / period)];
    return Array.from({ length: last - first + 1 }, (_, turn) => (first + turn) * period);
}

export const shifted = ([left, bottom, right, top]: Edges, by: number): Edges => [left + by, bottom, right + by, top];

export const widened = ([left, bottom, right, top]: Edges, x: number, y = x): Edges => [
    left - x,
    bottom - y,
    right + x,
    top + y,
];
