import { Box } from "../box.js";

/** What a tile's column and row are multiplied by to find its slot. */
export const holeHash = [0x9e3779b1, 0x85ebca6b] as const;

const smallestSize = 16;
const tile = new Box();
const cells = new Float32Array(32);

/**
 * The holes as a hash table for a square texture, so that they keep their exact outline at any distance.
 * A slot is a tile of 8 × 4 cells: its column and row, modulo 2^24, and two halves of 16 bits. Most slots are all 0.
 */
export class HoleTable {
    public size = smallestSize;
    public slots = new Float32Array(4 * smallestSize ** 2);
    /** The slots that are in use. */
    public count = 0;
    /** The rows of slots that have changed, until whoever uploads them clears this. */
    public readonly changedRows = new Set<number>();

    /** Brings the tiles that a box of cells reaches into up to date. */
    public update({ min, max }: Box, holes: { layOver(box: Box, cells: Float32Array): unknown }): void {
        for (let row = Math.floor(min[1] / 4); 4 * row < max[1]; row++) {
            for (let column = Math.floor(min[0] / 8); 8 * column < max[0]; column++) {
                holes.layOver(tile.set(8 * column, 4 * row, 8 * column + 8, 4 * row + 4), cells.fill(0));
                let bits = 0;
                for (let bit = 0; bit < 32; bit++) {
                    bits |= +(cells[bit] > 0) << bit;
                }
                this.set(column & 0xffffff, row & 0xffffff, bits);
                // The gap between the two limits keeps a hole that is cut and filled by turns from rebuilding the table.
                if (4 * this.count > this.size ** 2) {
                    this.resize(2 * this.size);
                } else if (64 * this.count < this.size ** 2 && this.size > smallestSize) {
                    this.resize(this.size / 2);
                }
            }
        }
    }

    private set(column: number, row: number, bits: number): void {
        const { slots } = this;
        let slot = this.home(column, row);
        while (this.bitsAt(slot) && (slots[4 * slot] !== column || slots[4 * slot + 1] !== row)) {
            slot = this.wrap(slot + 1);
        }
        const old = this.bitsAt(slot);
        this.count += +!!bits - +!!old;
        if (bits && bits !== old) {
            this.write(slot, [column, row, bits & 0xffff, bits >>> 16]);
        } else if (old && !bits) {
            this.remove(slot);
        }
    }

    /** A search ends at the first free slot, so tiles that were pushed past this one move back into the gap. */
    private remove(gap: number): void {
        const { slots } = this;
        for (let slot = this.wrap(gap + 1); this.bitsAt(slot); slot = this.wrap(slot + 1)) {
            if (this.wrap(slot - this.home(slots[4 * slot], slots[4 * slot + 1])) >= this.wrap(slot - gap)) {
                this.write(gap, slots.subarray(4 * slot, 4 * slot + 4));
                gap = slot;
            }
        }
        this.write(gap, [0, 0, 0, 0]);
    }

    private resize(size: number): void {
        const old = this.slots;
        Object.assign(this, { size, slots: new Float32Array(4 * size * size), count: 0 });
        for (let at = 0; at < old.length; at += 4) {
            if (old[at + 2] + old[at + 3] > 0) {
                this.set(old[at], old[at + 1], old[at + 2] | (old[at + 3] << 16));
            }
        }
        this.changeAllRows();
    }

    public changeAllRows(): void {
        this.changedRows.clear();
        for (let row = 0; row < this.size; row++) {
            this.changedRows.add(row);
        }
    }

    private write(slot: number, entry: ArrayLike<number>): void {
        this.slots.set(entry, 4 * slot);
        this.changedRows.add(Math.floor(slot / this.size));
    }

    private bitsAt(slot: number): number {
        return this.slots[4 * slot + 2] | (this.slots[4 * slot + 3] << 16);
    }

    private home(column: number, row: number): number {
        return this.wrap((Math.imul(column, holeHash[0]) ^ Math.imul(row, holeHash[1])) >>> 8);
    }

    private wrap(slot: number): number {
        return slot & (this.size * this.size - 1);
    }
}
