import type { PlanetMapping } from "../../core/planet/planetMapping.js";
import type { IBrushShape } from "../surface/stamps.js";
import { unspread } from "../surface/unspread.js";
import { toPlace } from "./place.js";

/** Where an edit acts on a planet: at a place, or under a point of the world. A square's sides face north and east. */
export type PlanetBrush = IBrushShape & ({ longitude: number; latitude: number } | { x: number; y: number; z: number });

export function placeOfBrush(brush: object, mapping: PlanetMapping, what = "brush"): Float64Array {
    const members = brush as Record<string, number>;
    const place = new Float64Array(3);
    if ("longitude" in members || "latitude" in members) {
        return toPlace(members.longitude, members.latitude, place);
    }
    const { x, y, z } = unspread(members);
    if (![x, y, z].every(Number.isFinite)) {
        const cure = "a longitude and a latitude, or the finite x, y and z of a point of the world";
        throw new RangeError(`A planet's ${what} must have ${cure}, but it has x = ${x}, y = ${y}, z = ${z}.`);
    }
    mapping.placeUnder({ x, y, z }, place);
    return place;
}
