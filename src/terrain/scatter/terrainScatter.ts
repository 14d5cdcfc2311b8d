import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { check, checkFinite } from "../../core/checks.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import { createMapPoint } from "../../core/mapping.js";
import { matrixBytes, matrixIndex, matrixLength } from "../../core/scatter/cell.js";
import { ScatterField } from "../../core/scatter/field.js";
import { completeRules, type IScatterRules } from "../../core/scatter/rules.js";
import type { IClipmapStats } from "../../runtime/clipmapManager.js";
import type { Rings } from "../../runtime/rings.js";
import { StreamedObject } from "../../runtime/streamedObject.js";
import type { ClipmapTerrain } from "../clipmapTerrain.js";
import { surfaceOf, type Surface } from "../surface/surface.js";
import { CellBuffers } from "./cellBuffers.js";
import { partsOf } from "./parts.js";
import { ScatterMesh } from "./scatterMesh.js";
import { ScatterView } from "./scatterView.js";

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
    /** Instances in the cells that are in range. */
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

/** Thin instances of a mesh, spread over a terrain around its focus. Its own `focus`, if set, takes the terrain's place. */
export class TerrainScatter extends StreamedObject {
    /** What draws the instances, one mesh for each part of yours: for shadow generators and other render lists. */
    public readonly meshes: readonly Mesh[];

    private readonly surface: Surface;
    private readonly rings: Rings;
    private readonly range: number;
    private readonly layerNames: readonly string[];
    private readonly field: ScatterField;
    private readonly buffers: CellBuffers;
    private readonly view: ScatterView;
    private readonly disown: () => void;
    private cover: LayerCover | null = null;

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

        this.rings = terrain._view.rings;
        this.field = new ScatterField(surface.source, rules, surface.mapping, {
            write: (cell, first, count) => {
                this.buffers.write(cell, first, count);
                this._countUpload(count * matrixBytes);
            },
            onError: (error, isFinal) => (isFinal ? this._reportOnce(error) : this._report(error, false)),
            onThrow: (error) => this._reportOnce(surface.reportThrown(error)),
        });
        this.buffers = new CellBuffers(engine, this.field.slots);
        const radius = rules.scale[1] * Math.max(...parts.map((part) => part.radius));
        this.view = new ScatterView(this.rings, this.field, rules.range, radius);
        this.meshes = parts.map((part) => {
            const copy = new ScatterMesh(`${name} ${part.mesh.name}`, scene, part, this.view, this.buffers);
            copy.onDisposeObservable.add(() => this.dispose());
            return copy;
        });
        this._owner = terrain;
        this._viewer = terrain._view.viewer;
        this.disown = surface.own(() => this.dispose());
        this._start();
    }

    public override get stats(): ITerrainScatterStats {
        const instances = this.field.slots.reduce((sum, cell) => sum + (cell.isShown ? cell.count : 0), 0);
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
        const { side } = this.field.grid;
        const [matrix, point, foot] = [new Matrix(), createMapPoint(), new Vector3()];
        const instances: IScatterInstance[] = [];
        for (const { isShown, count, matrices, column, row } of this.field.slots) {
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
        return this.field.hasWork ? this.surface.source.spacing.x * (1 << this.field.grid.level) : 0;
    }

    /** @internal */
    public readonly _bytesPerCell = matrixBytes;

    /** @internal */
    public _fill(limit: number): number {
        return this.field.step(limit);
    }

    /** @internal */
    public _restore(): void {
        this.buffers.restore();
    }

    /** @internal A scene is ready without its scatters. */
    protected readonly _hasPicture = true;

    /** @internal */
    protected get _gpuBytes(): number {
        return this.buffers.bytes;
    }

    /** @internal */
    protected get _pendingTiles(): number {
        return this.surface.source.pendingTiles;
    }

    /** @internal */
    protected get _progress(): number {
        return this.field.progress;
    }

    /** @internal */
    protected _follow(position: Vector3): void {
        const { field, view, layerNames } = this;
        const { cover } = this.surface;
        if (cover && cover !== this.cover && layerNames.length > 0) {
            const mask = cover.names.reduce((bits, name, index) => bits | (+layerNames.includes(name) << index), 0);
            field.setLayers({ cover: (this.cover = cover), mask });
            for (const name of layerNames.filter((each) => !cover.names.includes(each))) {
                this._report(
                    new Error(
                        `The scatter "${this.name}" stands on "${name}", a layer that the terrain no longer has.`,
                    ),
                    false,
                );
            }
        }
        field.rescale(this.rings.heights._mapping);
        const hasLayers = !!cover || layerNames.length === 0;
        field.moveTo(view.focus, view.follow(position) && hasLayers, this._isPaused);
    }

    /** @internal */
    protected _present(fadeStep: number): boolean {
        const isSettled = this.field.present(fadeStep);
        this.view.update(this.meshes, this._viewer!.isEnabled);
        return isSettled;
    }

    /** @internal */
    protected _release(): void {
        this.disown();
        this.field.dispose();
        this.meshes.forEach((mesh) => mesh.dispose());
        this.buffers.dispose();
    }
}

function checkLayers(layer: string | readonly string[], cover: LayerCover | null): readonly string[] {
    check(!!cover, "layer", "left out until the terrain has TerrainLayers", layer);
    const names = [layer].flat();
    const expected = `one or more of ${cover.names.map((name) => JSON.stringify(name)).join(", ")}`;
    check(names.length > 0 && names.every((name) => cover.names.includes(name)), "layer", expected, layer);
    return names;
}
