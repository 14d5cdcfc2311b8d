import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { abortError, check } from "../../core/checks.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import type { IScatterOutput } from "../../core/scatter/field.js";
import { DensityInput } from "../../core/scatter/inputs.js";
import { instanceBytes, pageLength } from "../../core/scatter/pool.js";
import type { CompleteRules } from "../../core/scatter/rules.js";
import { ClipmapManager, type IClipmapStats, type IView } from "../../runtime/clipmapManager.js";
import { hasDevice } from "../../runtime/gpuTexture.js";
import type { Rings } from "../../runtime/rings.js";
import { StreamedObject } from "../../runtime/streamedObject.js";
import type { ClipmapGround } from "../clipmapGround.js";
import { placeWeights } from "../layers/placeWeights.js";
import type { TerrainOverlay } from "../overlays/terrainOverlay.js";
import { surfaceOf, type Surface } from "../surface/surface.js";
import type { TerrainView } from "../terrainView.js";
import { readAvoided } from "./avoidance.js";
import { FarForest } from "./farForest.js";
import { FeetShader } from "./feetShader.js";
import { ScatterInstances, type IScatterInstance } from "./instances.js";
import { ScatterLevels } from "./levels.js";
import type { IScatterWind } from "./looks/wind.js";
import { ScatterHoldings } from "./scatterHoldings.js";
import { ScatterInView } from "./scatterInView.js";
import { readScatterOptions, type IScatterOptions } from "./scatterOptions.js";
import type { IScatterCollider } from "./touch/collider.js";
import { InstanceEdits, type IScatterPlacement } from "./touch/instanceEdits.js";
import { ScatterPicker } from "./touch/scatterPicker.js";

/** Another kind to keep away from. */
export interface IScatterAvoidance {
    scatter: TerrainScatter;
    /** The least distance between two feet, in world units. By default, that at which the largest of both kinds just touch. */
    distance?: number;
}

/** Options of a `TerrainScatter`. */
export interface ITerrainScatterOptions extends IScatterOptions {
    /** Earlier scatters of the same terrain, whose instances this one's keep away from. */
    avoid?: readonly (TerrainScatter | IScatterAvoidance)[];
}

export interface ITerrainScatterStats extends IClipmapStats {
    /** Instances that are held for the main camera: all that are near, and some of those beyond `thinFrom`. */
    readonly instances: number;
    /** Instances that the last pass drew. One that is fading between two levels of detail counts twice. */
    readonly drawnInstances: number;
}

/** Plants that end nearer than this are too low to colour a landscape. */
const leastForestRange = 400;

/** Instances of a mesh, spread over a terrain around its focus. Its own `focus`, if set, takes the terrain's place. */
export class TerrainScatter extends StreamedObject {
    /** What draws the instances, one mesh for each part of each level of detail: for shadow generators and other render lists. */
    public readonly meshes: readonly Mesh[];

    /** @internal */
    public readonly _instances: ScatterInstances;
    /** @internal */
    public readonly _levels: ScatterLevels;
    /** @internal */
    public readonly _edits: InstanceEdits;
    /** @internal */
    public readonly _collider: IScatterCollider | null;

    private readonly surface: Surface;
    private readonly rules: CompleteRules;
    private readonly layerNames: readonly string[];
    private readonly holdings: ScatterHoldings;
    private readonly shader: FeetShader;
    private readonly farForest: FarForest | null;
    private readonly picker: ScatterPicker;
    private readonly disposal = new AbortController();
    private readonly disown: () => void;
    /** The layers that `layerNames` were last looked up in. */
    private cover: LayerCover | null;
    private hasFollowed = false;

