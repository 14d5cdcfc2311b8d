/** What an octree holds: anything with bounds in the world. */
export interface IBounded {
    readonly min: Float64Array;
    readonly max: Float64Array;
}

class OctreeNode<T> {
    public readonly items: T[] = [];
    public readonly children: OctreeNode<T>[] = [];

    public constructor(
        public readonly center: number[],
        public readonly half: number,
        public readonly parent?: OctreeNode<T>,
    ) {}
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
        const { min, max } = box;
        this.comparisons += node.items.length;
        for (const item of node.items) {
            let axis = 0;
            while (axis < 3 && item.min[axis] <= max[axis] && item.max[axis] >= min[axis]) {
                axis++;
            }
            if (axis === 3) {
                visit(item);
            }
        }
        for (const child of node.children) {
            let axis = 0;
            while (
                axis < 3 &&
                child.center[axis] - node.half <= max[axis] &&
                child.center[axis] + node.half >= min[axis]
            ) {
                axis++;
            }
            if (axis === 3) {
                this.search(box, visit, child);
            }
        }
    }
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
