import type { IBody } from "./planet/body.js";

/** Converts between [longitude, latitude] in degrees and a map's own coordinates, as `proj4(definition)` does. */
export interface IProjection {
    forward(longitudeLatitude: number[]): number[];
    inverse(point: number[]): number[];
}

/**
 * Converts between the world and a source's map. North is +z, or −z if `scene` is given and is right-handed.
 * Longitudes and latitudes are those of WGS 84, and need the `projection` option where the file names no system.
 */
export interface IGeoreference {
    /** The map's coordinate system, such as "EPSG:4326", or null where the file does not name it. */
    readonly crs: string | null;
    mapToWorld(x: number, y: number, scene?: { useRightHandedSystem: boolean }): { x: number; z: number };
    worldToMap(x: number, z: number, scene?: { useRightHandedSystem: boolean }): [x: number, y: number];
    lonLatToWorld(
        longitude: number,
        latitude: number,
        scene?: { useRightHandedSystem: boolean },
    ): { x: number; z: number };
    worldToLonLat(
        x: number,
        z: number,
        scene?: { useRightHandedSystem: boolean },
    ): [longitude: number, latitude: number];
}

type Scene = { useRightHandedSystem: boolean } | undefined;

/** What a map's coordinates are. Those that are projected need a projection to become degrees. */
export type MapKind = "degrees" | "mercator" | "projected";

/** Two rows of two numbers. */
export type Matrix = readonly [number, number, number, number];

export function invert([a, b, c, d]: Matrix): Matrix {
    const determinant = a * d - b * c;
    return b || c ? [d / determinant, -b / determinant, -c / determinant, a / determinant] : [1 / a, 0, 0, 1 / d];
}

const northOf = (scene: Scene): number => (scene?.useRightHandedSystem ? -1 : 1);

/** A map laid flat in the world: a shift, and a scale along each axis of its raster. */
export class Georeference implements IGeoreference {
    private readonly toMap: Matrix;

    /**
     * @param origin The map point at x = z = 0.
     * @param toWorld From a step on the map to one along x and z.
     * @param period How far along the map's x the globe repeats, or 0 where it does not.
     * @param body What it is a map of, if not the Earth.
     */
    public constructor(
        public readonly crs: string | null,
        public readonly kind: MapKind,
        public readonly projection: IProjection | null,
        public readonly origin: readonly number[],
        private readonly toWorld: Matrix,
        public readonly period: number,
        public readonly body: IBody | null = null,
    ) {
        this.toMap = invert(toWorld);
    }

    /** Whether the map's axes are not the world's. */
    public get isRotated(): boolean {
        return this.toWorld[1] !== 0 || this.toWorld[2] !== 0 || this.toWorld[0] < 0;
    }

    public mapToWorld(x: number, y: number, scene?: Scene): { x: number; z: number } {
        const [a, b, c, d] = this.toWorld;
        const [east, north] = [x - this.origin[0], y - this.origin[1]];
        return { x: a * east + b * north + 0, z: northOf(scene) * (c * east + d * north) + 0 };
    }

    public worldToMap(x: number, z: number, scene?: Scene): [number, number] {
        const [a, b, c, d] = this.toMap;
        const north = northOf(scene) * z;
        return [this.origin[0] + (a * x + b * north), this.origin[1] + (c * x + d * north)];
    }

    public lonLatToWorld(longitude: number, latitude: number, scene?: Scene): { x: number; z: number } {
        const [x, y] = requireProjection(this).forward([longitude, latitude]);
        return this.mapToWorld(x, y, scene);
    }

    public worldToLonLat(x: number, z: number, scene?: Scene): [number, number] {
        const [longitude, latitude] = requireProjection(this).inverse(this.worldToMap(x, z, scene));
        return [longitude, latitude];
    }
}

/** A point of one map on another, or NaN where a projection cannot place it. */
export function reproject(point: number[], from: Georeference, to: Georeference): number[] {
    const [inverse, forward] = [from, to].map((each) => requireProjection(each));
    try {
        return forward.forward(inverse.inverse(point));
    } catch {
        return [NaN, NaN];
    }
}

export function requireProjection({
    projection,
    crs,
}: {
    projection: IProjection | null;
    crs: string | null;
}): IProjection {
    if (!projection) {
        const system = crs
            ? `${crs}, which is not built in`
            : "a system that its file does not name, or that is not built in";
        throw new Error(`The source is in ${system}. Open it with the projection option, such as proj4(definition).`);
    }
    return projection;
}
