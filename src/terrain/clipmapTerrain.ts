import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { abortError, check, checkInteger, checkOptions } from "../core/checks.js";
import { maxRings, RingLayout } from "../core/ringLayout.js";
import { asSource, type IClipmapSource, type Preload, type Source } from "../core/source.js";
import { maxDepth } from "../core/stackLayout.js";
import type { Focus } from "../runtime/focus.js";
import { DisplacedMesh } from "../runtime/passes/displacedMesh.js";
import { checkScene } from "../runtime/streamedObject.js";
import type { TextureClipmap } from "../runtime/textureClipmap.js";
import { alignSource } from "../sources/geo/align.js";
import type { IFileSource } from "../sources/openOptions.js";
import { frameAsync } from "./framing/frame.js";
import type { IGroundBounds } from "./framing/survey.js";
import { Picker } from "./surface/picker.js";
import { retain, type ITerrainRetention } from "./surface/retention.js";
import { Surface } from "./surface/surface.js";
import { TerrainEdits } from "./surface/terrainEdits.js";
import { checkMaterial, TerrainMaterials, type TerrainDebugView } from "./terrainMaterials.js";
import { TerrainViews, type IClipmapTerrainStats } from "./terrainViews.js";

export interface IClipmapTerrainOptions {
    heights: IClipmapSource;
    /** Colour to drape over the ground. */
    imagery?: IClipmapSource;
    /** Vertices along a ring's side: one less than a power of two, at least 15. 255 by default. */
    gridSize?: number;
    /**
     * The number of rings. By default, as many as a bounded source needs to show whole. An endless one gets 9, and one
     * more for each level that `CreateDetailedHeights` has added.
     */
    levels?: number;
    /** How many times finer than the triangles the shading normals can be: 1, 2 or 4. 2 by default. */
    normalDetail?: number;
    /** A node material that takes its position from the terrain's blocks, a `StandardMaterial` or a `PBRMaterial`. */
    material?: Material;
}

/** Ground of any size, drawn as nested rings that follow the focus and morph into each other. */
export class ClipmapTerrain {
    /** What draws the terrain, for render lists and the like. */
    public readonly meshes: readonly Mesh[];
    public readonly gridSize: number;
    /** The number of rings. */
    public readonly levels: number;
    public readonly heightClipmap: TextureClipmap;
    /** Brushes, holes, undo and saving. */
    public readonly edits: TerrainEdits;
    /** The heights with their edits and holes, for `CreateHeightsShape`, another terrain and all that takes a source. */
    public readonly surface: IFileSource;
    /** @internal */
    public readonly _surface: Surface;
    /** @internal */
    public readonly _views: TerrainViews;
    /** @internal */
    public readonly _materials: TerrainMaterials;

    private readonly mesh: DisplacedMesh;
    /** How far from the focus the rings can draw, in samples. */
    private readonly reach: number;
    private readonly heights: Source;
    private readonly picker: Picker;
    private readonly disposal = new AbortController();

    public constructor(
        public readonly name: string,
        private readonly scene: Scene,
        options: IClipmapTerrainOptions,
    ) {
        checkScene(scene);
        const heights = (this.heights = asSource("heights", options?.heights));
        check(heights.kind === "heights", "heights", "a source of heights", heights.kind);
        const { gridSize = 255, normalDetail = 2, levels, imagery, material = null } = options;
        const layout = new RingLayout((this.gridSize = gridSize));
        const isEndless = heights.width === Infinity;
        const longest = Math.max(heights.width, heights.height);
        this.levels =
            levels ?? (isEndless ? Math.min(9 + heights.addedLevels, maxDepth - 1) : layout.ringsToCover(longest));
        checkInteger("levels", this.levels, 1, isEndless ? maxDepth - 1 : maxRings);
        check([1, 2, 4].includes(normalDetail), "normalDetail", "1, 2 or 4", normalDetail);
        check(normalDetail < 4 || gridSize < 2047, "normalDetail", "1 or 2 at a gridSize of 2047", normalDetail);
        checkMaterial(material);
        const draped = imagery && this.align("imagery", imagery);
        check(!imagery || imagery.kind === "imagery", "imagery", "a source of imagery", imagery?.kind);

        const { signal } = this.disposal;
        const mostRings = isEndless || levels ? this.levels : maxRings;
        const mesh = (this.mesh = new DisplacedMesh(name, scene));
        const surface = (this._surface = new Surface(heights, mesh, this.levels + 1, signal));
        try {
            this._views = new TerrainViews(this, surface, mesh, {
                layout,
                levels: this.levels,
                mostRings,
                normalDetail,
            });
        } catch (error) {
            // The device has no room for the stacks.
            this.disposal.abort();
            mesh.dispose();
            throw error;
        }
        this.meshes = [mesh];
        this.surface = surface.source;
        this.heightClipmap = this._views.first.heights;
        this.reach = layout.radius * 2 ** (mostRings - 1);
        this.picker = new Picker(
            surface,
            mesh,
            (point) => this.heightClipmap._toUV(point),
            layout.radius * 2 ** this.levels,
        );
        this.edits = new TerrainEdits(surface);
        if (draped) {
            this.drape("imagery", draped);
        }
        this._materials = new TerrainMaterials(mesh, imagery ? "imagery" : "ground", material, signal);
        // The mesh is the terrain's node, which Babylon disposes with its parent or its scene.
        mesh.onDisposeObservable.add(() => this.dispose());
    }

    /** What the finest detail surrounds. `null` serves every active camera, by what it sees. */
    public get focus(): Focus {
        return this.heightClipmap.focus;
    }

    public set focus(focus: Focus) {
        this.heightClipmap.focus = focus;
    }

