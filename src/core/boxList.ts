import { Box } from "./box.js";

const capacity = 32;

/** A few boxes that cover all the cells that were added, and as few others as they can. Its boxes are reused. */
export class BoxList {
    private readonly boxes: Box[] = [];
    private readonly added: Box;
    private count = 0;

    public constructor(dimensions = 3) {
        this.added = new Box(dimensions);
    }

    public get isEmpty(): boolean {
        return this.count === 0;
    }

    /** Joins the box to others wherever that makes no more work, and to the one that grows least when the list is full. */
    public add(box: Box): void {
        if (box.isEmpty) {
            return;
        }
        const added = this.added.copyFrom(box);
        for (;;) {
            let partner = 0;
            let leastWaste = Infinity;
            for (let index = 0; index < this.count; index++) {
                const waste = wasteOfJoining(this.boxes[index], added);
                if (waste < leastWaste) {
                    leastWaste = waste;
                    partner = index;
                }
            }
            if (leastWaste > 0 && this.count < capacity) {
                (this.boxes[this.count++] ??= new Box(added.dimensions)).copyFrom(added);
                return;
            }
            added.encloseInPlace(this.removeAt(partner));
        }
    }

    /** Takes out the oldest box, and says whether there was one. */
    public takeToRef(box: Box): boolean {
        return !this.isEmpty && !box.copyFrom(this.removeAt(0)).isEmpty;
    }

    public clear(): void {
        this.count = 0;
    }

    /** Forgets the cells outside `limits`. */
    public intersectInPlace(limits: Box): void {
        for (let index = this.count - 1; index >= 0; index--) {
            if (this.boxes[index].intersectInPlace(limits).isEmpty) {
                this.removeAt(index);
            }
        }
    }

    private removeAt(index: number): Box {
        const { boxes } = this;
        const box = boxes[index];
        for (this.count--; index < this.count; index++) {
            boxes[index] = boxes[index + 1];
        }
        return (boxes[index] = box);
    }
}

/** How many more cells the box around two has than they have. Neither is empty. */
function wasteOfJoining(a: Box, b: Box): number {
    let around = 1;
    for (let axis = 0; axis < a.dimensions; axis++) {
        around *= Math.max(a.max[axis], b.max[axis]) - Math.min(a.min[axis], b.min[axis]);
    }
    return around - a.cellCount - b.cellCount;
}
