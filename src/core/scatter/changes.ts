import { Box } from "../box.js";
import { BoxList } from "../boxList.js";
import { GridMap } from "../gridMap.js";
import { listen } from "../listen.js";
import type { IAddedRecord, InstanceRecord, IRemovedRecord } from "./instanceRecord.js";
import { addedIndex, parseCandidate, Placement } from "./placement.js";
import type { IScatterChanges, PlacementVisitor, Placer } from "./placer.js";
import { random, stirText } from "./random.js";

/** Added instances are found by squares of this many samples a side. */
const bucketSide = 64;
/** Finding a candidate's square shuffles its cell, so among more changes than this the whole cell stands for it. */
const mostLocated = 32;

const box = new Box();

function toggle<T>(sets: GridMap<Set<T>>, x: number, y: number, member: T, isIn: boolean): void {
    const set = sets.get(x, y) ?? sets.set(x, y, new Set());
    if (isIn) {
        set.add(member);
    } else if (set.delete(member) && set.size === 0) {
        sets.delete(x, y);
    }
}

/** One scatter's records, arranged for its placer. */
export class ScatterChanges implements IScatterChanges {
    /** At least the scale of the largest added instance. */
    public largest = 0;

    /** By their names. */
    private readonly records = new Map<string, InstanceRecord>();
    /** For each cell, its candidates' numbers. */
    private readonly removed = new GridMap<Set<number>>();
    private readonly added = new GridMap<Set<IAddedRecord>>();
    private readonly listeners = new Set<(area: Box) => void>();
    private readonly found = new Placement();

    /** @param lattice as in an `IRemovedRecord` */
    public constructor(public readonly lattice: readonly number[]) {}

    /**
     * Takes the present values of some records, and tells the listeners.
     * Returns how many of them are new removals from another lattice, which remove nothing.
     */
    public follow(values: ReadonlyMap<string, InstanceRecord | undefined>, placer: Placer): number {
        const areas = new BoxList(2);
        let strays = 0;
        values.forEach((value, name) => {
            const old = this.records.get(name);
            for (const record of old === value ? [] : [old, value].filter((each) => !!each)) {
                if ("at" in record) {
                    areas.add(this.setAdded(record, record === value));
                } else if (record.lattice.every((each, at) => each === this.lattice[at])) {
                    areas.add(this.setRemoved(record, record === value, placer, values.size <= mostLocated));
                } else {
                    strays += +(record === value);
                }
            }
            void (value ? this.records.set(name, value) : this.records.delete(name));
        });
        this.largest = this.added.size > 0 ? this.largest : 0;
        for (const area = new Box(); areas.takeToRef(area);) {
            this.listeners.forEach((listener) => listener(area));
        }
        return strays;
    }

    public isRemoved(column: number, row: number, index: number): boolean {
        return this.removed.size > 0 && !!this.removed.get(column, row)?.has(index);
    }

    public forEachAdded({ min, max }: Box, visit: PlacementVisitor): void {
        const { added } = this;
        if (added.size === 0) {
            return;
        }
        const [left, bottom, right, top] = [...min, ...max].map((edge) => Math.floor(edge / bucketSide));
        const visitAll = (bucket?: Set<IAddedRecord>): void => bucket?.forEach((each) => visit(this.place(each)));
        if ((right - left + 1) * (top - bottom + 1) > added.size) {
            return added.forEach(
                (bucket, x, y) => x >= left && x <= right && y >= bottom && y <= top && visitAll(bucket),
            );
        }
        for (let y = bottom; y <= top; y++) {
            for (let x = left; x <= right; x++) {
                visitAll(added.get(x, y));
            }
        }
    }

    /** The added instance whose record has a name, with no height. */
    public findAdded(name: string): Placement | null {
        const record = this.records.get(name);
        return record && "at" in record ? this.place(record) : null;
    }

    public onChange(listener: (area: Box) => void): () => void {
        return listen(this.listeners, listener);
    }

    private place({ id, at, rotation, scale }: IAddedRecord): Placement {
        const { found } = this;
        found.id = id;
        found.index = addedIndex;
        found.point.set(at);
        found.rotation.set(rotation);
        found.size = scale;
        found.random = random(stirText(id), 0);
        return found;
    }

    /** Returns the samples around it. */
    private setAdded(record: IAddedRecord, isThere: boolean): Box {
        const [x, y] = record.at.map(Math.floor);
        toggle(this.added, Math.floor(x / bucketSide), Math.floor(y / bucketSide), record, isThere);
        this.largest = Math.max(this.largest, record.scale);
        return box.set(x, y, x + 1, y + 1);
    }

    /** Returns the samples around its square, or else its cell. */
    private setRemoved({ id }: IRemovedRecord, isRemoved: boolean, { lattice, side }: Placer, isExact: boolean): Box {
        const [column, row, index] = parseCandidate(id)!;
        toggle(this.removed, column, row, index, isRemoved);
        const count = isExact && index >= 0 && index < lattice.capacity ? lattice.squaresPerSide : 1;
        const square = count > 1 ? lattice.shuffleOf(column, row, index + 1).squares[index] : 0;
        [column + (square % count) / count, row + Math.floor(square / count) / count].forEach((start, axis) => {
            box.min[axis] = Math.floor(start * side[axis]);
            box.max[axis] = Math.ceil((start + 1 / count) * side[axis]);
        });
        return box;
    }
}
