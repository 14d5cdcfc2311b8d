import { seedBits } from "../../noise/lattice.js";
import type { IFacePatch } from "../facePatch.js";
import { carvePatch, spacingOf } from "./carve.js";
import { continents } from "./continents.js";

/** A patch of an invented world. */
export function world({ patch, radius, seed }: { patch: IFacePatch; radius: number; seed: number }): Float32Array {
    // Under 1,000 km, landforms shrink too, but less than the planet: one of 1 km has a few ranges, about 60 m high.
    const scale = Math.min(1, (radius / 1e6) ** 0.55);
    const relief = { seed: seedBits(seed), radius: radius / scale, largest: 1500, rolling: 200 };
    const spacing = spacingOf(patch, relief);
    const heights = carvePatch(patch, relief, (_, ups) => continents(ups, relief.radius, spacing, relief.seed));
    return new Float32Array(heights.map((height) => scale * height));
}
