import { DerivedSource } from "../../core/derivedSource.js";
import { Georeference, type IProjection } from "../../core/georeference.js";
import type { Source } from "../../core/source.js";
import { edgesOf } from "./edges.js";
import type { MapSource } from "./warpedSource.js";

const plainDegrees: IProjection = { forward: (point) => point, inverse: (point) => point };

/** A source with a georeference: its own, or for sides of 2 : 1 that of a whole body, from 180° W. */
export function onMap(name: string, source: Source): MapSource {
    const { width, height, spacing, placement, format } = source;
    if (source.georeference) {
        return source as MapSource;
    }
    if (width === Infinity) {
        throw new Error(
            `${name} cannot be placed on a globe, being endless. Use a file or a service that has a georeference, ` +
                `a map with sides of 2 : 1, or CreatePlanet${source.kind === "heights" ? "Heights" : "Imagery"}FromFunction.`,
        );
    }
    // Such as 2049 × 1025, whose outermost samples lie on the poles and the date line.
    const sharesEdges = format.hasPoints && width === 2 * height - 1;
    if (!sharesEdges && width !== 2 * height) {
        throw new Error(
            `${name} cannot be placed on a globe: there is no georeference, and sides of ${width} × ${height} are ` +
                `not the 2 : 1 of a whole body. Open the file with the option bounds: [west, south, east, north].`,
        );
    }
    const [, , right, top] = edgesOf(source);
    const [x, z] = [((width - +sharesEdges) * spacing.x) / 360, ((height - +sharesEdges) * spacing.z) / 180];
    const origin = [(spacing.x / 2 - placement.x - right) / 2 / x, (spacing.z / 2 - placement.z - top) / 2 / z];
    const georeference = new Georeference("EPSG:4326", "degrees", plainDegrees, origin, [x, 0, 0, z], 360);
    return new DerivedSource(source, { georeference }) as Source as MapSource;
}

/** The longitude and latitude at a position that counts samples of level 0, or NaNs where the projection fails. */
export function lonLatAt({ georeference, placement, spacing }: MapSource, u: number, v: number): number[] {
    try {
        return georeference.worldToLonLat(placement.x + u * spacing.x, placement.z + v * spacing.z);
    } catch {
        return [NaN, NaN];
    }
}

/** The reverse of `lonLatAt`. */
export function positionAt({ georeference, placement, spacing }: MapSource, lon: number, lat: number): number[] {
    try {
        const { x, z } = georeference.lonLatToWorld(lon, lat);
        return [(x - placement.x) / spacing.x, (z - placement.z) / spacing.z];
    } catch {
        return [NaN, NaN];
    }
}
