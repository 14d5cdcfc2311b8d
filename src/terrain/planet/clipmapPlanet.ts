import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check, checkFinite } from "../../core/checks.js";
import { earth } from "../../core/planet/body.js";
import { latitudeOf, longitudeOf, lonLatToUp } from "../../core/planet/ellipsoid.js";
import type { PlanetNodeMapping } from "../../runtime/planet/planetNodeMapping.js";
import type { PlanetRadius } from "../../sources/planet/radius.js";
import { ClipmapGround, type IClipmapGroundOptions } from "../clipmapGround.js";
import { planetForm } from "./planetForm.js";

export interface IClipmapPlanetOptions extends IClipmapGroundOptions {
    /** By default that of the heights' own body, or else WGS 84's. */
    radius?: PlanetRadius;
    /** The height of the sea, or `null` for none. By default 0 on a body of the Earth's size, and otherwise none. */
    seaLevel?: number | null;
}

const up = new Float64Array(3);

/**
 * A whole body, from orbit to a footstep. Its axes are `GeospatialCamera`'s: z north, x at longitude 0, and 90° E at +y
 * in a right-handed scene and at −y in a left-handed one. Angles are geodetic degrees, and heights are over the ellipsoid.
 */
export class ClipmapPlanet extends ClipmapGround {
    public readonly radius: { readonly equatorial: number; readonly polar: number };

    public constructor(name: string, scene: Scene, options: IClipmapPlanetOptions) {
        super(name, scene, options, (heights, layout) => {
            checkSeaLevel(options.seaLevel ?? null);
            return planetForm(scene, heights, layout, options.radius);
        });
        const { radius, eccentricitySquared } = this.mapping.body;
        const { seaLevel = Math.abs(radius / earth.radius - 1) < 0.005 ? 0 : null } = options;
        this.radius = { equatorial: radius, polar: radius * Math.sqrt(1 - eccentricitySquared) };
        this.seaLevel = seaLevel;
        this._mesh.rotationQuaternion = Quaternion.Identity();
    }

    /** Turns the planet and all its maps about its centre. A change uploads nothing. */
    public get rotationQuaternion(): Quaternion {
        return (this._mesh.rotationQuaternion ??= Quaternion.FromEulerVector(this._mesh.rotation));
    }

    public set rotationQuaternion(rotation: Quaternion) {
        this._mesh.rotationQuaternion = rotation;
    }

    /** Where the ground is lower than this, the sea's surface is drawn in its place. `null` for no sea. */
    public get seaLevel(): number | null {
        const { seaLevel } = this.mapping;
        return seaLevel > -Infinity ? seaLevel : null;
    }

    public set seaLevel(level: number | null) {
        checkSeaLevel(level);
        this.mapping.seaLevel = level ?? -Infinity;
    }

    public getClassName(): string {
        return "ClipmapPlanet";
    }

    /** The point of the world at a height over a place, as the planet lies now. */
    public lonLatToWorld(longitude: number, latitude: number, height = 0, result = new Vector3()): Vector3 {
        checkFinite("longitude", longitude);
        check(typeof latitude === "number" && Math.abs(latitude) <= 90, "latitude", "from -90 to 90", latitude);
        checkFinite("height", height);
        return this.mapping.pointOver(lonLatToUp(longitude, latitude, up), height, result);
    }

    /** The place under a point of the world, with a longitude from −180 to 180, and the point's height. */
    public worldToLonLat(position: Vector3): [longitude: number, latitude: number, height: number] {
        const height = this.mapping.placeUnder(position, up);
        return [longitudeOf(up), latitudeOf(up), height];
    }

    /** The ellipsoid's normal under a point of the world. */
    public getUp(position: Vector3, result = new Vector3()): Vector3 {
        return this.mapping.upToRef(position, result);
    }

    private get mapping(): PlanetNodeMapping {
        return this._surface.mapping as PlanetNodeMapping;
    }
}

function checkSeaLevel(level: number | null): void {
    check(level === null || Number.isFinite(level), "seaLevel", "a finite number or null", level);
}
