import type { Box } from "../box.js";
import { check, checkInteger, checkPositive } from "../checks.js";
import { LevelQueue } from "../levelQueue.js";
import { checkVector } from "./arithmetic.js";
import { FieldLevel } from "./fieldLevel.js";
import { FieldReader, type IDistanceHit } from "./fieldReader.js";
import { HeightsInstance } from "./heightsInstance.js";
import { HeightsShape } from "./heightsShape.js";
import type { IDistanceInstance, IDistanceTransform, Instance } from "./instance.js";
import { LevelBuilder } from "./levelBuilder.js";
import { LooseOctree, type IBounded } from "./looseOctree.js";
import { Solid, type IDistanceShape } from "./shapes.js";
import { SolidInstance } from "./solidInstance.js";

/** Options for `GlobalDistanceField`. */
export interface IGlobalDistanceFieldOptions {
    /** How many nested grids there are, from 1 to 12, each with cells twice as wide as the last. The default is 4. */
    levels?: number;
    /** Cells along each side of a level, from 4 to 256. The default is 64. */
    resolution?: number;
    /** The width of the finest level's cells, in world units. The default is 1. */
    cellSize?: number;
    /** How far from a surface a level stores distances, in its own cells: from 2 to 64. The default is 4. */
    band?: number;
    /** Thin shapes grow until they are this many of a level's cells thick. The default is 1, from which no ray leaks. */
    minThickness?: number;
    /** Told when a height source fails to load. The default logs to the console. */
    onError?: (error: Error) => void;
}

/** What a field holds, and the work that it has done. */
export interface IDistanceFieldStats {
    readonly instances: number;
    /** Cells composited since the field was made. */
    readonly cells: number;
}

/** The signed distance to a scene's shapes, in nested grids around a focus. Negative inside. */
export class GlobalDistanceField {
    /** How many levels there are. */
    public readonly levels: number;
    /** Cells along each side of a level. */
    public readonly resolution: number;
    /** The width of the finest level's cells. */
    public readonly cellSize: number;
    /** How far from a surface a level stores distances, in its own cells. */
    public readonly band: number;
    /** Told when a height source fails to load. */
    public onError: (error: Error) => void;

    /** @internal Each level's storage, finest first. */
    public readonly grids: FieldLevel[];
    /** @internal */
    public readonly reader: FieldReader;
    /** @internal */
    public readonly octree: LooseOctree<Instance>;

    private readonly builders: LevelBuilder[];
    private readonly queue: LevelQueue;
    private readonly terrains = new Set<HeightsInstance>();
    private readonly counts = { instances: 0, cells: 0 };
    private readonly focus = new Float64Array(3);
    private readonly knownBounds = { min: new Float64Array(3), max: new Float64Array(3) };
    private areBoundsKnown = false;
    private hasAllHeights = true;
    /** Calls of `work` in a row that have not finished. */
    private turn = 0;

    public constructor({
        levels = 4,
        resolution = 64,
        cellSize = 1,
        band = 4,
        minThickness = 1,
        onError = console.error,
    }: IGlobalDistanceFieldOptions = {}) {
        checkInteger("levels", levels, 1, 12);
        checkInteger("resolution", resolution, 4, 256);
        checkPositive("cellSize", cellSize);
        check(Number.isFinite(band) && band >= 2 && band <= 64, "band", "from 2 to 64 cells", band);
        check(Number.isFinite(minThickness) && minThickness >= 0, "minThickness", "0 or more cells", minThickness);
        this.levels = levels;
        this.resolution = resolution;
        this.cellSize = cellSize;
        this.band = band;
        this.onError = onError;
        this.octree = new LooseOctree(8 * cellSize);
        this.grids = Array.from(
            { length: levels },
            (_, level) => new FieldLevel(resolution, cellSize * 2 ** level, band, minThickness),
        );
        this.builders = this.grids.map((grid) => new LevelBuilder(grid, this.octree, (box) => this.isReady(grid, box)));
        this.queue = new LevelQueue(this.builders);
        this.reader = new FieldReader(this.grids, () => this.bounds);
    }

