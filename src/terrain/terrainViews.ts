import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { cachePart, mayCache } from "../blocks/cache/cachePart.js";
import { plainSpread } from "../core/aim.js";
import { toError } from "../core/checks.js";
import { GroundTarget } from "../core/groundTarget.js";
import { Mapping, type IVector } from "../core/mapping.js";
import type { Preload } from "../core/source.js";
import type { TerrainCaches } from "../runtime/cache/terrainCaches.js";
import { drawingCamera } from "../runtime/cameras.js";
import { ClipmapManager, sumStats, type IClipmapStats, type IOwner, type IView } from "../runtime/clipmapManager.js";
import { focusPosition } from "../runtime/focus.js";
import type { DisplacedMesh } from "../runtime/passes/displacedMesh.js";
import { RingMesh } from "../runtime/ringMesh.js";
import type { Rings } from "../runtime/rings.js";
import type { ITextureClipmapOptions, TextureClipmap } from "../runtime/textureClipmap.js";
import { EyeLease } from "./eyeLease.js";
import { Seating, type IViewPool } from "./seating.js";
import type { Surface } from "./surface/surface.js";
import { TerrainView, type DetailRule, type IViewOptions } from "./terrainView.js";

export interface IClipmapTerrainStats extends IClipmapStats {
    /** Sets of stacks and rings: one, and one more for each camera that is far from the others. */
    readonly views: number;
    /** Rings that are switched on for the last pass. */
    readonly rings: number;
    /** Pieces of rings that the last pass drew, whole or in part. */
    readonly pieces: number;
    readonly triangles: number;
}

const mostViews = 4;

const place = (rings: Rings): void => rings.place();

/** A terrain's views, on one mesh. The first is the one that users see as the terrain's clipmaps, and others copy it. */
export class TerrainViews implements IView, IViewPool {
    public readonly first: TerrainView;
    public readonly all: TerrainView[];
    public preload: Preload | null = null;
    public cullingMargin = 0;

    private readonly ringMesh: RingMesh;
    private readonly ground: GroundTarget;
    private readonly seating: Seating;
    private readonly eyeLease: EyeLease;
    private readonly recipes = new Map<string, [options: ITextureClipmapOptions, finestLevel?: DetailRule]>();
    private caches: TerrainCaches | undefined;
    private lastMapping = new Mapping();
    private moves = 0;
    /** By views that have been closed. */
    private uploadedBefore = 0;
    private limit = mostViews;
    private lastDrawn: TerrainView;

    public constructor(
        private readonly owner: IOwner,
        private readonly surface: Surface,
        private readonly mesh: DisplacedMesh,
        public readonly options: IViewOptions,
    ) {
        const { layout } = options;
        const first = (this.first = this.lastDrawn = new TerrainView(owner.name, owner, surface, options));
        this.all = [first];
        this.ringMesh = new RingMesh(mesh, layout, first.maps, () => (this.lastDrawn = this.current), options.shape);
        this.ground = new GroundTarget(surface.query, surface.mapping);
        this.seating = new Seating(mesh, this.ground, this);
        this.eyeLease = new EyeLease(surface);
        first.heights._inView = () => this.current.heights;
        first.heights._onDisposeObservable.add(() => {
            mesh.isVisible = false;
            this.dispose();
        });
        // With no frames, nothing else would take back what the stacks have asked for.
        mesh.onEffectiveEnabledStateChangedObservable.add((isEnabled) => {
            this.all.forEach(({ viewer }) => (viewer.isEnabled = isEnabled));
            this.eyeLease.follow(this.strandedEye);
            this.clipmaps.forEach((clipmap) => clipmap._pauseIfUnwanted());
        });
        ClipmapManager.Get(surface.scene)._views.push(this);
    }

    /** The view of the camera being drawn. */
    public get current(): TerrainView {
        return this.all.length > 1 ? this.seating.viewOf(drawingCamera(this.surface.scene)) : this.first;
    }

    public get clipmaps(): TextureClipmap[] {
        return this.all.flatMap(({ maps }) => [...maps.values()]);
    }

    public get isSettled(): boolean {
        return this.first.heights.isSettled && this.clipmaps.every((clipmap) => clipmap.isSettled);
    }

    public get stats(): IClipmapTerrainStats {
        const { bytes, stats: drawn } = this.ringMesh;
        const { rings } = this.lastDrawn.rings.pieces;
        const stats = sumStats(this.clipmaps.map((clipmap) => clipmap.stats));
        const [gpuBytes, totalUploadedBytes] = [stats.gpuBytes + bytes, stats.totalUploadedBytes + this.uploadedBefore];
        return { ...stats, gpuBytes, totalUploadedBytes, views: this.all.length, rings, ...drawn };
    }

