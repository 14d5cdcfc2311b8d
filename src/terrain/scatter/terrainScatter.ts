import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Box } from "../../core/box.js";
import { check, checkFinite } from "../../core/checks.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import { createMapPoint } from "../../core/mapping.js";
import { cellsInRange, matrixBytes, matrixIndex, matrixLength } from "../../core/scatter/cell.js";
import { completeRules, type IScatterRules } from "../../core/scatter/rules.js";
import { setBounds } from "../../runtime/boundsList.js";
import type { IClipmapStats } from "../../runtime/clipmapManager.js";
import { StreamedObject } from "../../runtime/streamedObject.js";
import type { ClipmapTerrain } from "../clipmapTerrain.js";
import { surfaceOf, type Surface } from "../surface/surface.js";
import type { TerrainView } from "../terrainView.js";
import type { TerrainViews } from "../terrainViews.js";
import { partsOf } from "./parts.js";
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

/** One of a scatter's instances, in the world, at its full size. */
export interface IScatterInstance {
    /** Its foot, at the height that `getHeightAtCoordinates` gives. */
    readonly position: Vector3;
    readonly rotationQuaternion: Quaternion;
    readonly scale: number;
}

const box = new Box(3);

/** Thin instances of a mesh, spread over a terrain around its focus. Its own `focus`, if set, takes the terrain's place. */
export class TerrainScatter extends StreamedObject {
    /** What draws the instances, one mesh for each part of yours: for shadow generators and other render lists. */
    public readonly meshes: readonly Mesh[];

    private readonly surface: Surface;
    private readonly views: TerrainViews;
    private readonly range: number;
    private readonly layerNames: readonly string[];
    /** One for each of the terrain's views, in their order. */
    private readonly inViews: ScatterInView[];
    private readonly createFor: (view: TerrainView) => ScatterInView;
    private readonly disown: () => void;

    public constructor(name: string, terrain: ClipmapTerrain, options: ITerrainScatterOptions) {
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

        const views = (this.views = terrain._views);
        const radius = rules.scale[1] * Math.max(...parts.map((part) => part.radius));
        this.createFor = (view) =>
            new ScatterInView(view, surface, rules, radius, {
                write: (_cell, _first, count) => this._countUpload(count * matrixBytes),
                onError: (error, isFinal) => (isFinal ? this._reportOnce(error) : this._report(error, false)),
                onThrow: (error) => this._reportOnce(surface.reportThrown(error)),
            });
        const inViews = (this.inViews = [this.createFor(views.first)]);
        // The first view's memory is taken now, where a lack of it can be thrown.
        void inViews[0].buffers;
        const current = (): ScatterInView => inViews[views.all.indexOf(views.current)] ?? inViews[0];
        this.meshes = parts.map((part) => {
            const copy = new ScatterMesh(`${name} ${part.mesh.name}`, scene, part, current);
            copy.onDisposeObservable.add(() => this.dispose());
            return copy;
        });
        this._owner = terrain;
        this._viewer = views.first.viewer;
        this.disown = surface.own(() => this.dispose());
        this._start();
    }

    public override get stats(): ITerrainScatterStats {
        const instances = this.inViews[0].field.slots.reduce((sum, cell) => sum + (cell.isShown ? cell.count : 0), 0);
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
        const { mapping } = this.surface;
        const { field } = this.inViews[0];
        const { side } = field.grid;
        const [matrix, point, foot] = [new Matrix(), createMapPoint(), new Vector3()];
        const instances: IScatterInstance[] = [];
        for (const { isShown, count, matrices, column, row } of field.slots) {
            for (let at = 0; isShown && at < count * matrixLength; at += matrixLength) {
                point[0] = column * side[0] + matrices[at + matrixIndex.x];
                point[1] = row * side[1] + matrices[at + matrixIndex.y];
                point[2] = matrices[at + matrixIndex.height];
                const { x, y: placed, z } = mapping.toWorld(point, foot);
                if ((x - center.x) ** 2 + (z - center.z) ** 2 <= radius * radius) {
                    const y = this.surface.heightAt(x, z) ?? placed;
                    const scale = Math.hypot(matrices[at + 4], matrices[at + 5], matrices[at + 6]);
                    Matrix.FromFloat32ArrayToRefScaled(matrices, at, 1 / (scale || 1), matrix);
                    const rotationQuaternion = Quaternion.FromRotationMatrix(matrix);
                    instances.push({ position: new Vector3(x, y, z), rotationQuaternion, scale });
                }
            }
        }
        return instances;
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
    protected _follow(position: Vector3): void {
        const { inViews, layerNames } = this;
        const { cover } = this.surface;
        this.matchViews();
        for (let index = 0; index < inViews.length; index++) {
            const inView = inViews[index];
            if (cover && cover !== inView.cover && layerNames.length > 0) {
                this.useLayers(inView, cover);
            }
            const focus = index === 0 || this.focus ? position : inView.view.viewer.position;
            inView.follow(focus, !!cover || layerNames.length === 0, this._isPaused);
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

    private matchViews(): void {
        const { inViews } = this;
        const { all } = this.views;
        for (let index = 0; index < Math.max(all.length, inViews.length); index++) {
            while (inViews[index] && inViews[index].view !== all[index]) {
                inViews.splice(index, 1)[0].dispose();
                this.meshes.forEach((mesh) => (mesh as ScatterMesh).releaseVertexArrays());
            }
            if (all[index]) {
                inViews[index] ??= this.createFor(all[index]);
            }
        }
    }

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