    /** Live counters. */
    public get stats(): IDistanceFieldStats {
        return this.counts;
    }

    /** @internal A box around all instances. It can be endless, and with none its `min` is above its `max`. */
    public get bounds(): IBounded {
        if (!this.areBoundsKnown) {
            this.knownBounds.min.fill(Infinity);
            this.knownBounds.max.fill(-Infinity);
            this.octree.homes.forEach((_, instance) => this.growBounds(instance));
            this.areBoundsKnown = true;
        }
        return this.knownBounds;
    }

    /** @internal */
    public get isFinished(): boolean {
        return this.hasAllHeights && this.builders.every((builder) => builder.scheduler.isComplete);
    }

    /**
     * @internal The width of the coarsest cells that are missing and can be made now, or 0 if `work` has nothing to do.
     * Stale cells count as the finest: they have a picture, so a mesh that keeps moving must not hold up other clipmaps.
     */
    public get nextCellSize(): number {
        const level = this.queue.nextLevel;
        if (level >= 0) {
            return this.grids[level].cellSize;
        }
        return this.builders.some((builder) => builder.scheduler.hasStale) ? this.cellSize : 0;
    }

    /** Adds an instance of a shape. Like `move` and `remove`, it takes effect in the next `update`. */
    public add(shape: IDistanceShape, transform: IDistanceTransform = {}): IDistanceInstance {
        check(
            shape instanceof Solid || shape instanceof HeightsShape,
            "shape",
            "the result of BakeDistanceField or of a Create…Shape function",
            shape,
        );
        const instance =
            shape instanceof Solid
                ? new SolidInstance(shape)
                : new HeightsInstance(shape, this.builders, (error) => this.onError(error));
        instance.wouldChange(transform);
        this.enter(instance, transform);
        if (instance instanceof HeightsInstance) {
            this.terrains.add(instance);
            instance.keep(transform);
            this.followTerrain(instance);
        }
        this.counts.instances++;
        return instance;
    }

    /** Changes the parts of an instance's transform that are given. Giving the same values again costs nothing. */
    public move(instance: IDistanceInstance, transform: IDistanceTransform): void {
        check(this.holds(instance), "instance", "one that is in this field", instance);
        if (instance.wouldChange(transform)) {
            this.leave(instance);
            this.enter(instance, transform);
        }
        if (instance instanceof HeightsInstance) {
            instance.keep(transform);
        }
    }

    /** Removes an instance, and says whether it was in the field. */
    public remove(instance: IDistanceInstance): boolean {
        if (!this.holds(instance)) {
            return false;
        }
        this.leave(instance);
        this.octree.remove(instance);
        if (instance instanceof HeightsInstance) {
            instance.release();
            this.terrains.delete(instance);
        }
        this.counts.instances--;
        return true;
    }

    /**
     * Centres the levels on a focus, and composites the cells that are new or whose instances have changed.
     * @param maxCells the most cells to composite in this call
     * @returns whether all is done; if not, the budget ran out or heights are on their way, so call it again
     */
    public update(x: number, y: number, z: number, maxCells = Infinity): boolean {
        check(typeof maxCells === "number" && maxCells >= 0, "maxCells", "0 or more", maxCells);
        this.centerOn(x, y, z);
        this.work(Math.floor(maxCells));
        return this.isFinished;
    }

    /** @internal Starts an update. */
    public centerOn(x: number, y: number, z: number): void {
        const { builders, focus } = this;
        focus[0] = x;
        focus[1] = y;
        focus[2] = z;
        for (const value of focus) {
            check(
                Math.abs(value / this.cellSize) < 2 ** 40,
                "The focus",
                "three numbers within 2^40 cells of 0",
                value,
            );
        }
        for (const builder of builders) {
            builder.centerOn(focus);
        }
        this.hasAllHeights = true;
        for (const terrain of this.terrains) {
            this.followTerrain(terrain);
            this.hasAllHeights = terrain.follow() && this.hasAllHeights;
        }
        this.queue.restart();
    }

