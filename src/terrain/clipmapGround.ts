import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { abortError, check, checkOptions } from "../core/checks.js";
import { RingLayout } from "../core/ringLayout.js";
import { asSource, type IClipmapSource, type Preload, type Source } from "../core/source.js";
import type { Focus } from "../runtime/focus.js";
import { DisplacedMesh } from "../runtime/passes/displacedMesh.js";
import type { IShape } from "../runtime/shape.js";
import { checkScene } from "../runtime/streamedObject.js";
import type { TextureClipmap } from "../runtime/textureClipmap.js";
import type { IFileSource } from "../sources/openOptions.js";
import { OverlayList } from "./overlays/overlayList.js";
import type { IOverlayOptions, TerrainOverlay } from "./overlays/terrainOverlay.js";
import { Picker } from "./surface/picker.js";
import { retain, type ITerrainRetention } from "./surface/retention.js";
import type { IBrushShape } from "./surface/stamps.js";
import type { Surface } from "./surface/surface.js";
import { TerrainEdits } from "./surface/terrainEdits.js";
import type { Sea } from "./terrainGraph.js";
import { checkMaterial, TerrainMaterials, type TerrainDebugView } from "./terrainMaterials.js";
import { TerrainViews, type IClipmapTerrainStats } from "./terrainViews.js";

/** The options that terrains and planets share. */
export interface IClipmapGroundOptions {
    heights: IClipmapSource;
    /** Colour to drape over the ground. */
    imagery?: IClipmapSource;
    /** Vertices along a ring's side: one less than a power of two, at least 15. 255 by default. */
    gridSize?: number;
    /** How many times finer than the triangles the shading normals can be: 1, 2 or 4. 2 by default. */
    normalDetail?: number;
    /** A node material that takes its position from the terrain's blocks, a `StandardMaterial` or a `PBRMaterial`. */
    material?: Material;
}

/** @internal What differs between flat ground and round. */
export interface IGroundForm {
    readonly heights: Source;
    /** The rings to report, and the most that may be drawn. */
    readonly levels: number;
    readonly mostRings: number;
    readonly shape?: IShape;
    /** For a planet that starts with a sea. */
    readonly sea?: Sea;
    /** Puts imagery or data where it belongs on the heights. The result is the caller's to dispose. */
    align(option: string, source: Source): Source;
    createSurface(mesh: Mesh, signal: AbortSignal): Surface;
}

/** What a `ClipmapTerrain` and a `ClipmapPlanet` share: nested rings that follow the focus and morph into each other. */
export abstract class ClipmapGround<Brush extends IBrushShape = never, Point = unknown> {
    public readonly name: string;
    /** What draws the terrain, for render lists and the like. */
    public readonly meshes: readonly Mesh[];
    public readonly gridSize: number;
    /** The number of rings. */
    public readonly levels: number;
    public readonly heightClipmap: TextureClipmap;
    /** Brushes, holes, splines, undo and saving. */
    public readonly edits: TerrainEdits<Brush, Point>;
    /** The heights with their edits and holes, for `CreateHeightsShape`, another terrain and all that takes a source. */
    public readonly surface: IFileSource;
    /** @internal */
    public readonly _surface: Surface;
    /** @internal */
    public readonly _views: TerrainViews;
    /** @internal */
    public readonly _materials: TerrainMaterials;

    /** @internal */
    protected readonly _mesh: DisplacedMesh;
    /** @internal How far from the focus the rings can draw, in samples. */
    protected readonly _reach: number;

    private readonly form: IGroundForm;
    private readonly picker: Picker;
    private readonly overlayList = new OverlayList(this);
    private readonly disposal = new AbortController();

    /** @internal */
    protected constructor(
        name: string,
        private readonly scene: Scene,
        options: IClipmapGroundOptions,
        createForm: (heights: Source, layout: RingLayout) => IGroundForm,
    ) {
        checkScene(scene);
        const heights = asSource("heights", options?.heights);
        check(heights.kind === "heights", "heights", "a source of heights", heights.kind);
        const { gridSize = 255, normalDetail = 2, imagery, material = null } = options;
        const layout = new RingLayout((this.gridSize = gridSize));
        check([1, 2, 4].includes(normalDetail), "normalDetail", "1, 2 or 4", normalDetail);
        check(normalDetail < 4 || gridSize < 2047, "normalDetail", "1 or 2 at a gridSize of 2047", normalDetail);
        checkMaterial(material);
        const { levels, mostRings, shape } = (this.form = createForm(heights, layout));
        this.name = name;
        this.levels = levels;
        const draped = imagery && this._align("imagery", imagery, "imagery");

        const { signal } = this.disposal;
        const mesh = (this._mesh = new DisplacedMesh(name, scene));
        const surface = (this._surface = this.form.createSurface(mesh, signal));
        try {
            this._views = new TerrainViews(this, surface, mesh, { layout, levels, mostRings, normalDetail, shape });
        } catch (error) {
            // The device has no room for the stacks.
            this.disposal.abort();
            mesh.dispose();
            throw error;
        }
        this.meshes = [mesh];
        this.surface = surface.source;
        this.heightClipmap = this._views.first.heights;
        this._reach = layout.radius * 2 ** (mostRings - 1);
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
        this._materials = new TerrainMaterials(mesh, !!imagery, material, signal, this.form.sea);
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
        return this._views.preload ?? this.form.heights.preload;
    }

