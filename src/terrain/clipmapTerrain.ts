import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { abortError, check, checkInteger, checkOptions } from "../core/checks.js";
import { maxRings, RingLayout, rowPadding } from "../core/ringLayout.js";
import { asSource, type IClipmapSource, type Source } from "../core/source.js";
import { maxDepth } from "../core/stackLayout.js";
import { sumStats, type IClipmapStats } from "../runtime/clipmapManager.js";
import type { Focus } from "../runtime/focus.js";
import { Rings } from "../runtime/rings.js";
import { checkScene } from "../runtime/streamedObject.js";
import { TextureClipmap } from "../runtime/textureClipmap.js";
import { alignSource } from "../sources/geo/align.js";
import type { IFileSource } from "../sources/openOptions.js";
import { frameAsync } from "./framing/frame.js";
import type { IGroundBounds } from "./framing/survey.js";
import { Ground } from "./ground.js";
import { Picker } from "./picker.js";
import { retain, type ITerrainRetention } from "./retention.js";
import { Surface } from "./surface.js";
import { TerrainEdits } from "./terrainEdits.js";
import { forPicking } from "./pickingMaterial.js";
import { checkMaterial, TerrainMaterials, type TerrainDebugView } from "./terrainMaterials.js";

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

export interface IClipmapTerrainStats extends IClipmapStats {
    /** Rings that are switched on. */
    readonly rings: number;
    /** Pieces of rings that the last pass drew, whole or in part. */
    readonly pieces: number;
    readonly triangles: number;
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
    public readonly _ground: Ground;
    /** @internal */
    public readonly _materials: TerrainMaterials;

    private readonly mesh: Mesh;
    private readonly rings: Rings;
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