    /**
     * @internal Composites at most `limit` cells, and returns their number. When that is too few, the missing cells and
     * each level's stale ones take turns to go first, so that constant motion starves none of them.
     */
    public work(limit: number): number {
        const { counts, queue } = this;
        const before = counts.cells;
        const end = before + limit;
        if (this.turn % 2 === 1) {
            this.refillUntil(end);
        }
        while (counts.cells < end && queue.nextLevel >= 0) {
            counts.cells += queue.fill(end - counts.cells);
        }
        this.refillUntil(end);
        this.turn = this.isFinished ? 0 : this.turn + 1;
        return counts.cells - before;
    }

    /** The signed distance at a point. Far from every surface, or outside every level, it is a lower bound. */
    public sample(x: number, y: number, z: number): number {
        check(typeof x === "number", "x", "a number, followed by y and z", x);
        return this.reader.sample(x, y, z);
    }

    /** The direction in which the distance grows, about 1 long near a surface and zero where no level knows one. */
    public gradient(x: number, y: number, z: number, result: number[] = [0, 0, 0]): number[] {
        check(typeof x === "number", "x", "a number, followed by y and z", x);
        return this.reader.gradient(x, y, z, result);
    }

    /** Finds the first surface along a ray, within the levels. A ray that starts inside a shape hits at once. */
    public trace(origin: ArrayLike<number>, direction: ArrayLike<number>, maxDistance = Infinity): IDistanceHit | null {
        checkVector("origin", origin);
        checkVector("direction", direction);
        const length = Math.hypot(direction[0], direction[1], direction[2]);
        checkPositive("The length of direction", length);
        check(typeof maxDistance === "number" && maxDistance >= 0, "maxDistance", "0 or more", maxDistance);
        return this.reader.trace(
            origin,
            [direction[0] / length, direction[1] / length, direction[2] / length],
            maxDistance,
        );
    }

    /** Removes every instance, which lets height sources drop the tiles that the field held. */
    public dispose(): void {
        this.octree.homes.forEach((_, instance) => this.remove(instance));
    }

    private holds(instance: IDistanceInstance): instance is Instance {
        return this.octree.homes.has(instance as Instance);
    }

    private refillUntil(end: number): void {
        const { counts, levels } = this;
        for (let step = 0; step < levels; step++) {
            const builder = this.builders[(step + (this.turn >> 1)) % levels];
            while (counts.cells < end && builder.scheduler.hasStale) {
                counts.cells += builder.refill(end - counts.cells);
            }
        }
    }

    private isReady(grid: FieldLevel, box: Box): boolean {
        for (const terrain of this.terrains) {
            if (terrain.isAwaited(grid, box)) {
                return false;
            }
        }
        return true;
    }

    private followTerrain(instance: HeightsInstance): void {
        const move = instance.findMove();
        if (move) {
            this.leave(instance);
            this.enter(instance, move);
        }
    }

    private enter(instance: Instance, transform: IDistanceTransform): void {
        instance.setTransform(transform);
        this.octree.place(instance);
        this.invalidate(instance);
        this.growBounds(instance);
    }

    private leave(instance: Instance): void {
        const { min, max } = this.knownBounds;
        this.invalidate(instance);
        for (let axis = 0; axis < 3; axis++) {
            const isAtEdge = instance.min[axis] === min[axis] || instance.max[axis] === max[axis];
            this.areBoundsKnown &&= !isAtEdge;
        }
    }

    private invalidate(instance: Instance): void {
        for (const builder of this.builders) {
            builder.invalidate(instance);
        }
    }

    private growBounds(instance: Instance): void {
        const { min, max } = this.knownBounds;
        for (let axis = 0; axis < 3; axis++) {
            min[axis] = Math.min(min[axis], instance.min[axis]);
            max[axis] = Math.max(max[axis], instance.max[axis]);
        }
    }
}