    public set preload(preload: Preload | null) {
        check([null, "view", "around"].includes(preload), "preload", `"view", "around" or null`, preload);
        this._views.preload = preload;
    }

    /** Moves the terrain and all its maps. */
    public get position(): Vector3 {
        return this._mesh.position;
    }

    public set position(position: Vector3) {
        this._mesh.position = position;
    }

    /** What to put in a `GPUPicker`'s list for this terrain: its mesh. */
    public get pickingEntry(): Mesh {
        return this._mesh;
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
        return this._views.cullingMargin;
    }

    public set cullingMargin(margin: number) {
        check(margin >= 0, "cullingMargin", "0 or more", margin);
        this._views.cullingMargin = Math.min(margin, 1e30);
    }

    /** Whether, as of the last frame, all that the focus needs is on the GPU and no fade is running. */
    public get isSettled(): boolean {
        return this._views.isSettled && !this.overlayList.pending;
    }

    public get isDisposed(): boolean {
        return this.disposal.signal.aborted;
    }

    /** Those that `addOverlay` has added, from the bottom up. */
    public get overlays(): readonly TerrainOverlay[] {
        return this.overlayList.all;
    }

    /** A snapshot of the terrain's memory, traffic and geometry. */
    public get stats(): IClipmapTerrainStats {
        return this._views.stats;
    }

    public abstract getClassName(): string;

    public getScene(): Scene {
        return this.scene;
    }

    /** Whether the terrain is drawn. A disabled parent of its mesh counts, unless `checkAncestors` is false. */
    public isEnabled(checkAncestors = true): boolean {
        return this._mesh.isEnabled(checkAncestors);
    }

    /**
     * Shows or hides the terrain with its scatters. A disabled one loads nothing for its picture, except while
     * `whenSettledAsync` waits. Queries, rays, edits and colliders go on working.
     */
    public setEnabled(isEnabled: boolean): void {
        this._mesh.setEnabled(isEnabled);
    }

    /** Resolves when `isSettled` is true for the present focus. Needs no render loop. */
    public whenSettledAsync(): Promise<void> {
        return this.overlayList.pending?.then(() => this.whenSettledAsync()) ?? this._views.whenSettledAsync();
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
        const clipmap = this.drape(name, this._align("source", source), checkOptions(options).stackSize);
        if (name === "imagery" && source.kind === "imagery") {
            this._materials.useImagery(true);
        }
        return clipmap;
    }

    /**
     * Lays imagery over whatever material the terrain has, placed as `addMap` would place it. Where it is clear, and beyond
     * its edges, the ground shows. A pixel costs the same however many overlays there are.
     */
    public addOverlay(name: string, source: IClipmapSource, options: IOverlayOptions = {}): TerrainOverlay {
        this.disposal.signal.throwIfAborted();
        return this.overlayList.add(name, source, options);
    }

    /** Puts the terrain in a depth renderer's `renderList`. One that has no list draws it with no call. */
    public addToDepthRenderer(renderer: DepthRenderer): void {
        const { renderList } = renderer.getDepthMap();
        if (renderList && !renderList.includes(this._mesh)) {
            renderList.push(this._mesh);
        }
    }

    /** The map that `addMap` gave this name. The heights and the imagery are named "heights" and "imagery". */
    public getMap(name: string): TextureClipmap | null {
        return this._views.first.maps.get(name) ?? null;
    }

    /** @internal */
    public _align(option: string, source: IClipmapSource, wanted?: "imagery"): Source {
        const { kind } = asSource(option, source, "OpenImageryAsync");
        check(
            wanted ? kind === wanted : kind !== "heights",
            option,
            `a source of ${wanted ?? "imagery or data"}`,
            kind,
        );
        const laid = (source as Source).layOn?.(this.form.heights, this.scene.useRightHandedSystem);
        return laid ?? this.form.align(option, source as Source);
    }

    /** Frees the meshes, the clipmaps and the default material. Sources and your own materials are left alone. */
    public dispose(): void {
        if (!this.isDisposed) {
            this.disposal.abort(abortError(`${this.getClassName()} "${this.name}"`));
            this.overlays.forEach((overlay) => overlay.dispose());
            this._views.dispose();
            this._mesh.dispose();
            this._materials.dispose();
        }
    }

    private drape(name: string, aligned: Source, stackSize?: number): TextureClipmap {
        const clipmap = this._views.addMap(name, { source: aligned, stackSize });
        clipmap._onDisposeObservable.add(() => {
            aligned.dispose();
            if (name === "imagery") {
                this._materials.useImagery(false);
            }
        });
        return clipmap;
    }
}
