import { seedBits } from "../../noise/lattice.js";
import { cellAngleOf, upsOf, type IFacePatch } from "../facePatch.js";
import { carve, carvePatch, enlarge, spacingOf } from "./carve.js";
import { continents } from "./continents.js";
import { surveyNodes, type IKnownHeights } from "./survey.js";

/** A patch of an invented world. */
export function world({ patch, radius, seed }: { patch: IFacePatch; radius: number; seed: number }): Float32Array {
    // Under 1,000 km, landforms shrink too, but less than the planet: one of 1 km has a few ranges, about 60 m high.
    const scale = Math.min(1, (radius / 1e6) ** 0.55);
    const relief = { seed: seedBits(seed), radius: radius / scale, largest: 1500, lumps: 0 };
    const spacing = spacingOf(patch, relief);
    const heights = carvePatch(patch, relief, (_, ups) => continents(ups, relief.radius, spacing, relief.seed));
    return new Float32Array(heights.map((height) => scale * height));
}

export interface IPlanetDetailJob {
    readonly patch: IFacePatch;
    /** The original's samples that it is made from, as a patch of the same cube. */
    readonly nodes: IFacePatch;
    readonly known: IKnownHeights[];
    readonly radius: number;
    readonly seed: number;
    readonly strength: number;
}

/** A patch finer than the original's. As on a plane, the relief has the surface through its values at the nodes taken out. */
export function detail({ patch, nodes, known, radius, seed, strength }: IPlanetDetailJob): Float32Array {
    const cell = radius * cellAngleOf(nodes);
    const relief = { seed: seedBits(seed), radius, largest: 2.3 * cell, lumps: 0.17 };
    const [heights, ...guide] = surveyNodes(nodes, known, radius);
    const smooth = enlarge(heights, nodes, patch);
    if (!strength) {
        return new Float32Array(smooth);
    }
    const rough = carvePatch(patch, relief, (part) => [
        new Float64Array(part.columns * part.rows),
        ...guide.map((values) => enlarge(values, nodes, part)),
    ]);
    const atNodes = new Float64Array(heights.length);
    carve([atNodes, ...guide], upsOf(nodes, true), relief, spacingOf(patch, relief));
    const drift = enlarge(atNodes, nodes, patch);
    return new Float32Array(smooth.map((height, at) => height + strength * (rough[at] - drift[at])));
}
