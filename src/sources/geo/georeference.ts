import type { IGeoreference, IProjection } from "../openOptions.js";

type Scene = { useRightHandedSystem: boolean } | undefined;

/** What a map's coordinates are. Those that are projected need the user's `projection` to become degrees. */
export type MapSystem = "degrees" | "mercator" | "projected";

const northOf = (scene: Scene): number => (scene?.useRightHandedSystem ? -1 : 1);

/** A map laid flat in the world: a shift and a scale along each axis. */
export class Georeference implements IGeoreference {
    /**
     * @param origin The map point at x = z = 0.
     * @param scale Metres in a map unit, along x and z.
     */
    public constructor(
        public readonly crs: string | null,
        public readonly system: MapSystem,
        public readonly projection: IProjection | null,
        public readonly origin: readonly number[],
        public readonly scale: readonly number[],
    ) {}

    public mapToWorld(x: number, y: number, scene?: Scene): { x: number; z: number } {
        return {
            x: (x - this.origin[0]) * this.scale[0],
            z: northOf(scene) * (y - this.origin[1]) * this.scale[1] + 0,
        };
    }

    public worldToMap(x: number, z: number, scene?: Scene): [number, number] {
        return [this.origin[0] + x / this.scale[0], this.origin[1] + (northOf(scene) * z) / this.scale[1]];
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

export function requireProjection({
    projection,
    crs,
}: {
    projection: IProjection | null;
    crs: string | null;
}): IProjection {
    if (!projection) {
        const system = crs ?? "a coordinate system that its file does not name";
        throw new Error(`The source is in ${system}. Open it with the projection option, such as proj4(definition).`);
    }
    return projection;
}