    /**
     * Whether only what the cameras see is loaded, or afterwards the ground all round them too. Until it is set, or after
     * `null`, each of the terrain's sources has its own: `"view"` for files, services and your own tiles, and `"around"`
     * for the rest.
     */
    public get preload(): Preload {
        return this._views.preload ?? this.heights.preload;
    }

    public set preload(preload: Preload | null) {
        check([null, "view", "around"].includes(preload), "preload", `"view", "around" or null`, preload);
        this._views.preload = preload;
    }

    /** Moves the terrain and all its maps. */
    public get position(): Vector3 {
        return this.mesh.position;
    }

    public set position(position: Vector3) {
        this.mesh.position = position;
    }

    /** Scales the terrain; y is the vertical exaggeration. A change uploads nothing. A terrain cannot be rotated. */
    public get scaling(): Vector3 {
        return this.mesh.scaling;
    }

    public set scaling(scaling: Vector3) {
        this.mesh.scaling = scaling;
    }

    /** What to put in a `GPUPicker`'s list for this terrain: its mesh. */
    public get pickingEntry(): Mesh {
        return this.mesh;
    }

    /** Assign `null` for the default material. */
    public get material(): Material {
        return this._materials.material;
    }

    public set material(material: Material | null) {
        this._materials.material = material;
    }

    /** Shows the triangles, the rings' levels or the morph factor, in place of the material. */
    public get debugView(): TerrainDebugView {
        return this._materials.debugView;
    }

    public set debugView(view: TerrainDebugView) {
        this._materials.debugView = view;
    }

    /** How far, in world units, your graph moves vertices. Pieces that far outside the view are still drawn. */
    public get cullingMargin(): number {
        return this._views.first.rings.pieces.margin;
    }

    public set cullingMargin(margin: number) {
        check(margin >= 0, "cullingMargin", "0 or more", margin);
        this._views.first.rings.pieces.margin = Math.min(margin, 1e30);
    }

    /** Whether, as of the last frame, all that the focus needs is on the GPU and no fade is running. */
    public get isSettled(): boolean {
        return this._views.isSettled;
    }

    public get isDisposed(): boolean {
        return this.disposal.signal.aborted;
    }

    /** A snapshot of the terrain's memory, traffic and geometry. */
    public get stats(): IClipmapTerrainStats {
        return this._views.stats;
    }

    public getClassName(): string {
        return "ClipmapTerrain";
    }

    public getScene(): Scene {
        return this.scene;
    }

    /** Whether the terrain is drawn. A disabled parent of its mesh counts, unless `checkAncestors` is false. */
    public isEnabled(checkAncestors = true): boolean {
        return this.mesh.isEnabled(checkAncestors);
    }

    /**
     * Shows or hides the terrain with its scatters. A disabled one loads nothing for its picture, except while
     * `whenSettledAsync` waits. Queries, rays, edits and colliders go on working.
     */
    public setEnabled(isEnabled: boolean): void {
        this.mesh.setEnabled(isEnabled);
    }

    /** Resolves when `isSettled` is true for the present focus. Needs no render loop. */
    public whenSettledAsync(): Promise<void> {
        return this._views.whenSettledAsync();
    }

    /**
     * Puts a camera where it sees the terrain well, with a `minZ` and `maxZ` to fit: all of a bounded terrain, or the
     * ground around an endless one's origin. Gives the box around that ground, from a coarse level. Needs no render loop.
     */
    public frameAsync(camera: Camera): Promise<IGroundBounds> {
        return frameAsync(this._surface, camera, this.reach);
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

    /** Loads the finest heights within `radius` of a point or a node, follows it, and keeps them until released. */
    public retain(target: Vector3 | Node, radius: number): ITerrainRetention {
        return retain(this._surface, target, radius);
    }

    /** Where a ray first meets the triangles that the queries read. */
    public pickWithRay(ray: Ray): PickingInfo {
        return this.picker.pickWithRay(ray);
    }

    /**
     * Streams imagery or data over the ground: by georeference where both it and the heights have one, and otherwise
     * stretched from edge to edge. In the terrain's material, a block that has this name reads it.
     */
    public addMap(name: string, source: IClipmapSource, options: { stackSize?: number } = {}): TextureClipmap {
        this.disposal.signal.throwIfAborted();
        check(!this._views.first.maps.has(name), "name", "one that none of the terrain's maps has yet", name);
        return this.drape(name, this.align("source", source), checkOptions(options).stackSize);
    }

    /** Puts the terrain in a depth renderer's `renderList`. One that has no list draws it with no call. */
    public addToDepthRenderer(renderer: DepthRenderer): void {
        const { renderList } = renderer.getDepthMap();
        if (renderList && !renderList.includes(this.mesh)) {
            renderList.push(this.mesh);
        }
    }

    /** The map that `addMap` gave this name. The heights and the imagery are named "heights" and "imagery". */
    public getMap(name: string): TextureClipmap | null {
        return this._views.first.maps.get(name) ?? null;
    }

    /** Frees the meshes, the clipmaps and the default material. Sources and your own materials are left alone. */
    public dispose(): void {
        if (!this.isDisposed) {
            this.disposal.abort(abortError(`ClipmapTerrain "${this.name}"`));
            this._views.dispose();
            this.mesh.dispose();
            this._materials.dispose();
        }
    }

    private align(option: string, source: IClipmapSource): Source {
        check(
            asSource(option, source, "OpenImageryAsync").kind !== "heights",
            option,
            "a source of imagery or data",
            source.kind,
        );
        return alignSource(source as Source, this.heights);
    }

    private drape(name: string, aligned: Source, stackSize?: number): TextureClipmap {
        const clipmap = this._views.addMap(name, { source: aligned, stackSize });
        clipmap._onDisposeObservable.add(() => aligned.dispose());
        return clipmap;
    }
}