    public constructor(name: string, terrain: ClipmapGround, options: ITerrainScatterOptions) {
        super(name, surfaceOf(terrain, "The second argument").scene);
        const surface = (this.surface = surfaceOf(terrain));
        const { scene } = surface;
        const { signal } = this.disposal;
        const engine = scene.getEngine();
        const replaysDraws = engine.isWebGPU && !(engine as WebGPUEngine).compatibilityMode;
        check(!replaysDraws, "The engine's compatibilityMode", "true, its default, for a scatter", false);
        const { rules, layerNames, isPickable, collider } = readScatterOptions(name, options, surface.cover);
        const { densityMap, avoid = [], colorsGround } = options;
        [this.rules, this.layerNames, this._collider] = [rules, layerNames, collider];
        const levels = (this._levels = new ScatterLevels(name, scene, options, rules, terrain.meshes[0]));
        const avoided = readAvoided(avoid, levels.width, this.isSibling);
        const map = densityMap === undefined ? null : terrain._align("densityMap", densityMap);
        const density = map && new DensityInput(placeWeights(map, [0], surface));
        signal.addEventListener("abort", () => map?.dispose());
        this.cover = surface.cover;
        this._instances = new ScatterInstances(surface, { rules, layerNames, density, avoided }, signal);

        const views = terrain._views;
        const shader = (this.shader = new FeetShader(scene, views.options.shape));
        const radius = rules.scale[1] * (levels.radius + levels.looks.reach);
        const output: IScatterOutput = {
            write: () => this._countUpload(pageLength * instanceBytes),
            onError: (error, isFinal) => (isFinal ? this._reportOnce(error) : this._report(error, false)),
            onThrow: (error) => this._reportOnce(surface.reportThrown(error)),
        };
        const create = (view: TerrainView, rings: Rings): ScatterInView =>
            new ScatterInView(view, rings, { name, placer: this._instances.placer, radius, shader, output });
        this.holdings = new ScatterHoldings(views, rules.range, create);
        // The first view's memory is taken now, where a lack of it can be thrown.
        void this.holdings.all[0].textures;
        this.meshes = levels.createMeshes(this.holdings, views.options.shape);
        this.meshes.forEach((mesh) => mesh.onDisposeObservable.add(() => this.dispose()));
        const edits = (this._edits = new InstanceEdits(String(name), terrain, this._instances, signal));
        const listFoci = (): Vector3[] => (this.hasFollowed ? this.inViews.map(({ view }) => this.focusOf(view)) : []);
        this.picker = new ScatterPicker(this, terrain, {
            instances: this._instances,
            edits,
            parts: levels.parts,
            listFoci,
        });
        this.isPickable = isPickable;
        const isForest = (colorsGround ?? rules.range >= leastForestRange) && hasDevice(engine);
        this.farForest =
            isForest && levels.impostor ? new FarForest(name, terrain, rules, this._instances, levels.impostor) : null;
        this._owner = terrain;
        this._viewer = views.first.viewer;
        this.disown = surface.own(() => this.dispose());
        ClipmapManager.Get(scene)._views.push(this.afterRings);
        this._start();
    }

    public override get stats(): ITerrainScatterStats {
        const instances = this.holdings.first
            .flatMap(({ field }) => field.tree.shown)
            .reduce((sum, { count }) => sum + count, 0);
        return { ...super.stats, instances, drawnInstances: this._levels.drawn };
    }

    /** What `colorsGround` has added to the terrain's overlays, if anything. */
    public get groundOverlay(): TerrainOverlay | null {
        return this.farForest?.overlay.isDisposed === false ? this.farForest.overlay : null;
    }

    /** What sways the instances, if `wind` was given. Its members can be changed at any time. */
    public get wind(): IScatterWind | null {
        return this._levels.looks.wind;
    }

    /** Whether `scene.pick`, `scene.pickWithRay` and pointer events hit the instances that are drawn, as `meshes[0]`. */
    public get isPickable(): boolean {
        return this.meshes[0].isPickable;
    }

    public set isPickable(isPickable: boolean) {
        this.meshes[0].isPickable = isPickable;
    }

    public getClassName(): string {
        return "TerrainScatter";
    }

    /**
     * The instances within `radius` of a point, measured on the map, whether they are drawn or not. By default, all those
     * in range of the focus as of the last frame. Where a rule needs finest data that has not been loaded, it gives none.
     */
    public getInstances(center: Vector3 = this._position, radius = this.rules.range): IScatterInstance[] {
        return this._instances.near(center, radius === Infinity ? this.rules.range : radius);
    }

    /** All the instances within `radius` of a point, once the finest data there has been loaded. Needs no camera and no frame. */
    public getInstancesAsync(center: Vector3, radius: number): Promise<IScatterInstance[]> {
        return this._instances.nearAsync(center, radius);
    }

    /** The instance that has an id, if `getInstances` would give it. */
    public getInstanceById(id: string): IScatterInstance | null {
        return this._edits.find(id) ?? this._instances.find(id);
    }

    /**
     * Where a ray first meets the triangles of an `instance`, drawn or not, unless the ground comes first. A ray with no
     * length reaches those within `range` of its origin or of the focus. Needs no camera and no frame.
     */
    public pickWithRay(ray: Ray): PickingInfo {
        return this.picker.pickWithRay(ray);
    }

