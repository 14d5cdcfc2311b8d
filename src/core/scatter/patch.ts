import { Box } from "../box.js";
import { HeightRange } from "../heightBounds.js";

/** A square of a quadtree over the ground, and the first of the instances there, as one level of the data places them. */
export class Patch {
    /** Its part of the ground, in samples of level 0. */
    public readonly area = new Box();
    public children: Patch[] | null = null;
    /** Whether its children are to take its place. */
    public splits = false;
    /** Whether it is to hold instances: as it does not split, still shows, or stands in for late children. */
    public isWanted = false;
    /** How far the focus is from it on the map, in world units. */
    public gap = 0;

    /** The pool's pages that hold its instances, by their index. */
    public readonly pages: number[] = [];
    public count = 0;
    /** How many of each cell's candidates have been tried, and how many are to be. */
    public tried = 0;
    public wanted = 0;
    public isPlaced = false;
    /** Whether the ground has changed under its instances. */
    public isStale = false;
    /** Whether it is waiting for data. */
    public isLate = false;
    /** Whether a source threw for it. */
    public hasFailed = false;
    /** The heights under its instances. */
    public readonly heights = new HeightRange();
    /** Differs whenever its instances do. */
    public revision = 0;

    /** From 0 to 1: the share of its pixels that it draws itself. The rest are its children's. */
    public fade = 0;
    /** The same, within what its ancestors leave: where its part of the dither starts, plus 16 times where it ends. */
    public window = 0;

    /** What its view keeps about it. */
    public standing?: unknown;

    /** @param level the level of the data that it is placed by */
    public constructor(
        public readonly depth: number,
        public readonly column: number,
        public readonly row: number,
        public readonly level: number,
    ) {}

    /** Whether it, or its children, can be drawn with nothing missing. */
    public get isCovered(): boolean {
        return this.children && this.fade < 1 ? this.areChildrenCovered : this.isPlaced;
    }

    public get areChildrenCovered(): boolean {
        const children = this.children!;
        for (let index = 0; index < children.length; index++) {
            if (!children[index].isCovered) {
                return false;
            }
        }
        return true;
    }

    /** Whether a child that has nothing to show is waiting for data. */
    public get hasLateChild(): boolean {
        const children = this.children!;
        for (let index = 0; index < children.length; index++) {
            if (children[index].isLate && !children[index].isCovered) {
                return true;
            }
        }
        return false;
    }

    public forEach(visit: (patch: Patch) => void): void {
        visit(this);
        this.children?.forEach((child) => child.forEach(visit));
    }
}

/** A fade has this many steps. */
export const windowSteps = 15;
