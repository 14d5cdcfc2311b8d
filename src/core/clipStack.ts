import { Box } from "./box.js";
import { clamp } from "./clamp.js";
import type { Demand } from "./demand.js";
import { HeightBounds, type HeightRange } from "./heightBounds.js";
import { LevelClaim } from "./levelClaim.js";
import { fewestFadeFrames, LevelFade } from "./levelFade.js";
import { LevelLoader } from "./levelLoader.js";
import { LevelQueue } from "./levelQueue.js";
import type { SlopeStack } from "./slopeStack.js";
import type { Source } from "./source.js";
import type { StackLayout } from "./stackLayout.js";
import { StackWriter, type IStackOutput } from "./stackWriter.js";
import { StretchedLevel } from "./stretchedLevel.js";
import { ToroidalWindow } from "./toroidalWindow.js";

/** A level that is switched off starts to load this much of a level before it shows. */
const preload = 0.3;

/** A pyramid that is loaded as it is needed starts without this many of its finest levels. */
const firstSpared = 2;

/** In one frame, outside the budget. */
const mostTexelsRefreshed = 2 ** 17;

const box = new Box();

/** Moves `value` towards `target` by one step of a fade; faster when many levels lie between them. */
function approach(value: number, target: number, step: number, widestGap = 0): number {
    const gap = Math.abs(target - value);
    const move = step * clamp(Math.max(gap, widestGap), 1, 4);
    return gap <= move || step >= 1 ? target : value + Math.sign(target - value) * move;
}

/** What a texture clipmap holds and shows at each level, to meet one demand. Knows nothing of any GPU. */
export class ClipStack {
    public readonly layout: StackLayout;
    /** Every level, the stack's and then the pyramid's. */
    public readonly levels: LevelLoader[] = [];
    /** One for each level of the stack. */
    public readonly fades: LevelFade[] = [];
    /** Levels below this one are switched off; a fraction is a level on its way out. It moves towards the demand's. */
    public finestLevel = 0;
    /** The finest level of the pyramid that shows, with a fraction while it fades in. */
    public finestPyramidLevel: number;
    /** The finest level from which the whole pyramid has arrived. */
    public finestResident: number;
    public isSettled = false;
    /** For each level, differs after a frame in which the heights that show from there up may have changed. */
    public readonly revisions: number[] = [];

    private readonly claims: LevelClaim[] = [];
    private readonly queue = new LevelQueue(this.levels);
    /** Whether the windows are filled whole, and not only where they are seen. */
    private isWide = false;
    private readonly writer: StackWriter;
    private readonly mostRefreshed: number;
    private hasStarted = false;
    private finestLoading = 0;
    /** The finest level of the pyramid that has ever been needed. */
    private finestHeld: number;
    /** By a stack that is drawn from this one, since the last frame and before it. */
    private finestAsked = Infinity;
    private wasAsked = false;
    /** The most levels that the pyramid's present fade has had ahead of it. */
    private pyramidGap = 0;

    public constructor(
        source: Source,
        public readonly demand: Demand,
        output: IStackOutput,
        Fade: new () => LevelFade = LevelFade,
    ) {
        const layout = (this.layout = demand.layout);
        this.writer = new StackWriter(layout, output);
        this.mostRefreshed = source.kind === "imagery" && !layout.isDrawn ? mostTexelsRefreshed : Infinity;
        this.finestPyramidLevel = this.finestResident = layout.levelCount;
        this.finestHeld = layout.depth + (demand.wantsWholePyramid ? 0 : firstSpared);
        for (let level = 0; level < layout.levelCount; level++) {
            const isInStack = level < layout.depth;
            const size = layout.windowSize(level);
            const inset = isInStack ? layout.inset : 0;
            const window = new ToroidalWindow(2, size, isInStack && !inset ? size / 2 : 0, layout.extent(level), inset);
            const bounds = source.kind === "heights" ? new HeightBounds(size) : null;
            const samples = source.wraps && !isInStack ? new StretchedLevel(source, level, size) : source;
            const loader = new LevelLoader(level, window, bounds, samples, this.writer);
            this.levels.push(loader);
            this.revisions.push(0);
            if (isInStack) {
                this.fades.push(new Fade());
            }
            this.claims.push(new LevelClaim(loader, this.fades[level] ?? null, samples, demand));
        }
    }

    public get slopes(): SlopeStack | null {
        return this.writer.slopes;
    }

    public get bytesPerSample(): number {
        return this.writer.bytesPerSample;
    }

