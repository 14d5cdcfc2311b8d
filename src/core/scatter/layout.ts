import type { Box } from "../box.js";
import { check } from "../checks.js";
import { cellsInRange } from "./lattice.js";
import { Patch } from "./patch.js";
import type { Placer } from "./placer.js";
import { mostPages, pageLength, placePeriod } from "./pool.js";
import { heldShare, rootSizeOf, splitWithin } from "./reach.js";

/** A patch's side spans at most this many samples of its level. A default terrain loads as many around the focus. */
const samplesInPatch = 64;
const coarsestLevel = 22;
/** Patches are split down to about this many instances, among which the nearest are searched for in each frame. */
const mostInLeaf = 1200;
/** Room for a patch and its children at once, and pages for the depths that a change of scale may add. */
const [headroom, sparePages] = [1.25, 300];

/** How patches lie over a source, for one placer. */
export class PatchLayout {
    /** The side of the widest, in world units, and in samples of level 0 along x and y. */
    public readonly rootSize: number;
    public readonly rootSide: Float64Array;
    /** The samples in one step of an instance's place, along x and y. */
    public readonly unit: Float64Array;
    public readonly rootLevel: number;
    public readonly leafDepth: number;
    /** The depth at which patches have few enough instances. Those below are only for finer data. */
    public readonly sparseDepth: number;
    /** False for a terrain that is scaled down to next to nothing. */
    public readonly isUsable: boolean;

    /** @param face the part of the source that is scattered on */
    public constructor(
        public readonly placer: Placer,
        private readonly face: Box,
    ) {
        const { rules, lattice, side, needs } = placer;
        this.rootSize = rootSizeOf(rules, lattice.capacity);
        this.rootSide = side.map((each) => each * (this.rootSize / lattice.cellSize));
        this.unit = this.rootSide.map((each) => (4 * cellsInRange * each) / placePeriod);
        const level = Math.ceil(Math.log2(Math.max(...this.rootSide) / samplesInPatch));
        this.isUsable = level <= coarsestLevel;
        this.rootLevel = this.isUsable ? level : 0;
        this.sparseDepth = Math.max(Math.ceil(Math.log2((rules.density * this.rootSize ** 2) / mostInLeaf) / 2), 0);
        this.leafDepth = Math.max(this.rootLevel - needs.exactLevel, this.sparseDepth);
    }

    /** Whether the patches of another serve for this one. */
    public isLike({ rootSide, leafDepth }: PatchLayout): boolean {
        return leafDepth === this.leafDepth && rootSide.every((side, axis) => side === this.rootSide[axis]);
    }

    public sizeAt(depth: number): number {
        return this.rootSize / (1 << depth);
    }

    /** Its area is empty if it is off the ground. */
    public createPatch(depth: number, column: number, row: number): Patch {
        const patch = new Patch(depth, column, row, this.rootLevel - depth);
        const [x, y] = this.rootSide.map((each) => each / (1 << depth));
        patch.area.set(column * x, row * y, (column + 1) * x, (row + 1) * y).intersectInPlace(this.face);
        return patch;
    }

    /** In world units, from a point in sides of the widest patches to a patch's square. */
    public gapTo(x: number, y: number, depth: number, column: number, row: number): number {
        const scale = 1 << depth;
        const gapX = Math.max(column - x * scale, x * scale - column - 1, 0);
        const gapY = Math.max(row - y * scale, y * scale - row - 1, 0);
        return (Math.sqrt(gapX * gapX + gapY * gapY) * this.rootSize) / scale;
    }

    public splitsAt(depth: number, distance: number): boolean {
        return depth < this.leafDepth && distance < splitWithin * this.sizeAt(depth);
    }

    /** How many of each cell's candidates a patch holds. One that stands in for its children holds no more than before. */
    public wantedAt(depth: number, distance: number): number {
        const nearest = depth < this.leafDepth ? splitWithin * this.sizeAt(depth) : 0;
        const { rules, lattice } = this.placer;
        return Math.ceil(lattice.capacity * heldShare(rules, Math.max(distance, nearest)));
    }

    /** Whether patches that split have all their instances, and so can stand in for their children from close by. */
    public holdsAllAt(depth: number): boolean {
        return this.wantedAt(depth, 0) === this.placer.lattice.capacity;
    }

    /** The pages that hold all the patches around any focus, on ground that meets every rule. */
    public countPages(): number {
        const { density, clumping, clumpSize, thinFrom, range } = this.placer.rules;
        // Many clumps and clearings even out, but a few may all be clumps.
        const peak = density * (1 + clumping * Math.min((3 * clumpSize) / Math.min(thinFrom, range), 1));
        const pagesUnder = (x: number, y: number, depth: number, column: number, row: number): number => {
            const gap = this.gapTo(x, y, depth, column, row);
            if (this.splitsAt(depth, gap)) {
                const under = (child: number): number =>
                    pagesUnder(x, y, depth + 1, 2 * column + (child & 1), 2 * row + (child >> 1));
                return under(0) + under(1) + under(2) + under(3);
            }
            const count = (peak * this.sizeAt(depth) ** 2 * this.wantedAt(depth, gap)) / this.placer.lattice.capacity;
            return gap < cellsInRange * this.rootSize ? count / pageLength + 1 : 0;
        };
        const totals = [0.02, 0.19, 0.33, 0.5].map((at) =>
            rootSteps.reduce((sum, { x, y }) => sum + pagesUnder(at, at, 0, x, y), 0),
        );
        const pages = Math.ceil(headroom * Math.max(...totals)) + sparePages;
        check(pages <= mostPages, "thinFrom", "smaller at this density, as a view holds 4 million instances", thinFrom);
        return pages;
    }
}

/** The widest patches are stored with wrap-around, in a square that has room for all those in range. */
export const rootsPerSide = 2 * cellsInRange + 1;

/** The steps from the focus's patch to each that can be in range, nearest first. */
export const rootSteps = /* @__PURE__ */ Array.from({ length: rootsPerSide ** 2 }, (_, slot) => ({
    x: (slot % rootsPerSide) - cellsInRange,
    y: Math.floor(slot / rootsPerSide) - cellsInRange,
})).sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));
