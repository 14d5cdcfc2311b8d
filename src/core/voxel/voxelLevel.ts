import { Box } from "../box.js";
import { BoxList } from "../boxList.js";
import { FillScheduler, type IBoxFiller } from "../fillScheduler.js";
import { LevelFade } from "../levelFade.js";
import type { IQueuedLevel } from "../levelQueue.js";
import { ToroidalWindow } from "../toroidalWindow.js";

/** How far from its own voxel a generator may read the coarser level, in its own voxels. */
const seedReach = 2;

const box = new Box(3);

/** One level of a voxel clipmap. Voxel v lies at v × `voxelSize`, and is stored at v mod the size. */
export class VoxelLevel implements IQueuedLevel {
    public readonly window: ToroidalWindow;
    public readonly scheduler: FillScheduler;
    public readonly fade = new LevelFade(3);
    /** Voxels that have changed. They wait here until the refill that is under way has reached the finest level. */
    public readonly changed = new BoxList();

    public constructor(
        resolution: number,
        public readonly voxelSize: number,
        filler: IBoxFiller,
    ) {
        this.window = new ToroidalWindow(3, resolution);
        this.scheduler = new FillScheduler(this.window, filler);
    }

    public get isComplete(): boolean {
        return this.scheduler.isComplete;
    }

    /** However low the limit, a row. */
    public fill(limit: number): number {
        const voxels = Math.max(limit, this.window.size);
        return this.scheduler.fillMissing(voxels) || this.scheduler.fillStale(voxels);
    }

    /** Starts to refill what has changed. If `seeded` is given, that level's voxels which read these change too. */
    public beginRefill(seeded?: VoxelLevel): void {
        while (this.changed.takeToRef(box)) {
            this.scheduler.invalidate(box);
            for (let axis = 0; axis < 3; axis++) {
                box.min[axis] = 2 * box.min[axis] - 1 - seedReach;
                box.max[axis] = 2 * box.max[axis] + seedReach;
            }
            seeded?.changed.add(box.intersectInPlace(seeded.window.box));
        }
    }
}
