import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Box } from "../../core/box.js";
import { check } from "../../core/checks.js";
import type { IFootprint } from "../../core/edits/brushes.js";
import type { EditLayers } from "../../core/edits/editLayers.js";
import { HeightCell, HeightQuery } from "../../core/heightQuery.js";
import { HeightRay, type IRayHit } from "../../core/heightRay.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import { createMapPoint, type IVector, type MapPoint } from "../../core/mapping.js";
import type { Source } from "../../core/source.js";
import type { IControlPoint, IReadPoint } from "../../core/splines/splineRecord.js";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import { NodeMapping, type INodeMapping } from "../../runtime/nodeMapping.js";
import { SurfaceSource } from "./surfaceSource.js";

/** The ground at one place: its point on the map, and the cell that it lies on. */
export interface IGround {
    readonly point: MapPoint;
    readonly cell: HeightCell;
}

/** Finds where a ray of the world first meets the ground. Distances count in lengths of `along`. */
export type RayCaster = (from: Readonly<IVector>, along: Readonly<IVector>, length: number) => IRayHit | null;

/** The ground on the CPU, in world space: what queries, rays, brushes, colliders and views share. Needs no GPU and no camera. */
export class Surface {
    /** The heights with their edits. */
    public readonly source: SurfaceSource;
    public readonly query: HeightQuery;
    public readonly scene: Scene;
    /** The layers that cover the ground, if it has any. */
    public cover: LayerCover | null = null;

    /** The separate grids that the source holds. */
    public readonly faceCount: number = 1;

    /** On ground that has faces: from a caller's points of a spline, and back. */
    declare public readonly splinePoints?: {
        read(point: object, name: string): IReadPoint;
        write(point: IControlPoint): object;
    };

    protected readonly lastMapping: INodeMapping;
    protected readonly found: IGround = { point: createMapPoint(), cell: new HeightCell() };
    private readonly spot = { x: 0, y: 0, z: 0 };
    private readonly owned = new Set<() => void>();

    /**
     * @param node moves and scales the surface
     * @param endlessLevels how many levels of an endless source a query falls back on
     * @param signal ends the surface and all that it owns
     */
    public constructor(
        heights: Source,
        public readonly node: TransformNode,
        endlessLevels: number,
        public readonly signal: AbortSignal,
        Mapping: new (source: Source, scene: Scene, node: TransformNode) => INodeMapping = NodeMapping,
        Layers?: typeof EditLayers,
    ) {
        const scene = (this.scene = node.getScene());
        const source = (this.source = new SurfaceSource(heights, node, signal, Layers));
        this.lastMapping = new Mapping(source, scene, node);
        this.query = this.createQuery(endlessLevels, (error) => this.reportThrown(error));
        signal.addEventListener("abort", () =>
            this.owned.forEach((release) => this.owned.delete(release) && release()),
        );
    }

    /** As the node lies now. */
    public get mapping(): INodeMapping {
        return this.lastMapping.refresh();
    }

    public readonly report = (error: Error): void => ClipmapManager.Get(this.scene)._report(error);

    /** Reports what the source's function has thrown, and returns the error that stands for all its throws. */
    public reportThrown(error: Error): Error {
        return ClipmapManager.Get(this.scene)._reportThrown(this.source, error);
    }

    /** The place on the map under a point of the world. */
    public locate(x: number, z: number, result?: MapPoint): MapPoint {
        this.spot.x = x;
        this.spot.z = z;
        return this.mapping.toMap(this.spot, result);
    }

    /** The ground at the finest level that is at hand, if there is any. The result is reused by the next call. */
    public find(x: number, z: number): IGround | null {
        return this.findAt(this.locate(x, z, this.found.point));
    }

    /** As `find`, under a point of the world. */
    public findUnder(position: Readonly<IVector>): IGround | null {
        return this.findAt(this.mapping.toMap(position, this.found.point));
    }

    /** As `find`, at a point of the map. */
    public findAt(point: MapPoint): IGround | null {
        const { query, found } = this;
        if (!query.contains(point) || !query.readCellToRef(point, 0, found.cell) || query.isInHole(point)) {
            return null;
        }
        found.point[0] = point[0];
        found.point[1] = point[1];
        found.cell.dropInPlace(found.point);
        return found;
    }

    /** How far a point is above the ground, or above a sea over that. NaN where `find` finds nothing. */
    public clearanceOf(position: Readonly<IVector>): number {
        return position.y - (this.heightAt(position.x, position.z) ?? NaN);
    }

    public heightAt(x: number, z: number): number | null {
        const ground = this.find(x, z);
        return ground && this.heightOf(ground);
    }