    /** Also waits for the views, maps and caches that are opened meanwhile, and not for those that are closed. */
    public async whenSettledAsync(): Promise<void> {
        const awaited = new Set<TextureClipmap>();
        for (let rest = [this.first.heights, ...this.clipmaps]; rest.length > 0;) {
            const waits = rest.map((clipmap) => {
                awaited.add(clipmap);
                return clipmap.whenSettledAsync().catch((error: Error) => {
                    if (!clipmap.isDisposed || clipmap === this.first.heights) {
                        throw error;
                    }
                });
            });
            await Promise.all(waits);
            rest = this.clipmaps.filter((clipmap) => !awaited.has(clipmap));
        }
    }

    /** Streams a source that is aligned with the heights, under a name that blocks find it by, until it is disposed. */
    public addMap(name: string, options: ITextureClipmapOptions, finestLevel?: DetailRule): TextureClipmap {
        const [clipmap] = this.all.map((view) => view.addMap(name, options, finestLevel));
        this.recipes.set(name, [options, finestLevel]);
        clipmap._inView = () => (clipmap._hasOwnFocus ? clipmap : (this.current.maps.get(name) ?? clipmap));
        clipmap._onDisposeObservable.add(() => {
            this.recipes.delete(name);
            this.all.forEach(({ maps }) => maps.get(name)?.dispose());
        });
        return clipmap;
    }

    public open(): TerrainView | null {
        const { all, owner, surface } = this;
        let view: TerrainView | null = null;
        try {
            if (all.length < this.limit) {
                view = new TerrainView(`${owner.name} view ${all.length + 1}`, owner, surface, this.options);
                this.recipes.forEach((recipe, name) => view!.addMap(name, ...recipe));
                all.push(view);
            }
            return view;
        } catch (error) {
            // The device has no room for the stacks.
            view?.dispose();
            this.limit = all.length;
            surface.report(toError(error));
            return null;
        }
    }

    public close(view: TerrainView): void {
        this.all.splice(this.all.indexOf(view), 1);
        this.lastDrawn = this.first;
        view.maps.forEach(({ stats }) => (this.uploadedBefore += stats.totalUploadedBytes));
        view.dispose();
    }

    public plan(fadeStep: number): void {
        const { all, first } = this;
        const { mapping, scene } = this.surface;
        const focus = first.heights._isFrozen ? first.heights._position : first.heights.focus;
        mapping.update();
        if (!mapping.equals(this.lastMapping)) {
            this.lastMapping = mapping.clone();
            this.moves++;
        }
        this.ground.revision = this.moves;
        for (let index = 0; index < all.length; index++) {
            const charts = all[index].heights._charts.all;
            for (let chart = 0; chart < charts.length; chart++) {
                this.ground.revision += charts[chart].stack.revisions[0];
            }
            all[index].viewer.forgetCameras();
        }
        if (!this.seating.plan(!focus, fadeStep)) {
            first.viewer.position.copyFrom(focusPosition(focus, scene));
        }
        first.viewer.isAimed = this.followMaterial() && first.viewer.isAimed;
        for (let index = 0; index < all.length; index++) {
            const view = all[index];
            view.viewer.isEnabled = this.mesh.isEnabled();
            view.viewer.preload = this.preload;
            for (let chart = 0; chart < view.allRings.length; chart++) {
                view.allRings[chart].pieces.margin = this.cullingMargin;
            }
            if (view !== first) {
                view.maps.forEach((map, name) => {
                    map.anisotropicFilteringLevel = first.maps.get(name)!.anisotropicFilteringLevel;
                });
            }
            view.plan();
        }
        first.viewer.isAimed = this.eyeLease.follow(this.strandedEye) && first.viewer.isAimed;
    }

    public present(): void {
        const { all } = this;
        for (let index = 0; index < all.length; index++) {
            all[index].allRings.forEach(place);
        }
        this.ringMesh.update(all);
        this.followMaterial();
        this.seating.present();
    }

    public dispose(): void {
        this.eyeLease.follow(null);
        const { _views: views } = ClipmapManager.Get(this.surface.scene);
        if (views.includes(this)) {
            views.splice(views.indexOf(this), 1);
            this.all.forEach((view) => view.dispose());
        }
    }

    /** Keeps the caches that the material wants, and says whether those are known. */
    private followMaterial(): boolean {
        const { material } = this.mesh;
        const part = cachePart.loaded;
        if (part) {
            (this.caches ??= new part.TerrainCaches(this.mesh, this)).follow(part.plansOf(material));
        }
        return !((material as NodeMaterial | null)?.buildIsInProgress && mayCache(material));
    }

    /** The main camera's eye, if it may be near the ground and the focus has left it. */
    private get strandedEye(): IVector | null {
        const { viewer, heights } = this.first;
        const sight = viewer.sights[0];
        const reach = 2 * this.options.layout.radius * heights._mapping.cellSize;
        const isLow = sight?.spread > 0 && !viewer.heights.isEmpty && sight.altitude - viewer.top < reach;
        return isLow && sight.spread < plainSpread && !heights._isPaused ? sight.eye : null;
    }
}
