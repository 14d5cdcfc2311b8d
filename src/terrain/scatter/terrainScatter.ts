import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Box } from "../../core/box.js";
import { check, checkFinite } from "../../core/checks.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import { cellsInRange, matrixBytes } from "../../core/scatter/cell.js";
import { completeRules, type IScatterRules } from "../../core/scatter/rules.js";
import { setBounds } from "../../runtime/boundsList.js";
import type { IClipmapStats } from "../../runtime/clipmapManager.js";
import type { Rings } from "../../runtime/rings.js";
import { StreamedObject } from "../../runtime/streamedObject.js";
import type { ClipmapGround } from "../clipmapGround.js";
import { surfaceOf, type Surface } from "../surface/surface.js";
import type { TerrainView } from "../terrainView.js";
import { instancesNear, type IScatterInstance } from "./instances.js";
import { partsOf } from "./parts.js";
import { ScatterHoldings } from "./scatterHoldings.js";
import { ScatterInView } from "./scatterInView.js";
import { ScatterMesh } from "./scatterMesh.js";

export interface ITerrainScatterOptions extends IScatterRules {
    /**
     * What to scatter, with all its children, as it is turned and scaled now. Its origin is put on the ground. Its
     * triangles are copied and its materials shared, so hide it or dispose it if you have no other use for it.
     */
    mesh: TransformNode;
    /** The name of the terrain's layer to stand on, or several. Instances thin out as other layers take over. */
    layer?: string | readonly string[];
    /** Raises the mesh's origin above the ground, in the mesh's units. Below 0 it sinks a trunk into a slope. */
    lift?: number;
}

export interface ITerrainScatterStats extends IClipmapStats {
    /** Instances in the cells that are in range of the main camera. */
    readonly instances: number;
    /** Instances that the last pass drew. */
    readonly drawnInstances: number;
}

const box = new Box(3);

/** Thin instances of a mesh, spread over a terrain around its focus. Its own `focus`, if set, takes the terrain's place. */
export class TerrainScatter extends StreamedObject {
    /** What draws the instances, one mesh for each part of yours: for shadow generators and other render lists. */
    public readonly meshes: readonly Mesh[];

    private readonly surface: Surface;
    private readonly range: number;
    private readonly layerNames: readonly string[];
    private readonly holdings: ScatterHoldings;
    private readonly disown: () => void;

    public constructor(name: string, terrain: ClipmapGround, options: ITerrainScatterOptions) {
        super(name, surfaceOf(terrain, "The second argument").scene);
        const surface = (this.surface = surfaceOf(terrain));
        const { scene } = surface;
        const engine = scene.getEngine();
        const replaysDraws = engine.isWebGPU && !(engine as WebGPUEngine).compatibilityMode;
        check(!replaysDraws, "The engine's compatibilityMode", "true, its default, for a scatter", false);
        const { mesh, layer, lift = 0 } = options ?? {};
        checkFinite("lift", lift);
        const parts = partsOf(mesh, scene, lift);
        const rules = completeRules(name, options);
        this.range = rules.range;
        this.layerNames = layer === undefined ? [] : checkLayers(layer, surface.cover);

        const views = terrain._views;
        const radius = rules.scale[1] * Math.max(...parts.map((part) => part.radius));
        const create = (view: TerrainView, rings: Rings): ScatterInView =>
            new ScatterInView(view, rings, surface, rules, radius, {
                write: (_cell, _first, count) => this._countUpload(count * matrixBytes),
                onError: (error, isFinal) => (isFinal ? this._reportOnce(error) : this._report(error, false)),
                onThrow: (error) => this._reportOnce(surface.reportThrown(error)),
            });
        const onClose = (): void => this.meshes.forEach((mesh) => (mesh as ScatterMesh).releaseVertexArrays());
        const holdings = (this.holdings = new ScatterHoldings(views, rules.range, create, onClose));
        // The first view's memory is taken now, where a lack of it can be thrown.
        void holdings.all[0].buffers;
        this.meshes = parts.map((part) => {
            const copy = new ScatterMesh(`${name} ${part.mesh.name}`, scene, part, holdings, views.options.shape);
            copy.onDisposeObservable.add(() => this.dispose());
            return copy;
        });
        this._owner = terrain;
        this._viewer = views.first.viewer;
        this.disown = surface.own(() => this.dispose());
        this._start();
    }