    /** Takes an instance away, as one of the terrain's edits. One that is gone already makes no edit. */
    public removeInstance(id: string): void {
        this.checkName();
        this._edits.remove(id);
    }

    /** Stands an instance on the ground, whatever the rules say, as one of the terrain's edits. Returns its id. */
    public addInstance(placement: IScatterPlacement): string {
        this.checkName();
        return this._edits.add(placement);
    }

    /** @internal */
    public get _nextCellSize(): number {
        const field = this.busyField;
        return field ? this.surface.source.spacing.x * 2 ** Math.max(field.layout.rootLevel, 0) : 0;
    }

    /** @internal */
    public readonly _bytesPerCell = instanceBytes;

    /** @internal */
    public _fill(limit: number): number {
        return this.busyField!.step(limit);
    }

    /** @internal */
    public _restore(): void {
        this.shader.dispose();
        this._levels.impostor?.restore();
        this.inViews.forEach(({ field }) => field.restore());
    }

    /** @internal A scene is ready without its scatters' instances, but not without their shaders. */
    protected get _hasPicture(): boolean {
        return this.shader.isReady;
    }

    /** @internal */
    protected get _gpuBytes(): number {
        return this.inViews.reduce((sum, { bytes }) => sum + bytes, this._levels.impostor?.bytes ?? 0);
    }

    /** @internal */
    protected get _pendingTiles(): number {
        return this.surface.source.pendingTiles;
    }

    /** @internal */
    protected get _progress(): number {
        return this.inViews.reduce((sum, { field }) => sum + field.progress, 0) / this.inViews.length;
    }

    /** @internal */
    protected _follow(): void {
        const { inViews } = this;
        const { placer, hasAny } = this._instances;
        this.hasFollowed = true;
        this.checkCover();
        this._levels.update();
        this.farForest?.update();
        this.holdings.match(this.focusOf);
        for (let index = 0; index < inViews.length; index++) {
            inViews[index].patches.radius = this._edits.largest * (this._levels.radius + this._levels.looks.reach);
            inViews[index].follow(this.focusOf(inViews[index].view), placer, hasAny, this._isPaused);
        }
    }

    /** @internal */
    protected _present(fadeStep: number): boolean {
        let isSettled = this.shader.isReady && !this._levels.impostor?.isBusy;
        for (let index = 0; index < this.inViews.length; index++) {
            isSettled = this.inViews[index].present(fadeStep) && isSettled;
        }
        return isSettled;
    }

    /** @internal */
    protected _release(): void {
        const { _views: views } = ClipmapManager.Get(this.getScene());
        views.splice(views.indexOf(this.afterRings), 1);
        this.disposal.abort(abortError(`TerrainScatter "${this.name}"`));
        this.disown();
        this.meshes.forEach((mesh) => mesh.dispose());
        this.inViews.forEach((inView) => inView.dispose());
        this._levels.impostor?.dispose();
        this.farForest?.dispose();
        this.shader.dispose();
    }

    private get busyField(): ScatterInView["field"] | undefined {
        return this.inViews.find(hasWork)?.field;
    }

    private get inViews(): readonly ScatterInView[] {
        return this.holdings.all;
    }

    private readonly isSibling = (value: unknown): value is TerrainScatter =>
        value instanceof TerrainScatter && value.surface === this.surface;

    private readonly focusOf = ({ viewer }: TerrainView): Vector3 =>
        viewer === this._viewer || this.focus ? this._position : viewer.position;

    /** It comes after the terrain among the manager's views. */
    private readonly afterRings: IView = { plan() {}, present: () => this.stand() };

    private stand(): void {
        this.holdings.stand();
        this.shader.finish();
        this.holdings.fitBounds(this.meshes);
    }

    private checkName(): void {
        const { name } = this._edits;
        const isTwin = (each: object): boolean => each !== this && this.isSibling(each) && each._edits.name === name;
        const expected = "one that no other scatter of its terrain has, as its edits are kept by it";
        this.disposal.signal.throwIfAborted();
        check(!ClipmapManager.Get(this.getScene())._objects.some(isTwin), "The scatter's name", expected, name);
    }

    private checkCover(): void {
        const { cover } = this.surface;
        if (cover && cover !== this.cover) {
            this.cover = cover;
            for (const name of this.layerNames.filter((each) => !cover.names.includes(each))) {
                const message = `The scatter "${this.name}" stands on "${name}", a layer that the terrain no longer has.`;
                this._report(new Error(message), false);
            }
        }
    }
}

const hasWork = ({ field }: ScatterInView): boolean => field.hasWork;
