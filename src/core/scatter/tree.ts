import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { wrap } from "../wrap.js";
import { cellsInRange } from "./lattice.js";
import { rootsPerSide, rootSteps, type PatchLayout } from "./layout.js";
import { windowSteps, type Patch } from "./patch.js";

/**
 * The patches around a focus. A patch and its children cross-fade once the newcomers are placed. They share the dither,
 * so an instance that both have does not change, and one that only finer data allows or forbids fades.
 */
export class PatchTree {
    /** The finest level of the heights that the view draws. Above 0, no patch asks for a finer one. */
    public finestLevel = 0;
    /** Those that are to hold instances in this frame. */
    public readonly wanted: Patch[] = [];
    /** For each depth, around the areas of those. */
    public readonly areas: Box[];
    /** Those that draw some pixels in this frame, roughly the nearest first. */
    public readonly shown: Patch[] = [];

    /** By slot, and by step from the focus. */
    private readonly slots: (Patch | null)[] = rootSteps.map(() => null);
    private readonly roots: (Patch | null)[] = rootSteps.map(() => null);
    /** The focus in sides of the widest patches, and how far it is above all the ground in world units. */
    private readonly focus = new Float64Array(3);
    /** Whether a patch has yet to be split, once its parent has gone. */
    private isHeldBack = false;
    private wantedCount = 0;
    private shownCount = 0;

    /** @param clear takes a patch's instances away */
    public constructor(
        public layout: PatchLayout,
        private readonly clear: (patch: Patch) => void,
    ) {
        this.areas = Array.from({ length: layout.leafDepth + 1 }, () => new Box());
    }

    /** @param place in samples of level 0. With none, no patch is in range. */
    public moveTo(place: Float64Array | null, clearance: number): void {
        const { layout, focus, slots, areas } = this;
        const isActive = !!place && layout.isUsable;
        focus[0] = isActive ? place[0] / layout.rootSide[0] : 0;
        focus[1] = isActive ? place[1] / layout.rootSide[1] : 0;
        focus[2] = clearance;
        this.wantedCount = 0;
        this.isHeldBack = false;
        for (let depth = 0; depth < areas.length; depth++) {
            areas[depth].clear();
        }
        const reach = (cellsInRange * layout.rootSize) ** 2 - clearance ** 2;
        for (let index = 0; index < rootSteps.length; index++) {
            const column = Math.floor(focus[0]) + rootSteps[index].x;
            const row = Math.floor(focus[1]) + rootSteps[index].y;
            const slot = wrap(column, rootsPerSide) + rootsPerSide * wrap(row, rootsPerSide);
            const isInRange = isActive && layout.gapTo(focus[0], focus[1], 0, column, row) ** 2 < reach;
            let root = slots[slot];
            if (!isInRange || root?.column !== column || root.row !== row) {
                root?.forEach(this.clear);
                root = slots[slot] = isInRange ? layout.createPatch(0, column, row) : null;
            }
            this.roots[index] = root = root?.area.isEmpty ? null : root;
            if (root) {
                this.follow(root, false);
            }
        }
        this.wanted.length = this.wantedCount;
    }

    /** Advances the fades, and says whether all are over. */
    public present(step: number): boolean {
        let isStill = !this.isHeldBack;
        this.shownCount = 0;
        for (let index = 0; index < this.roots.length; index++) {
            const root = this.roots[index];
            isStill = (!root || this.fade(root, step, 0)) && isStill;
        }
        this.shown.length = this.shownCount;
        return isStill;
    }

    public forEach(visit: (patch: Patch) => void): void {
        this.slots.forEach((root) => root?.forEach(visit));
    }

    /** @param isBacked whether an ancestor still shows. It waits only for its own children, not for the finest data. */
    private follow(patch: Patch, isBacked: boolean): void {
        const { layout, focus } = this;
        const { depth, column, row } = patch;
        const distance = Math.sqrt(layout.gapTo(focus[0], focus[1], depth, column, row) ** 2 + focus[2] ** 2);
        const isFineEnough = this.finestLevel > 0 && patch.level <= this.finestLevel && depth >= layout.sparseDepth;
        const wouldSplit = !isFineEnough && layout.splitsAt(depth, distance);
        patch.splits = wouldSplit && (!isBacked || !!patch.children);
        const standsIn = patch.splits && !!patch.children && patch.hasLateChild && layout.holdsAllAt(depth);
        patch.isWanted = !patch.splits || patch.fade > 0 || standsIn;
        patch.isLate &&= patch.isWanted;
        if (patch.isWanted) {
            patch.wanted = layout.wantedAt(depth, distance);
            this.wanted[this.wantedCount++] = patch;
            this.areas[depth].encloseInPlace(patch.area);
        }
        this.isHeldBack ||= wouldSplit && !patch.splits;
        if (patch.splits) {
            const children = (patch.children ??= this.createChildren(patch));
            for (let index = 0; index < children.length; index++) {
                this.follow(children[index], isBacked || patch.fade > 0);
            }
        }
    }

    private createChildren({ depth, column, row }: Patch): Patch[] {
        return [0, 1, 2, 3]
            .map((child) => this.layout.createPatch(depth + 1, 2 * column + (child & 1), 2 * row + (child >> 1)))
            .filter(({ area }) => !area.isEmpty);
    }

    /** @param start where its ancestors' part of the dither ends */
    private fade(patch: Patch, step: number, start: number): boolean {
        const before = patch.fade;
        if (patch.isPlaced && patch.isWanted) {
            patch.fade = clamp(before + (patch.splits && patch.areChildrenCovered ? -step : step), 0, 1);
        }
        if (patch.splits && !patch.isWanted && (patch.isPlaced || patch.count > 0)) {
            this.clear(patch);
        } else if (!patch.splits && patch.fade === 1 && patch.children) {
            patch.children.forEach((child) => child.forEach(this.clear));
            patch.children = null;
        }
        const end = Math.round(start + patch.fade * (windowSteps - start));
        patch.window = start + (windowSteps + 1) * end;
        if (end > start && patch.count > 0) {
            patch.gap = this.layout.gapTo(this.focus[0], this.focus[1], patch.depth, patch.column, patch.row);
            this.shown[this.shownCount++] = patch;
        }
        let isStill = patch.fade === +!patch.splits;
        for (let index = 0; index < (patch.children?.length ?? 0); index++) {
            // What was hidden has nothing to fade from.
            isStill = this.fade(patch.children![index], before === 1 ? 1 : step, end) && isStill;
        }
        return isStill;
    }
}
