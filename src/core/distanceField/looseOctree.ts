/** What an octree holds: anything with bounds in the world. */
export interface IBounded {
    readonly min: Float64Array;
    readonly max: Float64Array;
}

class OctreeNode<T> implements IBounded {
    /** The cube, and as far as its items can stick out. */
    public readonly min: Float64Array;
    public readonly max: Float64Array;
    public readonly items: T[] = [];
    public readonly children: OctreeNode<T>[] = [];

    public constructor(
        public readonly center: number[],
        public readonly half: number,
        public readonly parent?: OctreeNode<T>,
    ) {
        this.min = Float64Array.from(center, (value) => value - 2 * half);
        this.max = Float64Array.from(center, (value) => value + 2 * half);
    }
}

/**
 * Finds the items near a box at a cost that far items do not add to. An item lies in the smallest cube that holds its
 * centre and is as wide as it is, so it sticks out by at most half that width.
 */
export class LooseOctree<T extends IBounded> {
    /** The node of each item. */
    public readonly homes = new Map<T, OctreeNode<T>>();
    /** Items that searches have compared with their box. */
    public comparisons = 0;
    private readonly root: OctreeNode<T>;

    public constructor(private readonly smallestHalf: number) {
        this.root = new OctreeNode([0, 0, 0], smallestHalf * 2 ** 24);
    }

    /** Adds an item, or files one again after its bounds have changed. */
    public place(item: T): void {
        const { min, max } = item;
        const half = Math.max(this.smallestHalf, (max[0] - min[0]) / 2, (max[1] - min[1]) / 2, (max[2] - min[2]) / 2);
        const old = this.homes.get(item);
        let node = old ?? this.root;
        while (node.parent && !(node.half >= half && holdsCenter(node, item))) {
            node = node.parent;
        }
        // What is endless, or too far out for any cube, stays in the root, which every search visits.
        while (node.half >= 2 * half && holdsCenter(node, item)) {
            node = childFor(node, item);
        }
        if (node !== old) {
            node.items.push(item);
            this.remove(item);
            this.homes.set(item, node);
        }
    }

    public remove(item: T): void {
        let node = this.homes.get(item);
        this.homes.delete(item);
        node?.items.splice(node.items.indexOf(item), 1);
        for (; node?.parent && !node.items.length && !node.children.length; node = node.parent) {
            node.parent.children.splice(node.parent.children.indexOf(node), 1);
        }
    }

    /** Calls `visit` for each item that touches `box`. */
    public search(box: IBounded, visit: (item: T) => void, node = this.root): void {
        this.comparisons += node.items.length;
        for (const item of node.items) {
            if (touches(item, box)) {
                visit(item);
            }
        }
        for (const child of node.children) {
            if (touches(child, box)) {
                this.search(box, visit, child);
            }
        }
    }
}

export function touches({ min, max }: IBounded, { min: low, max: high }: IBounded): boolean {
    return (
        min[0] <= high[0] &&
        max[0] >= low[0] &&
        min[2] <= high[2] &&
        max[2] >= low[2] &&
        min[1] <= high[1] &&
        max[1] >= low[1]
    );
}

function holdsCenter<T>({ center, half }: OctreeNode<T>, { min, max }: IBounded): boolean {
    return center.every((value, axis) => Math.abs((min[axis] + max[axis]) / 2 - value) <= half);
}

function childFor<T>(node: OctreeNode<T>, item: IBounded): OctreeNode<T> {
    let child = node.children.find((child) => holdsCenter(child, item));
    if (!child) {
        const half = node.half / 2;
        const center = node.center.map(
            (value, axis) => value + (item.min[axis] + item.max[axis] < 2 * value ? -half : half),
        );
        node.children.push((child = new OctreeNode(center, half, node)));
    }
    return child;
}