    /** Whether there is anything to draw. */
    public get hasPicture(): boolean {
        const { isEndless, depth, levelCount } = this.layout;
        return isEndless ? !this.fades[depth - 1].to.isEmpty : this.finestPyramidLevel < levelCount;
    }

    /** The coarsest level that readers cannot see the whole of, or -1. */
    public get coarsestLate(): number {
        if (this.finestPyramidLevel > this.layout.depth) {
            return Math.ceil(this.finestPyramidLevel) - 1;
        }
        let level = this.layout.depth - 1;
        while (level >= 0 && this.fades[level].isWhole) {
            level--;
        }
        return level + 1 > this.finestLevel ? level : -1;
    }

    /** The same, of the parts that the cameras see. */
    public get coarsestLateInView(): number {
        let level = this.coarsestLate;
        while (level >= 0 && level < this.layout.depth && this.demand.isKnown && this.claims[level].isWholeInView) {
            level--;
        }
        return level;
    }

    /** Whether a fault has left a level with parts missing, under finer levels that may have them. */
    public get hasGap(): boolean {
        for (let level = Math.floor(this.finestLevel) + 1; level < this.levels.length; level++) {
            if (this.levels[level].hasFailed) {
                return true;
            }
        }
        return false;
    }

    /** The level that `fill` would work on, or −1 when this frame has nothing left to try. */
    public get nextLevel(): number {
        if (this.queue.nextLevel < 0 && !this.isWide && this.demand.preload === "around" && this.isComplete) {
            this.isWide = true;
            this.claimLevels();
        }
        return this.queue.nextLevel;
    }

    /** Whether all the wanted samples are on the GPU. */
    public get isComplete(): boolean {
        for (let level = this.finestLoading; level < this.levels.length; level++) {
            if (!this.levels[level].isComplete) {
                return false;
            }
        }
        return this.demand.isKnown;
    }

    /** The share of the wanted samples that are on the GPU. */
    public get progress(): number {
        let wanted = 0;
        let valid = 0;
        for (const { window } of this.levels.slice(this.finestLoading)) {
            wanted += (this.demand.preload === "around" ? window.whole : window.box).cellCount;
            valid += window.valid.cellCount;
        }
        return wanted && this.demand.isKnown ? valid / wanted : 0;
    }

    /** Starts a frame: moves the windows to the demand's centre, and asks the source for what it wants. */
    public follow(): void {
        const { demand } = this;
        this.finestLevel = demand.isJump || !this.hasStarted ? demand.finestLevel : this.finestLevel;
        // Until there is some ground to measure from, every level seems to be needed.
        const isBlind = !demand.wantsWholePyramid && this.finestResident > this.layout.depth + firstSpared;
        this.hasStarted ||= !demand.isPaused && !isBlind;
        const finestNeeded = Math.floor(Math.min(this.finestLevel, demand.finestLevel) - preload);
        const finest = isBlind ? this.finestHeld : Math.min(finestNeeded, this.finestAsked);
        this.finestHeld = clamp(finest, this.layout.depth, this.finestHeld);
        this.finestLoading = clamp(finest, demand.firstLevel, this.finestHeld);
        if (this.wasAsked || this.finestAsked < Infinity) {
            this.claims.forEach((claim) => claim.takeAsked());
        }
        this.wasAsked = this.finestAsked < Infinity;
        this.finestAsked = Infinity;
        this.isWide = demand.isAllRound || (this.isWide && demand.preload === "around" && !demand.isJump);
        this.claimLevels();
    }

    /** Has the next frame load a rectangle of a level, seen or not, for a stack that is drawn from this one. */
    public ask(level: number, rectangle: Box): void {
        this.claims[level].ask(rectangle);
        this.finestAsked = Math.min(this.finestAsked, level);
    }

    /** Uploads about `limit` samples of `nextLevel`, and returns how many. A level that has to wait is passed over. */
    public fill(limit: number): number {
        return this.queue.fill(limit);
    }

    /** Uploads all again if the slopes need another gain at this steepness. */
    public fitSlopes(steepness: number): void {
        while (this.slopes?.fit(steepness)) {
            this.levels.forEach((loader) => loader.invalidate(loader.window.valid));
            this.refresh();
        }
    }

    /**
     * Uploads edits. No budget applies: levels that disagree would show as a flicker. Only imagery, which can change all
     * over at once, leaves what is more than a frame's work to the budget.
     */
    public refresh(): void {
        let left = this.mostRefreshed;
        for (let level = 0; level < this.levels.length; level++) {
            left -= this.levels[level].refresh(left);
        }
    }

