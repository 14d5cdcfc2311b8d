import { parseCandidate, type Placement } from "./placement.js";
import { Clumps, hashOf, random, stir } from "./random.js";
import type { CompleteRules } from "./rules.js";

const { ceil, floor, log2, max, sqrt } = Math;

/** The ground is cut into square cells, of which this many span the range, or twice as many as often as it takes. */
export const cellsInRange = 4;
/** A cell holds at most this many instances on average, so that shuffling it is quick. */
const mostInCell = 10_000;
/** How much of its square a candidate may stand in. The rest keeps neighbours apart. */
const jitter = 0.85;
const keptShuffles = 64;

/** Which of a candidate's random numbers decides what. */
export const purposes = { order: 0, x: 1, y: 2, chance: 3, turn: 4, scale: 5, look: 6 } as const;

/** The order in which one cell's squares get their candidates, worked out as far as it has been asked for. */
class Shuffle {
    public readonly squares: Uint16Array;
    public bits = 0;

    private indices: Uint16Array | undefined;
    private settled = 0;
    private hasIndices = false;

    public constructor(count: number) {
        this.squares = new Uint16Array(count);
    }

    public restart(bits: number, unshuffled: Uint16Array): void {
        this.bits = bits;
        this.squares.set(unshuffled);
        this.settled = 0;
        this.hasIndices = false;
    }

    public settle(count: number): this {
        const { squares, bits } = this;
        for (let index = this.settled; index < count; index++) {
            const swap = index + floor(random(stir(bits, index), purposes.order) * (squares.length - index));
            const square = squares[swap];
            squares[swap] = squares[index];
            squares[index] = square;
        }
        this.settled = max(this.settled, count);
        return this;
    }

    public indexOf(square: number): number {
        const indices = (this.indices ??= new Uint16Array(this.squares.length));
        if (!this.hasIndices) {
            this.settle(indices.length).squares.forEach((each, index) => (indices[each] = index));
            this.hasIndices = true;
        }
        return indices[square];
    }
}

/**
 * Where instances may stand, whatever the ground. A cell is cut into squares with one candidate each. They are numbered
 * in a shuffled order, so that the first few of any part of a cell are spread over all of that part.
 */
export class Lattice {
    /** In world units. */
    public readonly cellSize: number;
    public readonly squaresPerSide: number;
    /** The candidates in a cell. */
    public readonly capacity: number;
    /** All that says where a candidate stands: the seed's bits, a cell's side, and the squares along that. */
    public readonly key: readonly number[];
    /** That in short. Ids begin with it, so that those of another lattice name none of this one's candidates. */
    public readonly stamp: string;

    /** The chance that a candidate is kept, halfway between a clump and a clearing. */
    private readonly chance: number;
    private readonly clumps: Clumps;
    private readonly unshuffled: Uint16Array;
    /** By their cells' bits, the one that was used longest ago first. */
    private readonly shuffles = new Map<number, Shuffle>();
    private last: Shuffle | undefined;

    public constructor(private readonly rules: CompleteRules) {
        const widest = rules.range / cellsInRange;
        this.cellSize = widest / 2 ** max(ceil(log2((rules.density * widest ** 2) / mostInCell) / 2), 0);
        const mean = rules.density * this.cellSize ** 2;
        this.squaresPerSide = max(1, ceil(sqrt(mean * (1 + rules.clumping))));
        this.capacity = this.squaresPerSide ** 2;
        this.key = [rules.seed, this.cellSize, this.squaresPerSide];
        this.stamp = hashOf(this.key.join());
        this.chance = mean / this.capacity;
        this.clumps = new Clumps(rules.seed);
        this.unshuffled = new Uint16Array(this.capacity).map((_, square) => square);
    }

    public idOf({ id, column, row, index }: Placement): string {
        return id ?? `${this.stamp}:${column},${row},${index}`;
    }

    /** The column, row and index of the candidate that an id names, or `null` if it names none of these. */
    public parseId(id: unknown): number[] | null {
        const start = `${this.stamp}:`;
        const numbers = typeof id === "string" && id.startsWith(start) ? parseCandidate(id.slice(start.length)) : null;
        return numbers && numbers[2] >= 0 && numbers[2] < this.capacity ? numbers : null;
    }

    /** A cell's shuffle, with its first `count` candidates settled. Valid until the next call. */
    public shuffleOf(column: number, row: number, count: number): Shuffle {
        const bits = stir(stir(this.rules.seed, column), row);
        if (this.last?.bits !== bits) {
            const { shuffles } = this;
            let shuffle = shuffles.get(bits);
            if (shuffle) {
                shuffles.delete(bits);
            } else {
                shuffle = shuffles.size < keptShuffles ? new Shuffle(this.capacity) : this.takeOldest();
                shuffle.restart(bits, this.unshuffled);
            }
            shuffles.set(bits, (this.last = shuffle));
        }
        return this.last.settle(count);
    }

    /** Where a candidate stands along an axis of its cell, from 0 to 1. @param square counted along that axis */
    public offsetOf(bits: number, square: number, purpose: number): number {
        return (square + 0.5 + jitter * (random(bits, purpose) - 0.5)) / this.squaresPerSide;
    }

    /** How many times the mean density clumps and clearings give a place, which is in cells. */
    public clumpingAt(x: number, y: number): number {
        const { clumping, clumpSize } = this.rules;
        const clumpsInCell = this.cellSize / clumpSize;
        return clumping ? 1 + clumping * this.clumps.at(x * clumpsInCell, y * clumpsInCell) : 1;
    }

    public chanceAt(x: number, y: number): number {
        return this.chance * this.clumpingAt(x, y);
    }

    private takeOldest(): Shuffle {
        const [oldest] = this.shuffles.values();
        this.shuffles.delete(oldest.bits);
        return oldest;
    }
}
