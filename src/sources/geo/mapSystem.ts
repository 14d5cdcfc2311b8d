import type { IProjection } from "../../core/georeference.js";
import { earth, type IBody } from "../../core/planet/body.js";

/** A GeoTIFF's keys, by their names. */
export type GeoKeys = Record<string, number | undefined>;

/** What a map's coordinates mean. */
export interface IMapSystem {
    readonly epsg: number | null;
    /** Null for angles. */
    readonly metresPerUnit: number | null;
    /** Whether the file does not say, so that a side file may. */
    readonly isGuessed?: boolean;
    /** For angles that are not degrees. */
    readonly degreesPerUnit?: number;
    /** Absent for the Earth. */
    readonly body?: IBody;
    /** Absent where the coordinates are longitude and latitude already, or Web Mercator, or are not known. */
    readonly projection?: IProjection;
    /** The system in the words of a side file, for a copy of the raster to keep. */
    readonly wkt?: string;
}

export const mercatorCodes = [3857, 3785, 900913, 102100, 102113];
/** WGS 84 in two and three dimensions, NAD83 and ETRS89, which agree to a metre or two. */
export const plainDegreeCodes = [4326, 4979, 4269, 4258];

/** The body with these radii, unless it is the Earth. Its ellipsoids and spheres are all taken for WGS 84's. */
export function otherBody(radius: number, polarRadius: number): IBody | undefined {
    return radius > 0 && Math.abs(radius / earth.radius - 1) > 0.005
        ? { radius, eccentricitySquared: polarRadius > 0 ? Math.max(0, 1 - (polarRadius / radius) ** 2) : 0 }
        : undefined;
}

const footNames = /^(international|intl?)?(ft|foot|feet)(international|intl)?$/;
const surveyFootNames = /^(us(survey)?|survey)(ft|foot|feet)$|^(ft|foot|feet)(us|ussurvey)$/;
const lengthNames: [RegExp, number][] = [
    [/^(m|met(er|re)s?)$/, 1],
    [footNames, 0.3048],
    [surveyFootNames, 1200 / 3937],
    [/^(dm|decimet(er|re)s?)$/, 0.1],
    [/^(cm|centimet(er|re)s?)$/, 0.01],
    [/^(mm|millimet(er|re)s?)$/, 0.001],
    [/^(km|kilomet(er|re)s?)$/, 1000],
    [/^(fath|fathoms?)$/, 1.8288],
];

/** Metres in a unit of length, however its name is spelt. */
export function metresIn(name: unknown): number | undefined {
    const plain = `${name}`.toLowerCase().replace(/[^a-z]/g, "");
    return lengthNames.find(([names]) => names.test(plain))?.[1];
}

/** For a grid that names no units. It is in degrees if its cells are too small for metres, or it is exactly the globe. */
export function guessSystem([left, bottom, right, top]: readonly number[], cellSize: number): IMapSystem {
    const fitsGlobe = left >= -181 && right <= 361 && bottom >= -91 && top <= 91;
    const isAtZero = Math.abs(left) <= cellSize / 2 && Math.min(Math.abs(bottom), Math.abs(top)) <= cellSize / 2;
    const isDegrees = fitsGlobe && ((cellSize < 0.1 && !isAtZero) || (bottom <= -89 && right - left >= 359));
    return { epsg: null, metresPerUnit: isDegrees ? null : 1, isGuessed: true };
}