    public override get stats(): ITerrainScatterStats {
        const instances = this.holdings.first
            .flatMap(({ field }) => field.slots)
            .reduce((sum, cell) => sum + (cell.isShown ? cell.count : 0), 0);
        return { ...super.stats, instances, drawnInstances: (this.meshes[0] as ScatterMesh).drawn };
    }

    public getClassName(): string {
        return "TerrainScatter";
    }

    /**
     * The instances that have been placed within `radius` of a point, measured on the map. By default, all those in range
     * of the focus as of the last frame.
     */
    public getInstances(center: Vector3 = this._position, radius = this.range): IScatterInstance[] {
        return this.holdings.first.flatMap(({ field }) => instancesNear(this.surface, field, center, radius));
    }

    /** @internal */
    public get _nextCellSize(): number {
        const field = this.busyField;
        return field ? this.surface.source.spacing.x * (1 << field.grid.level) : 0;
    }

    /** @internal */
    public readonly _bytesPerCell = matrixBytes;

    /** @internal */
    public _fill(limit: number): number {
        return this.busyField!.step(limit);
    }

    /** @internal */
    public _restore(): void {
        this.inViews.forEach((inView) => inView.restore());
    }

    /** @internal A scene is ready without its scatters. */
    protected readonly _hasPicture = true;

    /** @internal */
    protected get _gpuBytes(): number {
        return this.inViews.reduce((sum, { bytes }) => sum + bytes, 0);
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
        const { inViews, layerNames } = this;
        const { cover } = this.surface;
        this.holdings.match(this.focusOf);
        for (let index = 0; index < inViews.length; index++) {
            const inView = inViews[index];
            if (cover && cover !== inView.cover && layerNames.length > 0) {
                this.useLayers(inView, cover);
            }
            inView.follow(this.focusOf(inView.view), !!cover || layerNames.length === 0, this._isPaused);
        }
    }

    /** @internal */
    protected _present(fadeStep: number): boolean {
        const { min, max } = box;
        let isSettled = true;
        min.fill(Infinity);
        max.fill(-Infinity);
        for (let index = 0; index < this.inViews.length; index++) {
            isSettled = this.inViews[index].present(fadeStep) && isSettled;
            this.inViews[index].cells.enclose(box);
        }
        // Shadow generators fit their maps to these bounds, which would swim if the steps were finer.
        const step = this.range / cellsInRange;
        for (let axis = 0; axis < 3; axis++) {
            min[axis] = Math.floor(min[axis] / step) * step;
            max[axis] = Math.ceil(max[axis] / step) * step;
        }
        this.meshes.forEach(fitBounds);
        return isSettled;
    }

    /** @internal */
    protected _release(): void {
        this.disown();
        this.meshes.forEach((mesh) => mesh.dispose());
        this.inViews.forEach((inView) => inView.dispose());
    }

    private get busyField(): ScatterInView["field"] | undefined {
        return this.inViews.find(hasWork)?.field;
    }

    private get inViews(): readonly ScatterInView[] {
        return this.holdings.all;
    }

    private readonly focusOf = ({ viewer }: TerrainView): Vector3 =>
        viewer === this._viewer || this.focus ? this._position : viewer.position;

    private useLayers(inView: ScatterInView, cover: LayerCover): void {
        const { layerNames } = this;
        const mask = cover.names.reduce((bits, name, index) => bits | (+layerNames.includes(name) << index), 0);
        inView.field.setLayers({ cover: (inView.cover = cover), mask });
        for (const name of inView === this.inViews[0] ? layerNames : []) {
            if (!cover.names.includes(name)) {
                const message = `The scatter "${this.name}" stands on "${name}", a layer that the terrain no longer has.`;
                this._report(new Error(message), false);
            }
        }
    }
}

const hasWork = ({ field }: ScatterInView): boolean => field.hasWork;
const fitBounds = (mesh: Mesh): void => setBounds(mesh, box);

function checkLayers(layer: string | readonly string[], cover: LayerCover | null): readonly string[] {
    check(!!cover, "layer", "left out until the terrain has TerrainLayers", layer);
    const names = [layer].flat();
    const expected = `one or more of ${cover.names.map((name) => JSON.stringify(name)).join(", ")}`;
    check(names.length > 0 && names.every((name) => cover.names.includes(name)), "layer", expected, layer);
    return names;
}
