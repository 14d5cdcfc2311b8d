import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkInteger } from "../core/checks.js";
import { maxRings, type RingLayout } from "../core/ringLayout.js";
import type { Source } from "../core/source.js";
import { maxDepth } from "../core/stackLayout.js";
import { alignSource } from "../sources/geo/align.js";
import { ClipmapGround, type IClipmapGroundOptions, type IGroundForm } from "./clipmapGround.js";
import { frameAsync } from "./framing/frame.js";
import type { IGroundBounds } from "./framing/survey.js";
import type { ITerrainMeshOptions } from "./mesh/meshOptions.js";
import type { ITerrainBrush } from "./surface/stamps.js";
import type { ISplinePoint } from "./surface/terrainSpline.js";
import { Surface } from "./surface/surface.js";

export interface IClipmapTerrainOptions extends IClipmapGroundOptions {
    /**
     * The number of rings. By default, as many as a bounded source needs to show whole. An endless one gets 9, and one
     * more for each level that `CreateDetailedHeights` has added.
     */
    levels?: number;
}

/** Flat ground of any size, drawn as nested rings that follow the focus and morph into each other. */
export class ClipmapTerrain extends ClipmapGround<ITerrainBrush, ISplinePoint> {
    public constructor(name: string, scene: Scene, options: IClipmapTerrainOptions) {
        super(name, scene, options, (heights, layout) => flatForm(heights, layout, options.levels));
    }

    /** Scales the terrain; y is the vertical exaggeration. A change uploads nothing. A terrain cannot be rotated. */
    public get scaling(): Vector3 {
        return this._mesh.scaling;
    }

    public set scaling(scaling: Vector3) {
        this._mesh.scaling = scaling;
    }

    public getClassName(): string {
        return "ClipmapTerrain";
    }

    /**
     * Puts a camera where it sees the terrain well, with a `minZ` and `maxZ` to fit: all of a bounded terrain, or the
     * ground around an endless one's origin. Gives the box around that ground, from a coarse level. Needs no render loop.
     */
    public frameAsync(camera: Camera): Promise<IGroundBounds> {
        return frameAsync(this._surface, camera, this._reach);
    }

    /**
     * The ground's world y, on the triangles of the finest level that has arrived there.
     * `null` outside the terrain, in a hole, and where nothing has arrived yet.
     */
    public getHeightAtCoordinates(x: number, z: number): number | null {
        return this._surface.heightAt(x, z);
    }

    /** The ground's world y at the finest level, which is fetched if need be. `null` outside and in a hole. */
    public getHeightAtCoordinatesAsync(x: number, z: number): Promise<number | null> {
        return this._surface.withPointAsync(x, z, () => this.getHeightAtCoordinates(x, z));
    }

    /** The upward normal of the triangle that `getHeightAtCoordinates` reads, written into `result` if there is one. */
    public getNormalAtCoordinates(x: number, z: number, result?: Vector3): Vector3 | null {
        const ground = this._surface.find(x, z);
        return ground && this._surface.normalOf(ground, result);
    }

    /** The normal at the finest level, which is fetched if need be. */
    public getNormalAtCoordinatesAsync(x: number, z: number): Promise<Vector3 | null> {
        return this._surface.withPointAsync(x, z, () => this.getNormalAtCoordinates(x, z));
    }

    /** The level that queries answer from at a point: 0 once the finest data is there, and `null` if they give `null`. */
    public getLevelAtCoordinates(x: number, z: number): number | null {
        return this._surface.find(x, z)?.cell.level ?? null;
    }

    /**
     * The cells that a rectangle reaches, as an ordinary mesh with the edits and holes that they have now: for decals,
     * export and navigation. It has at most 1,024 cells a side, and is yours to dispose. Needs no render loop.
     */
    public async createMeshAsync(options: ITerrainMeshOptions): Promise<Mesh> {
        const asked = { ...options };
        const { createMeshAsync } = await import(/* webpackChunkName: "mesh" */ "./mesh/terrainMesh.js");
        return createMeshAsync(this._surface, asked);
    }
}

function flatForm(heights: Source, layout: RingLayout, asked?: number): IGroundForm {
    if (heights.body) {
        throw new Error(
            "These heights are a planet's. A ClipmapPlanet takes them, but a ClipmapTerrain needs flat ones.",
        );
    }
    const isEndless = heights.width === Infinity;
    const longest = Math.max(heights.width, heights.height);
    const levels =
        asked ?? (isEndless ? Math.min(9 + heights.addedLevels, maxDepth - 1) : layout.ringsToCover(longest));
    checkInteger("levels", levels, 1, isEndless ? maxDepth - 1 : maxRings);
    return {
        heights,
        levels,
        mostRings: isEndless || asked ? levels : maxRings,
        align: (_, source) => alignSource(source, heights),
        createSurface: (mesh, signal) => new Surface(heights, mesh, levels + 1, signal),
    };
}