    /** Ends a frame: lets readers see more of what has arrived. `step` is the part of a fade that one frame takes. */
    public present(step: number): void {
        this.offer(step);
        this.conclude(step);
    }

    /** The first half of `present`, which finds what could show. A planet then settles that among its faces. */
    public offer(step: number): void {
        const { depth, isEndless } = this.layout;
        while (this.finestResident > depth && this.levels[this.finestResident - 1].window.isComplete) {
            this.finestResident--;
        }
        for (let level = 0; level < depth; level++) {
            this.claims[level].present(isEndless && level === depth - 1 ? 1 : step);
        }
    }

    public conclude(step: number): void {
        const { depth, levelCount } = this.layout;
        const { finestLevel: wanted, firstLevel } = this.demand;
        // The first picture has nothing to fade from.
        const shown = this.finestPyramidLevel < levelCount ? this.finestPyramidLevel : this.finestResident;
        // It keeps its pace to the end, where the levels differ least.
        this.pyramidGap = shown > this.finestResident ? Math.max(this.pyramidGap, shown - this.finestResident) : 0;
        const pace = Math.max(step, 1 / fewestFadeFrames);
        this.finestPyramidLevel = approach(shown, this.finestResident, pace, this.pyramidGap);
        this.finestLevel = approach(this.finestLevel, wanted, step);

        const hasScope = this.isWide || (this.demand.preload === "view" && this.demand.isKnown);
        let isSettled = hasScope && this.finestPyramidLevel <= this.finestHeld && this.finestLevel === wanted;
        let revision = levelCount - this.finestPyramidLevel;
        for (let level = levelCount - 1; level >= 0; level--) {
            const loader = this.levels[level];
            const isInStack = level < depth;
            const isNeeded = isInStack ? level + 1 > wanted && level >= firstLevel : level >= this.finestHeld;
            const hasFaded = !isInStack || this.fades[level].isDone;
            isSettled &&= !isNeeded || (level >= this.finestLoading && loader.isComplete && hasFaded);
            loader.hasFailed &&= !this.isShown(level);
            revision += (loader.bounds?.revision ?? 0) + (isInStack ? this.fades[level].revision : 0);
            this.revisions[level] = revision;
        }
        this.isSettled = isSettled;
    }

    /** Widens `range` to the heights that `level` holds over `area`, which is in samples of level 0. */
    public widenRange(level: number, area: Box, range: HeightRange): void {
        const { window, bounds } = this.levels[level];
        const scale = 1 / (1 << level);
        for (let axis = 0; axis < 2; axis++) {
            box.min[axis] = Math.floor(area.min[axis] * scale);
            box.max[axis] = Math.ceil(area.max[axis] * scale) + 1;
        }
        if (!box.intersectInPlace(window.valid).isEmpty) {
            bounds?.widen(box, range);
        }
    }

    /** Whether all that is wanted of a level has arrived and faded in. */
    public isShown(level: number): boolean {
        const hasArrived =
            level < this.layout.depth
                ? this.levels[level].window.isComplete && this.fades[level].isDone
                : level >= this.finestPyramidLevel;
        return hasArrived && level >= this.finestLevel;
    }

    /** Whether a level hides all coarser ones over `area`, in samples of level 0, out to the blend band of its window. */
    public isOpaqueOver(level: number, area: Box): boolean {
        if (level >= this.layout.depth) {
            return this.isShown(level);
        }
        for (let axis = 0; axis < 2; axis++) {
            box.min[axis] = area.min[axis] / (1 << level) - this.layout.seenMargin;
            box.max[axis] = area.max[axis] / (1 << level) + this.layout.seenMargin;
        }
        return level >= this.finestLevel && this.fades[level].covers(box);
    }

    /** Forgets all that was uploaded, after the GPU has lost it. */
    public clear(): void {
        for (const { scheduler } of this.levels) {
            scheduler.clear();
        }
        this.finestPyramidLevel = this.finestResident = this.layout.levelCount;
    }

    public dispose(): void {
        [...this.claims, ...this.levels].forEach((each) => each.dispose());
    }

    private claimLevels(): void {
        const { levelCount } = this.layout;
        for (let level = levelCount - 1; level >= 0; level--) {
            if (level < this.finestLoading) {
                this.claims[level].release();
            } else {
                this.claims[level].follow(this.isWide);
            }
        }
        this.queue.restart(this.demand.isPaused ? levelCount : this.finestLoading);
    }
}
