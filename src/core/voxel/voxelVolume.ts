import { Box } from "../box.js";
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
    /** The box that `fillNext` last filled. */
    public readonly piece = new Box(3);

    private wasRefilling = false;

    /** @param isSeeded whether the generator reads the next coarser level */
    public constructor(
        levels: number,
        resolution: number,
        voxelSize: number,
        private readonly isSeeded: boolean,
    ) {
        this.levels = Array.from({ length: levels }, (_, level) => new VoxelLevel(resolution, voxelSize * 2 ** level));
    }

    /** The coarsest level that has work, or −1. */
    public get nextLevel(): number {
        return this.levels.findLastIndex((level) => level.hasWork);
    }

    public get isFinished(): boolean {
        return this.levels.every((level) => !level.hasWork && level.changed.isEmpty);
    }

    /** Starts a frame. */
    public centerOn(focus: ArrayLike<number>): void {
        const { levels } = this;
        // One refill ends before the next begins, and missing voxels get a frame between the two. Otherwise changes
        // in every frame would starve the fine levels.
        const mustWait = this.wasRefilling && this.nextLevel >= 0;
        levels.forEach((level) => level.centerOn(focus));
        for (let index = levels.length - 1; index >= 0 && !mustWait; index--) {
            levels[index].beginRefill(this.isSeeded ? levels[index - 1] : undefined);
        }
        this.wasRefilling = levels.some((level) => level.isRefilling);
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

    /** Fills about `limit` voxels of `nextLevel`. */
    public fillNext(limit: number, fill: FillBox): void {
        const level = this.nextLevel;
        this.levels[level].takeToRef(limit, this.piece);
        this.fillInParts(level, this.piece, this.shapes, fill);
    }

    private fillInParts(level: number, box: Box, candidates: VoxelShape[], fill: FillBox): void {
        const { voxelSize } = this.levels[level];
        const shapes = candidates.length > 0 ? candidates.filter((shape) => shape.touches(box, voxelSize)) : candidates;
        if (shapes.length <= mostShapes || box.cellCount <= fewestVoxels) {
            return fill(level, box, shapes);
        }
        const sizes = [box.size(0), box.size(1), box.size(2)];
        const axis = sizes.lastIndexOf(Math.max(...sizes));
        for (const end of ["max", "min"] as const) {
            const half = new Box(3).copyFrom(box);
            half[end][axis] = box.min[axis] + (sizes[axis] >> 1);
            this.fillInParts(level, half, shapes, fill);
        }
    }
}