        // A pixel's normal comes from the finest level whose window covers it.
        const stackSize = Math.max(64, normalDetail * (gridSize + 1));
        const surface = (this.surface = new Surface(heights));
        // The outermost ring morphs into a level of its own.
        const stackOptions = { source: surface, stackSize, levels: this.levels + 1 };
        this.heightClipmap = new TextureClipmap(`${name} heights`, scene, stackOptions);
        this.mesh = createPatch(name, scene, layout);
        this.meshes = [this.mesh];
        surface.attach(this.mesh, this.disposal.signal);
        const mostRings = isEndless || levels ? this.levels : maxRings;
        this.rings = new Rings(this.mesh, this.heightClipmap, layout, mostRings);
        this.reach = layout.radius * 2 ** (mostRings - 1);
        this._ground = new Ground(surface, this.heightClipmap, this.disposal.signal);
        this.picker = new Picker(this._ground, this.mesh, this.heightClipmap, layout.radius * 2 ** this.levels);
        this.edits = new TerrainEdits(this._ground);
        this._adopt("heights", this.heightClipmap);
        if (draped) {
            this.drape("imagery", draped);
        }
        this._materials = new TerrainMaterials(
            this.mesh,
            imagery ? "imagery" : "ground",
            material,
            this.disposal.signal,
        );
        this.mesh.onDisposeObservable.add(() => this.dispose());
        this.heightClipmap._onRelease = () => this.dispose();
    }

    /** What the finest detail surrounds. `null` follows the active camera. */
    public get focus(): Focus {
        return this.heightClipmap.focus;
    }

    public set focus(focus: Focus) {
        this.rings.maps.forEach((clipmap) => (clipmap.focus = focus));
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

    /** What to put in a `GPUPicker`'s list for this terrain. Take it again after a change of material. */
    public get pickingEntry(): { mesh: Mesh; material: ShaderMaterial } {
        return { mesh: this.mesh, material: forPicking(this.material) };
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
        return this.rings.pieces.margin;
    }

    public set cullingMargin(margin: number) {
        check(margin >= 0, "cullingMargin", "0 or more", margin);
        this.rings.pieces.margin = Math.min(margin, 1e30);
    }

    /** Whether, as of the last frame, all that the focus needs is on the GPU and no fade is running. */
    public get isSettled(): boolean {
        return this.clipmaps.every((clipmap) => clipmap.isSettled);
    }

    public get isDisposed(): boolean {
        return this.disposal.signal.aborted;
    }

    /** A snapshot of the terrain's memory, traffic and geometry. */
    public get stats(): IClipmapTerrainStats {
        const { pieces, layout } = this.rings;
        const triangles = 2 * layout.patchSize ** 2 * pieces.patches;
        const stats = sumStats(this.clipmaps.map((clipmap) => clipmap.stats));
        const indices = this.mesh.getTotalIndices() * (this.mesh.getTotalVertices() > 65535 ? 4 : 2);
        const gpuBytes = stats.gpuBytes + this.rings.passes.holes.bytes + indices + 32 * this.mesh.getTotalVertices();
        return { ...stats, gpuBytes, rings: pieces.rings, pieces: pieces.drawn, triangles };
    }

    private get clipmaps(): TextureClipmap[] {
        return [...this.rings.maps.values()];
    }

    public getClassName(): string {
        return "ClipmapTerrain";
    }

    public getScene(): Scene {
        return this.scene;
    }

    /** Resolves when `isSettled` is true for the present focus. Needs no render loop. */
    public async whenSettledAsync(): Promise<void> {
        await Promise.all(this.clipmaps.map((clipmap) => clipmap.whenSettledAsync()));
    }

    /**
     * Puts a camera where it sees the terrain well, with a `minZ` and `maxZ` to fit: all of a bounded terrain, or the
     * ground around an endless one's origin. Gives the box around that ground, from a coarse level. Needs no render loop.
     */
    public frameAsync(camera: Camera): Promise<IGroundBounds> {
        return frameAsync(this._ground, camera, this.reach);
    }

    /**
     * The ground's world y, on the triangles of the finest level that has arrived there.
     * `null` outside the terrain, in a hole, and where nothing has arrived yet.
     */
    public getHeightAtCoordinates(x: number, z: number): number | null {
        return this._ground.heightAt(x, z);
    }

    /** The ground's world y at the finest level, which is fetched if need be. `null` outside and in a hole. */
    public getHeightAtCoordinatesAsync(x: number, z: number): Promise<number | null> {
        return this._ground.withPointAsync(x, z, () => this.getHeightAtCoordinates(x, z));
    }

    /** The upward normal of the triangle that `getHeightAtCoordinates` reads, written into `result` if there is one. */
    public getNormalAtCoordinates(x: number, z: number, result?: Vector3): Vector3 | null {
        return this._ground.heightAt(x, z) === null ? null : this._ground.normalToRef(result);
    }

    /** The normal at the finest level, which is fetched if need be. */
    public getNormalAtCoordinatesAsync(x: number, z: number): Promise<Vector3 | null> {
        return this._ground.withPointAsync(x, z, () => this.getNormalAtCoordinates(x, z));
    }

    /** The level that queries answer from at a point: 0 once the finest data is there, and `null` if they give `null`. */
    public getLevelAtCoordinates(x: number, z: number): number | null {
        return this._ground.heightAt(x, z) === null ? null : this._ground.query.level;
    }

    /** Loads the finest heights within `radius` of a point or a node, follows it, and keeps them until released. */
    public retain(target: Vector3 | Node, radius: number): ITerrainRetention {
        return retain(this._ground, target, radius);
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
        check(!this.rings.maps.has(name), "name", "one that none of the terrain's maps has yet", name);
        return this.drape(name, this.align("source", source), checkOptions(options).stackSize);
    }

    /** Draws the terrain in a depth renderer made with `new`. Those of `scene.enableDepthRenderer` need no call. */
    public addToDepthRenderer(renderer: DepthRenderer): void {
        this.rings.passes.addDepthRenderer(renderer);
    }

    /** The map that `addMap` gave this name. The heights and the imagery are named "heights" and "imagery". */
    public getMap(name: string): TextureClipmap | null {
        return this.rings.maps.get(name) ?? null;
    }

    /** Frees the meshes, the clipmaps and the default material. Sources and your own materials are left alone. */
    public dispose(): void {
        if (!this.isDisposed) {
            this.disposal.abort(abortError(`ClipmapTerrain "${this.name}"`));
            this.clipmaps.forEach((clipmap) => clipmap.dispose());
            this.mesh.dispose();
            this._materials.dispose();
        }
    }

    /** @internal Makes a clipmap one of the terrain's maps, until it is disposed. */
    public _adopt(name: string, clipmap: TextureClipmap, onRelease?: () => void): void {
        clipmap._owner = this;
        clipmap._frame.node = this.mesh;
        clipmap.focus = this.focus;
        clipmap._onRelease = () => {
            this.rings.maps.delete(name);
            onRelease?.();
        };
        this.rings.maps.set(name, clipmap);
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
        // An endless map needs enough levels to reach as far as the rings do.
        const reach = (this.gridSize * 2 ** this.levels * this.heights.spacing.x) / aligned.spacing.x;
        const levels = Math.min(Math.max(Math.ceil(Math.log2(reach / (stackSize ?? 512))) + 1, 1), maxDepth);
        const clipmap = new TextureClipmap(`${this.name} ${name}`, this.scene, { source: aligned, stackSize, levels });
        this._adopt(name, clipmap, () => aligned.dispose());
        return clipmap;
    }
}

/** The one patch of vertices that draws every piece of every ring. */
function createPatch(name: string, scene: Scene, layout: RingLayout): Mesh {
    const mesh = new Mesh(name, scene);
    // The blocks place a vertex by its index. With all positions 0, a pass that knows nothing of them draws nothing.
    const vertices = (layout.patchSize + 1) * (layout.patchSize + rowPadding);
    mesh.setVerticesData("position", new Float32Array(3 * vertices));
    // Babylon applies a shadow's normal bias, and a material's textures, only to a mesh that has these.
    mesh.setVerticesData("normal", new Float32Array(3 * vertices));
    mesh.setVerticesData("uv", new Float32Array(2 * vertices));
    mesh.setIndices(layout.patchIndices());
    mesh.alwaysSelectAsActiveMesh = true;
    mesh.receiveShadows = true;
    mesh.doNotSerialize = true;
    return mesh;
}
