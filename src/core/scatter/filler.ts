import { Box } from "../box.js";
import type { PatchLayout } from "./layout.js";
import type { Patch } from "./patch.js";
import type { Placement } from "./placement.js";
import { Instances, pageLength, placeLength, placePeriod, turnLength, type Pool } from "./pool.js";
import { gradeOf } from "./reach.js";

/** Candidates tried between two looks at the clock. */
export const stepSize = 1024;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** Moving the exponent to a half float's leaves its bits to a shift, for subnormal ones too. */
function toHalf(value: number): number {
    float[0] = value * 2 ** -112;
    return ((floatBits[0] >> 16) & 0x8000) | (((floatBits[0] & 0x7fffffff) + 0x1000) >> 13);
}

/** A place on the map, in the whole steps that instances have. */
export function toSteps(place: number, unit: number): number {
    const steps = Math.round(place / unit);
    return steps - placePeriod * Math.floor(steps / placePeriod);
}

/** Places the instances that one patch lacks, in short steps. Until the last, the patch keeps those that it had. */
export class PatchFiller {
    /** The patch in hand. */
    public patch: Patch | null = null;

    private layout!: PatchLayout;
    private found = new Instances(stepSize);
    private count = 0;
    private readonly cells = new Box();
    /** The candidates to try in each cell, the cell in hand, and its next candidate. */
    private from = 0;
    private to = 0;
    private cell = 0;
    private next = 0;

    public begin(patch: Patch, layout: PatchLayout): void {
        this.patch = patch;
        this.layout = layout;
        this.from = this.next = patch.isStale ? 0 : patch.tried;
        this.to = patch.wanted;
        this.cell = this.count = 0;
        patch.isStale = false;
        layout.placer.cellsToRef(patch.area, this.cells);
    }

    /** Does some of the work, and says whether that was the last. */
    public step(): boolean {
        const { cells, from, to } = this;
        const { area, level } = this.patch!;
        const { placer } = this.layout;
        const shareOfCell = area.cellCount / (placer.side[0] * placer.side[1] * cells.cellCount);
        try {
            placer.ground.readAhead(area, level, Math.min((to - from) * shareOfCell * cells.cellCount, stepSize));
            if (this.cell + this.next === 0) {
                placer.visitAdded(area, level, this.add);
            }
            for (let room = stepSize / shareOfCell; room >= 1 && this.cell < cells.cellCount;) {
                const end = Math.min(this.next + Math.floor(room), to);
                const column = cells.min[0] + (this.cell % cells.size(0));
                const row = cells.min[1] + Math.floor(this.cell / cells.size(0));
                placer.visitCell(column, row, this.next, end, area, level, this.add);
                // Starting a cell costs about as much as 16 candidates.
                room -= end - this.next + 16;
                this.cell += +(end === to);
                this.next = end === to ? from : end;
            }
        } finally {
            placer.ground.forget();
        }
        return this.cell >= cells.cellCount;
    }

    /** Gives the patch its instances, as far as there is room, and returns the first of its pages that has changed. */
    public commit(pool: Pool): number {
        const { found, count } = this;
        const patch = this.patch!;
        if (this.from === 0) {
            pool.truncate(patch, 0);
            patch.heights.clear();
        }
        const first = Math.floor(patch.count / pageLength);
        const order = this.cells.cellCount > 1 ? this.sortByIndex() : null;
        patch.tried = this.to;
        for (let at = 0; at < count; at++) {
            const instance = order ? order[at] % found.capacity : at;
            if (!pool.append(patch, found, instance)) {
                // The pool stays full, or this patch would be tried again and again. It starts anew once there is room.
                patch.tried = 0;
                break;
            }
            patch.heights.min = Math.min(patch.heights.min, found.places[placeLength * instance + 2]);
            patch.heights.max = Math.max(patch.heights.max, found.places[placeLength * instance + 2]);
        }
        pool.clearRest(patch);
        return first;
    }

    /** Each is an instance's number, plus a multiple of the capacity. */
    private sortByIndex(): Float64Array {
        const { indices, capacity } = this.found;
        return new Float64Array(this.count).map((_, at) => (indices[at] + 1) * capacity + at).sort();
    }

    private readonly add = ({ point, rotation, size, index, random }: Placement): void => {
        if (this.count === this.found.capacity) {
            const full = this.found;
            this.found = new Instances(2 * full.capacity);
            full.indices.forEach((_, at) => this.found.copy(at, full, at));
        }
        const { places, turns, indices } = this.found;
        const { unit, placer } = this.layout;
        const at = this.count++;
        const grade = Math.floor(0xffff * gradeOf(index, placer.lattice.capacity));
        places[placeLength * at] = toSteps(point[0], unit[0]);
        places[placeLength * at + 1] = toSteps(point[1], unit[1]);
        places[placeLength * at + 2] = point[2];
        places[placeLength * at + 3] = 256 * grade + Math.floor(256 * random);
        const length = Math.sqrt(size);
        for (let part = 0; part < turnLength; part++) {
            turns[turnLength * at + part] = toHalf(length * rotation[part]);
        }
        indices[at] = index;
    };
}
