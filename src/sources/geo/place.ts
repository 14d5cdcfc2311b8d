import { check } from "../../core/checks.js";
import type { IPlacement, ISpacing } from "../../core/source.js";
import type { IRaster, IRasterGeoreference } from "../formats/raster.js";
import type { IOpenOptions } from "../openOptions.js";
import { centred, toSpacing } from "../options.js";
import {
    Georeference,
    type IProjection,
    invert,
    requireProjection,
    type MapKind,
    type Matrix,
} from "../../core/georeference.js";
import { earth } from "../../core/planet/body.js";
import { mercatorCodes, type IMapSystem } from "./mapSystem.js";
import { earthRadius, mercator, mercatorSide, radians } from "./mercator.js";

/** Nearer to a pole, a degree of longitude has next to no length. */
const highestLatitude = 89.9;
const plainDegrees: IMapSystem = { epsg: 4326, metresPerUnit: null };

const areNumbers = (values: unknown, count: number): boolean =>
    Array.isArray(values) && values.length === count && values.every(Number.isFinite);

export function checkMapOptions({ spacing = 1, origin, bounds, projection }: IOpenOptions): void {
    toSpacing(spacing);
    if (origin !== undefined) {
        check(areNumbers(pairOf(origin), 2), "origin", "[x, y] or { longitude, latitude }", origin);
    }
    if (bounds !== undefined) {
        const isValid =
            areNumbers(bounds, 4) &&
            bounds[0] !== bounds[2] &&
            bounds[0] - bounds[2] < 360 &&
            bounds[1] < bounds[3] &&
            bounds[1] >= -90 &&
            bounds[3] <= 90;
        check(isValid, "bounds", "[west, south, east, north] in degrees", String(bounds));
    }
    if (projection !== undefined) {
        const isValid = typeof projection?.forward === "function" && typeof projection.inverse === "function";
        check(isValid, "projection", "a converter with forward and inverse, such as proj4(definition)", projection);
    }
}

function pairOf(origin: NonNullable<IOpenOptions["origin"]>): number[] {
    const { longitude, latitude } = (origin ?? {}) as { longitude: number; latitude: number };
    return Array.isArray(origin) ? origin : [longitude, latitude];
}

/** The `origin` option in a map's own coordinates. */
export function originOnMap(
    origin: NonNullable<IOpenOptions["origin"]>,
    map: { kind: MapKind; projection: IProjection | null; crs: string | null },
): number[] {
    const pair = pairOf(origin);
    // No one means the few metres of open sea that such a pair would be in Web Mercator.
    const isDegrees =
        !Array.isArray(origin) || map.kind === "degrees" || (map.kind === "mercator" && Math.hypot(...pair) < 400);
    check(
        !isDegrees || Math.abs(pair[1]) <= 90,
        "The latitude of origin, its second number,",
        "from -90 to 90",
        pair[1],
    );
    return isDegrees ? requireProjection(map).forward(pair) : pair;
}

/** Bounds whose east lies east of their west, which is beyond 180° where they cross the date line. */
export function unwrapped([west, south, east, north]: readonly number[]): [number, number, number, number] {
    return [west, south, east < west ? east + 360 : east, north];
}

export interface IPlace {
    readonly spacing: ISpacing;
    readonly spacingAliases?: readonly ISpacing[];
    readonly placement: IPlacement;
    readonly georeference: Georeference | null;
}

