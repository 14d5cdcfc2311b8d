import { Box } from "../box.js";
import { BoxList } from "../boxList.js";
import { LevelFade } from "../levelFade.js";
import { ToroidalWindow } from "../toroidalWindow.js";

/** How far from its own voxel a generator may read the coarser level, in its own voxels. */
const seedReach = 2;

const corner = new Float64Array(3);
const rest = new Box(3);

/** Which of one level's voxels have to be filled. Voxel v lies at v × `voxelSize`, and is stored at v mod the size. */
export class VoxelLevel {
    public readonly window: ToroidalWindow;
    public readonly fade = new LevelFade(3);
    /** Voxels that have changed. They wait here until the refill that is under way has reached the finest level. */
    public readonly changed = new BoxList();

    /** Valid voxels that are being refilled. Readers see their old values meanwhile. */
    private readonly stale = new BoxList();
    /** The missing voxels that are being filled, and what is left of them. */
    private readonly growth = new Box(3);
    private readonly growthLeft = new BoxList();

    public constructor(
        resolution: number,
        public readonly voxelSize: number,
    ) {
        this.window = new ToroidalWindow(3, resolution);
    }

    public get hasWork(): boolean {
        return !this.window.isComplete || !this.stale.isEmpty;
    }

    public get isRefilling(): boolean {
        return !this.stale.isEmpty;
    }

    public centerOn(focus: ArrayLike<number>): void {
        const { window } = this;
        let hasMoved = window.box.isEmpty;
        for (let axis = 0; axis < 3; axis++) {
            corner[axis] = Math.floor(focus[axis] / this.voxelSize) - (window.size >> 1);
            hasMoved ||= corner[axis] !== window.box.min[axis];
        }
        if (hasMoved) {
            window.moveTo(corner);
            this.stale.intersectInPlace(window.valid);
            this.growthLeft.clear();
        }
    }

    /** Starts to refill what has changed. If `seeded` is given, that level's voxels which read these change too. */
    public beginRefill(seeded?: VoxelLevel): void {
        while (this.changed.takeToRef(rest)) {
            const box = seedsOf(rest);
            seeded?.changed.add(box.intersectInPlace(seeded.window.box));
            if (!box.copyFrom(rest).intersectInPlace(this.growth).isEmpty) {
                this.growthLeft.clear();
            }
            this.stale.add(rest.intersectInPlace(this.window.valid));
        }
    }

    /** Takes the next box to fill: at most `limit` voxels, or else one row. It counts as filled from now on. */
    public takeToRef(limit: number, piece: Box): void {
        const { window, growth, growthLeft } = this;
        if (window.isComplete) {
            return takePiece(this.stale, limit, piece);
        }
        if (growthLeft.isEmpty) {
            this.chooseGrowth(limit);
            growthLeft.add(growth);
        }
        takePiece(growthLeft, limit, piece);
        if (growthLeft.isEmpty) {
            window.markFilled(growth);
        }
    }

    public clear(): void {
        this.window.valid.clear();
        this.stale.clear();
        this.growthLeft.clear();
    }

    /** Finds missing voxels that keep `valid` a box: some planes of a slab or, to begin with, a cube at the focus. */
    private chooseGrowth(limit: number): void {
        const { window, growth } = this;
        let side = 0;
        while (!window.slabToRef(side, growth)) {
            side++;
        }
        if (window.valid.isEmpty) {
            const width = Math.min(Math.max(Math.floor(Math.cbrt(limit)), 2), window.size);
            for (let axis = 0; axis < 3; axis++) {
                growth.min[axis] += (window.size - width) >> 1;
                growth.max[axis] = growth.min[axis] + width;
            }
            return;
        }
        const axis = side >> 1;
        const planes = planesWithin(growth, axis, limit);
        if (side & 1) {
            growth.max[axis] = growth.min[axis] + planes;
        } else {
            growth.min[axis] = growth.max[axis] - planes;
        }
    }
}

const seeds = new Box(3);

/** The voxels of the next finer level that can read any of `box`. */
function seedsOf(box: Box): Box {
    for (let axis = 0; axis < 3; axis++) {
        seeds.min[axis] = 2 * box.min[axis] - 1 - seedReach;
        seeds.max[axis] = 2 * box.max[axis] + seedReach;
    }
    return seeds;
}

/** How many of a box's planes across an axis hold at most `limit` voxels; at least one. */
function planesWithin(box: Box, axis: number, limit: number): number {
    return Math.min(Math.max(Math.floor((limit * box.size(axis)) / box.cellCount), 1), box.size(axis));
}

function takePiece(list: BoxList, limit: number, piece: Box): void {
    list.takeToRef(piece);
    for (let axis = 2; axis > 0; axis--) {
        rest.copyFrom(piece);
        rest.min[axis] = piece.max[axis] = piece.min[axis] + planesWithin(piece, axis, limit);
        list.add(rest);
    }
}
