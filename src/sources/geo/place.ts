import { check } from "../../core/checks.js";
import type { IPlacement, ISpacing } from "../../core/source.js";
import type { IRaster, IRasterGeoreference } from "../formats/raster.js";
import type { IOpenOptions, IProjection } from "../openOptions.js";
import { centred, toSpacing } from "../options.js";
import { Georeference, requireProjection, type MapSystem } from "./georeference.js";
import { earthRadius, mercator, radians } from "./mercator.js";

const mercatorCodes = [3857, 3785, 900913, 102100];
/** Of the WGS 84 ellipsoid. */
const eccentricitySquared = 0.00669438;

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
            bounds[0] < bounds[2] &&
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
    map: { system: MapSystem; projection: IProjection | null; crs: string | null },
): number[] {
    const pair = pairOf(origin);
    // No one means the few metres of open sea that such a pair would be in Web Mercator.
    const isDegrees =
        !Array.isArray(origin) || map.system === "degrees" || (map.system === "mercator" && Math.hypot(...pair) < 400);
    check(
        !isDegrees || Math.abs(pair[1]) <= 90,
        "The latitude of origin, its second number,",
        "from -90 to 90",
        pair[1],
    );
    return isDegrees ? requireProjection(map).forward(pair) : pair;
}

/** Where a raster lies in the world, and on its map. */
export function place(
    raster: IRaster,
    options: IOpenOptions,
): { spacing: ISpacing; placement: IPlacement; georeference: Georeference | null } {
    const { width, height } = raster;
    const onMap = raster.georeference ?? (options.bounds && georeferenceOfBounds(options.bounds, width, height));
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
    const [stepX, stepY] = [onMap.pixelSize[0], Math.abs(onMap.pixelSize[1])];
    check(stepX > 0, "The pixel width", "above 0, with columns that run eastward", stepX);
    const middle = [width, height].map((size, axis) => onMap.origin[axis] + (size / 2) * onMap.pixelSize[axis]);
    check(areNumbers(middle, 2), "The file's place on its map", "two finite numbers", middle);
    const system: MapSystem = !onMap.metresPerUnit
        ? "degrees"
        : mercatorCodes.includes(onMap.epsg!)
          ? "mercator"
          : "projected";
    const crs = onMap.epsg ? `EPSG:${onMap.epsg}` : null;
    const projection = projectionOf(system, middle, options.projection);
    const origin = options.origin ? originOnMap(options.origin, { system, projection, crs }) : middle;
    if (
        system === "projected" &&
        Math.hypot(...origin) < 200 &&
        Math.hypot(...middle) > 1e4 + width * stepX + height * stepY
    ) {
        throw new RangeError(`origin [${origin}] is far from the map. For degrees, pass { longitude, latitude }.`);
    }

    const [unitX, unitZ] = metresPerUnit(
        system,
        onMap,
        system === "mercator" ? mercator.inverse(origin)[1] : middle[1],
    );
    const spacing = toSpacing(options.spacing ?? { x: stepX * unitX, z: stepY * unitZ });
    const georeference = new Georeference(crs, system, projection, origin, [spacing.x / stepX, spacing.z / stepY]);
    const shift = georeference.mapToWorld(middle[0], middle[1]);
    const { x, z } = centred(width, height, spacing);
    return { spacing, placement: { x: x + shift.x, z: z + shift.z, isMap: true }, georeference };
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

function projectionOf(system: MapSystem, middle: number[], given: IProjection | undefined): IProjection | null {
    if (system === "degrees") {
        // Some maps run from 0° to 360°.
        const near = (longitude: number): number =>
            Math.abs(longitude - middle[0]) > 181
                ? longitude - 360 * Math.round((longitude - middle[0]) / 360)
                : longitude;
        const inverse = ([x, y]: number[]): number[] => [x > 181 ? x - 360 : x, y];
        return { forward: ([longitude, latitude]) => [near(longitude), latitude], inverse };
    }
    if (system === "projected" && given) {
        const [longitude, latitude] = given.inverse([...middle]);
        if (!(Math.abs(longitude) <= 360 && Math.abs(latitude) <= 90)) {
            throw new RangeError(
                "projection.inverse must turn the file's coordinates into degrees. Pass proj4(definition).",
            );
        }
    }
    return system === "mercator" ? mercator : (given ?? null);
}

function metresPerUnit(system: MapSystem, onMap: IRasterGeoreference, latitude: number): number[] {
    if (system === "projected") {
        return [onMap.metresPerUnit!, onMap.metresPerUnit!];
    }
    const cosine = Math.cos(latitude * radians);
    const flattening = 1 - eccentricitySquared * (1 - cosine ** 2);
    const degree = (earthRadius * radians) / Math.sqrt(flattening);
    return system === "mercator"
        ? [cosine, cosine]
        : [degree * cosine, (degree * (1 - eccentricitySquared)) / flattening];
}