/** Where a raster lies in the world, and on its map. */
export function place(
    raster: Pick<IRaster, "width" | "height" | "georeference"> & Partial<IRaster>,
    options: IOpenOptions,
): IPlace {
    const { width, height } = raster;
    const onMap =
        raster.georeference ?? (options.bounds && georeferenceOfBounds(unwrapped(options.bounds), width, height));
    if (!onMap) {
        check(
            !options.origin,
            "origin",
            "left out where there is no georeference and no bounds",
            options.origin && pairOf(options.origin),
        );
        // An SRTM tile that has lost its name is still one degree a side.
        const spacing = toSpacing(
            options.spacing ?? (raster.format === "SRTM" ? (earthRadius * radians) / (height - 1) : 1),
        );
        return { spacing, placement: centred(width, height, spacing), georeference: null };
    }
    const [[stepX, stepY], [rowX, columnY] = [0, 0]] = [onMap.pixelSize, onMap.rotation];
    const middle = [
        onMap.origin[0] + (width / 2) * stepX + (height / 2) * rowX,
        onMap.origin[1] + (width / 2) * columnY + (height / 2) * stepY,
    ];
    check(areNumbers(middle, 2), "The file's place on its map", "two finite numbers", middle);
    const kind: MapKind = !onMap.metresPerUnit
        ? "degrees"
        : mercatorCodes.includes(onMap.epsg!)
          ? "mercator"
          : "projected";
    const crs = onMap.epsg ? `EPSG:${onMap.epsg}` : null;
    const period = { degrees: 360 / (onMap.degreesPerUnit ?? 1), mercator: mercatorSide, projected: 0 }[kind];
    const projection = period
        ? aroundGlobe(kind === "mercator" ? mercator : onMap.projection, period, middle[0], Math.abs(width * stepX))
        : (checked(options.projection, middle) ?? usable(onMap.projection, middle));
    // A pair is in the file's own degrees, whatever their datum.
    const isOwn = kind === "degrees" && Array.isArray(options.origin);
    const toOrigin = isOwn ? aroundGlobe(undefined, period, middle[0], 0) : projection;
    const origin = options.origin ? originOnMap(options.origin, { kind, projection: toOrigin, crs }) : middle;
    const span = width * Math.hypot(stepX, columnY) + height * Math.hypot(rowX, stepY);
    if (kind === "projected" && Math.hypot(...origin) < 200 && Math.hypot(...middle) > 1e4 + span) {
        throw new RangeError(`origin [${origin}] is far from the map. For degrees, pass { longitude, latitude }.`);
    }

    const spacingIn = ([unitX, unitY]: number[]): ISpacing => ({
        x: Math.hypot(stepX * unitX, columnY * unitY),
        z: Math.hypot(rowX * unitX, stepY * unitY),
    });
    const spacing = toSpacing(options.spacing ?? spacingIn(metresPerUnit(kind, onMap, origin)));
    // Edits are saved under the spacing at the middle, which no origin changes. Version 1 and 2 files may have been
    // saved where the raster was taken to be in the Earth's degrees, in metres, or on no map.
    const aliases = [metresPerUnit(kind, onMap, middle), metresPerUnit("degrees", plainDegrees, middle), [1, 1]].map(
        spacingIn,
    );
    const spacingAliases = (
        options.spacing ? [spacing] : [...aliases, spacing, ...(raster.isPlacedBeside ? [toSpacing(1)] : [])]
    ).map(({ x, z }) => ({ x: x / spacing.x, z: z / spacing.z }));
    const up = isTopDown(onMap) ? -1 : 1;
    const [a, b, c, d] = invert([stepX, up * rowX, columnY, up * stepY]);
    const toWorld: Matrix = [a * spacing.x, b * spacing.x, c * spacing.z, d * spacing.z];
    check(areNumbers(toWorld, 4), "The size of a pixel on the map", "above 0", onMap.pixelSize);
    const georeference = new Georeference(crs, kind, projection, origin, toWorld, period, onMap.body);
    const shift = georeference.mapToWorld(middle[0], middle[1]);
    const { x, z } = centred(width, height, spacing);
    check(areNumbers([x + shift.x, z + shift.z], 2), "The size of the map", "finite", [spacing.x, spacing.z]);
    return { spacing, spacingAliases, placement: { x: x + shift.x, z: z + shift.z, isMap: true }, georeference };
}

/** Whether the first row is the top one, when the map is seen from above with the columns running to the right. */
export function isTopDown(onMap: IRasterGeoreference | null): boolean {
    const [rowX, columnY] = onMap?.rotation ?? [0, 0];
    return !onMap || onMap.pixelSize[0] * onMap.pixelSize[1] < rowX * columnY;
}

function georeferenceOfBounds(
    [west, south, east, north]: readonly number[],
    width: number,
    height: number,
): IRasterGeoreference {
    return {
        origin: [west, north],
        pixelSize: [(east - west) / width, (south - north) / height],
        epsg: 4326,
        metresPerUnit: null,
    };
}

/** Finds a longitude on the turn of the globe that a raster lies on, as some run from 0° to 360° or over the date line. */
function aroundGlobe(plain: IProjection | undefined, period: number, middle: number, span: number): IProjection {
    // A raster of the whole globe overhangs it a little, and both its edges can be named.
    const slack = period / 360;
    const limit = Math.abs(middle) + span / 2 > period / 2 + slack || span < period / 2 ? 180 : 181;
    return {
        forward(point) {
            const [x, y] = plain?.forward(point) ?? point;
            return [Math.abs(x - middle) > period / 2 + slack ? x - period * Math.round((x - middle) / period) : x, y];
        },
        inverse(point) {
            const [longitude, latitude] = plain?.inverse(point) ?? point;
            const isBeyond = Math.abs(longitude) > limit + 1e-9;
            return [isBeyond ? longitude - 360 * Math.sign(longitude) : longitude, latitude];
        },
    };
}

/** Null for a file's own projection that cannot place the file, as one with damaged parameters cannot. */
function usable(own: IProjection | undefined, middle: number[]): IProjection | null {
    try {
        return own && areNumbers(own.inverse(middle), 2) ? own : null;
    } catch {
        return null;
    }
}

function checked(given: IProjection | undefined, middle: number[]): IProjection | undefined {
    const [longitude, latitude] = given?.inverse([...middle]) ?? [0, 0];
    if (!(Math.abs(longitude) <= 360 && Math.abs(latitude) <= 90)) {
        throw new RangeError(
            "projection.inverse must turn the file's coordinates into degrees. Pass proj4(definition).",
        );
    }
    return given;
}

/** Metres in a unit of the map, along its x and y, at one point. */
function metresPerUnit(kind: MapKind, system: IMapSystem, point: number[]): number[] {
    if (kind !== "degrees") {
        const unit = kind === "mercator" ? Math.cos(mercator.inverse(point)[1] * radians) : system.metresPerUnit!;
        return [unit, unit];
    }
    const { body: { radius, eccentricitySquared } = earth, degreesPerUnit = 1 } = system;
    const cosine = Math.cos(Math.min(Math.abs(point[1] * degreesPerUnit), highestLatitude) * radians);
    const flattening = 1 - eccentricitySquared * (1 - cosine ** 2);
    const unit = (radius * radians * degreesPerUnit) / Math.sqrt(flattening);
    return [unit * cosine, (unit * (1 - eccentricitySquared)) / flattening];
}