    /** As the mapping's `altitudeOf` counts. */
    public heightOf({ point }: Pick<IGround, "point">): number {
        return this.lastMapping.toWorld(point, this.spot).y;
    }

    /** Upward, and of length 1. */
    public normalOf({ cell, point }: IGround, result = new Vector3()): Vector3 {
        const { lastMapping: mapping } = this;
        return mapping.tiltInPlace(point, mapping.normalToRef(cell, point, result)).normalize();
    }

    public isHoleUnder(position: Readonly<IVector>): boolean {
        const point = this.mapping.toMap(position);
        return this.query.contains(point) && this.query.isInHole(point);
    }

    /** The samples of all the cells that lie within `radius` of a point, along either axis. */
    public boxToRef(point: MapPoint, radius: number, result: Box): Box {
        const { query } = this;
        for (let axis = 0; axis < 2; axis++) {
            const reach = radius / Math.abs(this.lastMapping.scale[axis]);
            // Some slack, so that a point on the last sample gets the cell before it.
            result.min[axis] = Math.max(Math.floor(point[axis] - reach - 1e-6), query.first);
            result.max[axis] = Math.min(Math.floor(point[axis] + reach + 1e-6) + 1, query.last[axis]) + 1;
        }
        const isFinite = Number.isFinite(point[0] + point[1]);
        return isFinite && result.size(0) > 1 && result.size(1) > 1 ? result : result.clear();
    }

    /** As `boxToRef`, on one face, around a point of the world. Leaves that point's place in the face's grid in `center`. */
    public boxNear(position: Readonly<IVector>, radius: number, _face: number, result: Box, center: MapPoint): Box {
        return this.boxToRef(this.locate(position.x, position.z, center), radius, result);
    }

    /** The corners of the cell of level 0 at a point. Empty outside. */
    public cellAt(point: MapPoint): Box {
        return this.query.contains(point) ? this.query.cellToRef(point, 0, new Box()) : new Box();
    }

    /** Calls `use` once the edits called so far have reached a point, and its finest heights are at hand. */
    public withPointAsync<T>(x: number, z: number, use: () => T): Promise<T> {
        return this.withMapPointAsync(() => this.locate(x, z), use);
    }

    /** As `withPointAsync`, for the point of the map that `locate` gives at the time. */
    public async withMapPointAsync<T>(locate: () => MapPoint, use: () => T): Promise<T> {
        const { source, signal } = this;
        let cell = this.cellAt(locate());
        if (source.willChange(cell)) {
            await source.whenChangedAsync(cell, signal);
            // The terrain may have moved.
            cell = this.cellAt(locate());
        }
        const readAndUse = (): T => {
            // If the source's function throws, this rejects, where the query itself would find no ground.
            source.read(0, cell, this.found.cell.corners);
            return use();
        };
        return this.withBoxAsync(0, cell, readAndUse);
    }

    /** Loads a box of one level, and calls `use` while it is there. */
    public withBoxAsync<T>(level: number, box: Box, use: () => T): Promise<T> {
        return withBoxLoadedAsync(this.source, level, box, this.signal, use, this.report);
    }

    /**
     * On ground that has faces: where a caller's brush lies, on each that it reaches.
     * @param margin how many cells beyond a face's edges count as its own
     */
    public layBrush?(brush: object, radius: number, isSquare: boolean, margin: number): IFootprint[];

    /** @param reach how far a ray is followed over an endless source, in cells */
    public createCaster(reach: number): RayCaster {
        const caster = new HeightRay(this.query, Math.max(reach, 4096));
        this.own(caster.dispose);
        return (from, along, length) => {
            const { mapping } = this;
            return caster.cast({ origin: mapping.toMap(from), direction: mapping.stepToMap(along) }, length);
        };
    }

    /** Gives a function that calls `release` once: when it is called, or else when the surface ends. */
    public own(release: () => void): () => void {
        this.signal.throwIfAborted();
        this.owned.add(release);
        return () => void (this.owned.delete(release) && release());
    }

    protected createQuery(endlessLevels: number, onThrow: (error: Error) => void): HeightQuery {
        const longest = Math.max(this.source.width, this.source.height);
        // Down to 4 × 4 samples, as a view's pyramid goes.
        const levels = longest < Infinity ? Math.max(Math.ceil(Math.log2(longest)) - 1, 1) : endlessLevels;
        return new HeightQuery(this.source, levels, onThrow);
    }
}

export function surfaceOf(terrain: { readonly _surface: Surface }, argument = "The first argument"): Surface {
    check(terrain?._surface instanceof Surface, argument, "a ClipmapTerrain or a ClipmapPlanet", terrain);
    terrain._surface.signal.throwIfAborted();
    return terrain._surface;
}
