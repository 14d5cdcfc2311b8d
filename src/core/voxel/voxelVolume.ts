import { Box } from "../box.js";
import { LevelQueue } from "../levelQueue.js";
import { VoxelLevel } from "./voxelLevel.js";
import type { VoxelShape } from "./voxelShape.js";

/** Writes a box of one level: the generator's values, then the shapes in order. */
export type FillBox = (level: number, box: Box, shapes: readonly VoxelShape[]) => void;

/** Every voxel of a box tries all the box's shapes, so a box with more than this many is halved, down to this size. */
const [mostShapes, fewestVoxels] = [16, 4096];

const region = new Box(3);

/** Decides what a voxel clipmap fills, and in which order. A level is finished before the next finer one starts. */
export class VoxelVolume {
    public readonly levels: VoxelLevel[];
    /** In the order in which they are applied. */
    public readonly shapes: VoxelShape[] = [];
    public readonly queue: LevelQueue;

    private wasRefilling = false;

    /** @param isSeeded whether the generator reads the next coarser level */
    public constructor(
        levels: number,
        resolution: number,
        voxelSize: number,
        private readonly isSeeded: boolean,
        private readonly fillBox: FillBox,
    ) {
        this.levels = Array.from({ length: levels }, (_, level) => {
            const fill = (box: Box): boolean => {
                this.fillInParts(level, box, this.shapes);
                return true;
            };
            return new VoxelLevel(resolution, voxelSize * 2 ** level, { fill });
        });
        this.queue = new LevelQueue(this.levels);
    }

    public get isFinished(): boolean {
        return this.levels.every((level) => level.isComplete && level.changed.isEmpty);
    }

    /** Starts a frame. */
    public centerOn(focus: ArrayLike<number>): void {
        const { levels } = this;
        // One refill ends before the next begins, and missing voxels get a frame between the two. Otherwise changes
        // in every frame would starve the fine levels.
        const mustWait = this.wasRefilling && !levels.every((level) => level.isComplete);
        for (const { scheduler, voxelSize } of levels) {
            scheduler.centerOn(focus, voxelSize);
        }
        for (let index = levels.length - 1; index >= 0 && !mustWait; index--) {
            levels[index].beginRefill(this.isSeeded ? levels[index - 1] : undefined);
        }
        this.wasRefilling = levels.some((level) => level.scheduler.hasStale);
        this.queue.restart();
    }

    /** Marks the voxels between two corners in the world as changed, and those that a shape there can reach. */
    public invalidate(min: ArrayLike<number>, max: ArrayLike<number>, shape?: VoxelShape): void {
        for (const { voxelSize, window, changed } of this.levels) {
            const margin = shape?.margin(voxelSize) ?? 0;
            for (let axis = 0; axis < 3; axis++) {
                region.min[axis] = Math.floor((min[axis] - margin) / voxelSize);
                region.max[axis] = Math.ceil((max[axis] + margin) / voxelSize) + 1;
            }
            changed.add(region.intersectInPlace(window.box));
        }
    }

    private fillInParts(level: number, box: Box, candidates: VoxelShape[]): void {
        const { voxelSize } = this.levels[level];
        const shapes = candidates.length > 0 ? candidates.filter((shape) => shape.touches(box, voxelSize)) : candidates;
        if (shapes.length <= mostShapes || box.cellCount <= fewestVoxels) {
            return this.fillBox(level, box, shapes);
        }
        const sizes = [box.size(0), box.size(1), box.size(2)];
        const axis = sizes.lastIndexOf(Math.max(...sizes));
        for (const end of ["max", "min"] as const) {
            const half = new Box(3).copyFrom(box);
            half[end][axis] = box.min[axis] + (sizes[axis] >> 1);
            this.fillInParts(level, half, shapes);
        }
    }
}
