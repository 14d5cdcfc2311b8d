import { Box } from "../box.js";

const capacity = 32;
const union = new Box(3);

/** A few boxes that cover all the cells that were added, and as few others as they can. Allocates nothing. */
export class BoxList {
    private readonly boxes = Array.from({ length: capacity }, () => new Box(3));
    private readonly added = new Box(3);
    private count = 0;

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
                const other = this.boxes[index];
                const waste = union.copyFrom(other).encloseInPlace(added).cellCount - other.cellCount - added.cellCount;
                if (waste < leastWaste) {
                    leastWaste = waste;
                    partner = index;
                }
            }
            if (leastWaste > 0 && this.count < capacity) {
                this.boxes[this.count++].copyFrom(added);
                return;
            }
            added.encloseInPlace(this.removeAt(partner));
        }
    }

    /** Takes out the oldest box, and says whether there was one. */
    public takeToRef(box: Box): boolean {
        return !this.isEmpty && !box.copyFrom(this.removeAt(0)).isEmpty;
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
