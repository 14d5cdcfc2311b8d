import type { Patch } from "./patch.js";

/** A page is a square of texels, one for each instance. */
export const pageSide = 8;
export const pageLength = pageSide ** 2;
const pageBits = 6;
/** The widest texture that WebGL2 guarantees. A texel's address is its x, plus this many times its y. */
export const widestPool = 2048;
export const mostPages = (widestPool / pageSide) ** 2;

/** What a place on a page adds to the address of that page's first texel. */
export const addressInPage = (place: number): number => (place & 7) + widestPool * (place >> 3);

/** Places on the map are whole numbers that wrap around here, so they stay as they are wherever the focus goes. */
export const placePeriod = 2 ** 24;
/** An instance's place: x and y, the height, and its grade of 16 bits above a random number of 8. */
export const placeLength = 4;
/** Its turn: a quaternion whose square length is its size, in half floats. */
export const turnLength = 4;
export const instanceBytes = 4 * placeLength + 2 * turnLength;

/** Instances as the GPU has them, each with its index among its cell's candidates. */
export class Instances {
    public readonly places: Float32Array;
    public readonly turns: Uint16Array;
    public readonly indices: Int16Array;

    public constructor(public readonly capacity: number) {
        this.places = new Float32Array(placeLength * capacity);
        this.turns = new Uint16Array(turnLength * capacity);
        this.indices = new Int16Array(capacity);
    }

    public get bytes(): number {
        return this.capacity * (instanceBytes + this.indices.BYTES_PER_ELEMENT);
    }

    public copy(to: number, source: Instances, from: number): void {
        for (let part = 0; part < 4; part++) {
            this.places[placeLength * to + part] = source.places[placeLength * from + part];
            this.turns[turnLength * to + part] = source.turns[turnLength * from + part];
        }
        this.indices[to] = source.indices[from];
    }
}

/** Room for all the instances of one view, which patches take a page at a time. */
export class Pool {
    public readonly pagesPerSide: number;
    /** Of each page's first texel. */
    public readonly addresses: Int32Array;

    private readonly free: number[];
    private made: Instances | undefined;

    public constructor(pages: number) {
        const count = (this.pagesPerSide = Math.ceil(Math.sqrt(pages))) ** 2;
        const side = this.pagesPerSide;
        this.addresses = new Int32Array(count).map(
            (_, page) => pageSide * ((page % side) + widestPool * Math.floor(page / side)),
        );
        this.free = Array.from({ length: count }, (_, index) => count - 1 - index);
    }

    /** Made when first needed, which on a server it never is. */
    public get instances(): Instances {
        return (this.made ??= new Instances(this.pagesPerSide ** 2 * pageLength));
    }

    public get hasRoom(): boolean {
        return this.free.length > 0;
    }

    /** Where a patch's instance is in `instances`. */
    public slotOf({ pages }: Patch, instance: number): number {
        return (pages[instance >> pageBits] << pageBits) + (instance & (pageLength - 1));
    }

    /** The address of a slot's texel. */
    public addressOf(slot: number): number {
        return this.addresses[slot >> pageBits] + addressInPage(slot & (pageLength - 1));
    }

    /** How many of a patch's instances have an index below `end`. */
    public countBefore(patch: Patch, end: number): number {
        if (end >= patch.tried || patch.count === 0) {
            return patch.count;
        }
        const { indices } = this.instances;
        let low = 0;
        let high = patch.count;
        while (low < high) {
            const middle = (low + high) >> 1;
            if (indices[this.slotOf(patch, middle)] < end) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Gives a patch one more instance, and says whether there was room. */
    public append(patch: Patch, source: Instances, from: number): boolean {
        if (patch.count === patch.pages.length * pageLength) {
            if (!this.hasRoom) {
                return false;
            }
            patch.pages.push(this.free.pop()!);
        }
        this.instances.copy(this.slotOf(patch, patch.count++), source, from);
        return true;
    }

    /** Gives a size of 0 to what follows a patch's instances on their last page. */
    public clearRest(patch: Patch): void {
        if (patch.count % pageLength > 0) {
            const slot = this.slotOf(patch, patch.count);
            this.instances.turns.fill(0, turnLength * slot, turnLength * (patch.pages.at(-1)! + 1) * pageLength);
        }
    }

    public truncate(patch: Patch, count: number): void {
        patch.count = count;
        while (patch.pages.length > Math.ceil(count / pageLength)) {
            this.free.push(patch.pages.pop()!);
        }
    }
}
