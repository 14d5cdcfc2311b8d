import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check, checkFinite } from "../../core/checks.js";
import { createMapPoint, type MapPoint } from "../../core/mapping.js";
import { latitudeOf, longitudeOf } from "../../core/planet/ellipsoid.js";
import type { PlanetNodeMapping } from "../../runtime/planet/planetNodeMapping.js";
import type { PlanetRadius } from "../../sources/planet/radius.js";
import { ClipmapGround, type IClipmapGroundOptions } from "../clipmapGround.js";
import type { IGroundBounds } from "../framing/survey.js";
import type { PlanetMeshOptions } from "../mesh/meshOptions.js";
import type { IGround } from "../surface/surface.js";
import { fitClipPlanes } from "./clipPlanes.js";
import { framePlanetAsync } from "./framePlanet.js";
import { GeospatialCameras } from "./geospatialCameras.js";
import { toPlace } from "./place.js";
import type { PlanetBrush } from "./planetBrush.js";
import type { PlanetSplinePoint } from "./planetSplinePoint.js";
import { planetForm } from "./planetForm.js";
import type { PlanetSurface } from "./planetSurface.js";
import { sea } from "./sea.js";

export interface IClipmapPlanetOptions extends IClipmapGroundOptions {
    /** By default that of the heights' own body, or else WGS 84's. */
    radius?: PlanetRadius;
    /** The height of the sea, or `null` for none. By default 0 on a body of the Earth's size, and otherwise none. */
    seaLevel?: number | null;
}

const up = new Float64Array(3);
const point = createMapPoint();

/**
 * A whole body, from orbit to a footstep. Its axes are `GeospatialCamera`'s: z north, x at longitude 0, and 90° E at +y
 * in a right-handed scene and at −y in a left-handed one. Angles are geodetic degrees, and heights are over the ellipsoid.
 */
export class ClipmapPlanet extends ClipmapGround<PlanetBrush, PlanetSplinePoint> {
    public readonly radius: { readonly equatorial: number; readonly polar: number };
    /** Whether each frame keeps the `GeospatialCamera`s that draw it above the ground, and fits their clip planes. */
    public managesCameras = true;

    public constructor(name: string, scene: Scene, options: IClipmapPlanetOptions) {
        super(name, scene, options, (heights, layout) => {
            checkSeaLevel(options.seaLevel ?? null);
            return planetForm(scene, heights, layout, options);
        });
        const { radius, eccentricitySquared } = this.mapping.body;
        this.radius = { equatorial: radius, polar: radius * Math.sqrt(1 - eccentricitySquared) };
        this._mesh.rotationQuaternion = Quaternion.Identity();
        new GeospatialCameras(this._surface as PlanetSurface, this._mesh, () => this.managesCameras);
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
        if (level !== null) {
            this._materials.useSea(sea);
        }
    }

    public getClassName(): string {
        return "ClipmapPlanet";
    }

    /** The point of the world at a height over a place, as the planet lies now. */
    public lonLatToWorld(longitude: number, latitude: number, height = 0, result = new Vector3()): Vector3 {
        checkFinite("height", height);
        return this.mapping.pointOver(toPlace(longitude, latitude, up), height, result);
    }

    /** The place under a point of the world, with a longitude from −180 to 180, and the point's height. */
    public worldToLonLat(position: Vector3): [longitude: number, latitude: number, height: number] {
        const height = this.mapping.placeUnder(checkPosition(position), up);
        return [longitudeOf(up), latitudeOf(up), height];
    }

    /** The ellipsoid's normal under a point of the world. */
    public getUp(position: Vector3, result = new Vector3()): Vector3 {
        return this.mapping.upToRef(checkPosition(position), result);
    }

    /**
     * The ground's height over the ellipsoid, on the triangles of the finest level that has arrived there. Under a sea it
     * is the bed's. `null` in a hole, and where nothing has arrived yet.
     */
    public getHeightAtLonLat(longitude: number, latitude: number): number | null {
        return this.find(longitude, latitude)?.point[2] ?? null;
    }

    /** The height at the finest level, which is fetched if need be. `null` in a hole. */
    public getHeightAtLonLatAsync(longitude: number, latitude: number): Promise<number | null> {
        return this.withPlaceAsync(longitude, latitude, () => this.getHeightAtLonLat(longitude, latitude));
    }

    /** In the world, the outward normal of the triangle that `getHeightAtLonLat` reads. */
    public getNormalAtLonLat(longitude: number, latitude: number, result?: Vector3): Vector3 | null {
        const ground = this.find(longitude, latitude);
        return ground && this._surface.normalOf(ground, result);
    }

    /** The normal at the finest level, which is fetched if need be. */
    public getNormalAtLonLatAsync(longitude: number, latitude: number): Promise<Vector3 | null> {
        return this.withPlaceAsync(longitude, latitude, () => this.getNormalAtLonLat(longitude, latitude));
    }

    /** The level that queries answer from at a place: 0 once the finest data is there, and `null` if they give `null`. */
    public getLevelAtLonLat(longitude: number, latitude: number): number | null {
        return this.find(longitude, latitude)?.cell.level ?? null;
    }

    /**
     * Sets a camera's `minZ` by its height over the ground, and its `maxZ` beyond all that it can see of the scene's
     * planets. Call it before each frame.
     */
    public fitClipPlanes(camera: Camera): void {
        check(!!camera?.getScene && "minZ" in camera, "camera", "a camera", camera);
        fitClipPlanes(this._surface as PlanetSurface, camera);
    }

    /**
     * Puts a free, arc-rotate or geospatial camera where it sees the whole planet, from the side that it is on and with north
     * up, and fits its clip planes. Gives the box around the planet. Needs no render loop.
     */
    public frameAsync(camera: Camera): Promise<IGroundBounds> {
        return framePlanetAsync(this._surface as PlanetSurface, camera);
    }

    /**
     * The cells that a rectangle around a place reaches, as an ordinary mesh whose own y is up there, with the edits and
     * holes that they have now. Under a sea it is the bed. It has at most 1,024 cells a side, and is yours to dispose.
     */
    public async createMeshAsync(options: PlanetMeshOptions): Promise<Mesh> {
        const asked = { ...options };
        const { createMeshAsync } = await import(/* webpackChunkName: "planetMesh" */ "./planetMesh.js");
        return createMeshAsync(this._surface as PlanetSurface, asked);
    }

    private locate(longitude: number, latitude: number): MapPoint {
        return this.mapping.cube.locate(toPlace(longitude, latitude, up), point);
    }

    private find(longitude: number, latitude: number): IGround | null {
        return this._surface.findAt(this.locate(longitude, latitude));
    }

    private withPlaceAsync<T>(longitude: number, latitude: number, use: () => T): Promise<T> {
        return this._surface.withMapPointAsync(() => this.locate(longitude, latitude), use);
    }

    private get mapping(): PlanetNodeMapping {
        return this._surface.mapping as PlanetNodeMapping;
    }
}

function checkPosition(position: Vector3): Vector3 {
    const isFinite = Number.isFinite(position?.x) && Number.isFinite(position.y) && Number.isFinite(position.z);
    check(isFinite, "position", "a finite Vector3", position);
    return position;
}

function checkSeaLevel(level: number | null): void {
    check(level === null || Number.isFinite(level), "seaLevel", "a finite number or null", level);
}
