import { Box } from "./box.js";
import type { Demand } from "./demand.js";
import { fewestFadeFrames, readablePartToRef, type LevelFade } from "./levelFade.js";
import type { LevelLoader, LevelSource } from "./levelLoader.js";
import { priorities, type ILease } from "./source.js";
import { filterMargin } from "./stackLayout.js";

const [needed, ahead, box, nothing] = [new Box(), new Box(), new Box(), new Box()];
const [readable, staying] = [new Box(), new Box()];
const corner = new Float64Array(2);

/** Decides which part of one level's window is filled, and asks the source for it, the most visible first. */
export class LevelClaim {
    /** What the cameras see of the level in this frame, and what they saw in the last. */
    private readonly seen = new Box();
    private readonly lastSeen = new Box();
    /** The part of the window that stays. */
    private readonly kept = new Box();
    /** What other stacks are drawn from in this frame, and in the next. */
    private readonly asked = new Box();
    private readonly nextAsked = new Box();
    /** Frames since the level began to load from nothing, as at the start or after a teleport. 0 once it has caught up. */
    private framesBehind = 0;
    /** What the leases have been left at, where another frame would change nothing. */
    private resting: "released" | "whole" | null = null;
    private readonly extent: Box;
    private readonly geometry: ILease;
    private readonly shading: ILease;
    private readonly rest: ILease;

    /** @param fade is `null` for a level of the pyramid, which is held whole and stays where it is */
    public constructor(
        private readonly loader: LevelLoader,
        private readonly fade: LevelFade | null,
        private readonly source: LevelSource,
        private readonly demand: Demand,
    ) {
        const onError = loader.onError.bind(loader);
        this.extent = demand.layout.extent(loader.level);
        [this.geometry, this.shading, this.rest] = [priorities.geometry, priorities.shading, priorities.rest].map(
            (priority) =>
                source.lease(loader.level, {
                    onError,
                    priority,
                    reach: priority === priorities.rest ? demand.layout.size / 2 : undefined,
                }),
        );
        if (!fade) {
            loader.scheduler.moveTo([0, 0]);
        }
        if (!fade && demand.wantsWholePyramid) {
            this.follow(true);
        }
    }

    /** Whether readers see all of the level that the cameras do. */
    public get isWholeInView(): boolean {
        const { fade, seen, loader } = this;
        readablePartToRef(seen, loader.window.whole, filterMargin, box);
        return !fade || fade.covers(box);
    }

    public ask(rectangle: Box): void {
        this.nextAsked.encloseInPlace(rectangle);
    }

    public takeAsked(): void {
        this.asked.copyFrom(this.nextAsked);
        this.nextAsked.clear();
    }

    /** @param isWide whether to fill all of the window, seen or not */
    public follow(isWide: boolean): void {
        const { demand, loader, fade, seen, kept } = this;
        const { level, window, scheduler } = loader;
        if (!fade) {
            const isWhole = window.isComplete && !demand.isPaused;
            if (!isWhole || this.resting !== "whole") {
                this.hold(demand.geometryReach ? window.box : nothing, window.box, window.box);
            }
            this.resting = isWhole ? "whole" : null;
            return;
        }
        this.resting = null;
        for (let axis = 0; axis < 2; axis++) {
            scheduler.focus[axis] = demand.center[axis] / (1 << level);
            corner[axis] = demand.corner(level, axis);
        }
        scheduler.moveTo(corner);
        // What is seen makes no difference to a level that has kept up all round.
        if (isWide && fade.isWhole) {
            seen.copyFrom(window.whole);
        } else {
            demand.seenToRef(level, window.whole, seen);
        }
        needed.copyFrom(this.asked).intersectInPlace(window.whole);
        this.roundOut(needed.encloseInPlace(isWide ? window.whole : seen));
        demand.leadInPlace(level, ahead.copyFrom(isWide ? window.whole : seen)).encloseInPlace(needed);
        ahead.intersectInPlace(this.extent);

        // The valid part stays a rectangle, so what is out of view is kept only while that takes no further tile.
        kept.copyFrom(needed);
        if (!needed.contains(window.valid) && this.has(box.copyFrom(ahead).encloseInPlace(window.valid))) {
            kept.encloseInPlace(window.valid);
        }
        // Shadows and mirrors may show the rest, so it fades out before it goes.
        box.copyFrom(fade.from).encloseInPlace(fade.to);
        for (let axis = 0; axis < 2 && !box.isEmpty; axis++) {
            box.min[axis] -= filterMargin;
            box.max[axis] += filterMargin;
        }
        scheduler.narrowTo(box.intersectInPlace(window.valid).encloseInPlace(kept));
        this.hold(demand.keepToGeometry(level, box.copyFrom(seen)), seen, ahead);
    }

    /** For a level that is switched off. */
    public release(): void {
        if (this.resting !== "released") {
            this.resting = "released";
            this.loader.scheduler.clear();
            this.seen.clear();
            this.hold(nothing, nothing, nothing);
        }
    }

    /** Ends a frame: lets readers see what has arrived. `step` is the part of a fade that the frame takes. */
    public present(step: number): void {
        const { loader, fade, seen, lastSeen } = this;
        const { valid, whole } = loader.window;
        if (fade && this.resting && fade.from.isEmpty && fade.to.isEmpty) {
            this.framesBehind = 0;
            fade.update(nothing, step);
            lastSeen.copyFrom(this.demand.isKnown ? seen : whole);
        } else if (fade) {
            readablePartToRef(valid, whole, filterMargin, readable);
            readablePartToRef(box.copyFrom(valid).intersectInPlace(this.kept), whole, filterMargin, staying);
            // Nothing fades in where nothing was shown before.
            const isUnseen = fade.from.contains(box.copyFrom(staying).intersectInPlace(lastSeen));
            const pace = this.paceOf(fade, isUnseen && staying.contains(fade.from) ? 1 : step);
            fade.update(readable, pace, pace ? staying : nothing);
            lastSeen.copyFrom(this.demand.isKnown ? seen : whole);
        }
    }

    public dispose(): void {
        [this.geometry, this.shading, this.rest].forEach((lease) => lease.release());
    }

    /** A level that starts from nothing fades in at the quickest, after a short wait for the rest of it, to need only one fade. */
    private paceOf(fade: LevelFade, step: number): number {
        const { valid, isComplete } = this.loader.window;
        const isBehind = fade.from.isEmpty || (this.framesBehind > 0 && !(fade.isDone && isComplete));
        this.framesBehind = isBehind && !valid.isEmpty ? this.framesBehind + 1 : 0;
        const waits = !isComplete && fade.to.isEmpty && this.framesBehind < fewestFadeFrames;
        return step >= 1 || !isBehind ? step : waits ? 0 : Math.max(step, 1 / fewestFadeFrames);
    }

    private hold(geometry: Box, shading: Box, all: Box): void {
        const { isPaused } = this.demand;
        const { focus } = this.loader.scheduler;
        const x = Math.floor(focus[0]);
        const y = Math.floor(focus[1]);
        const isUrgent = !isPaused && !this.loader.window.valid.contains(shading);
        this.geometry.hold(isUrgent ? geometry : nothing, x, y);
        this.shading.hold(isUrgent ? shading : nothing, x, y);
        this.rest.hold(isPaused ? nothing : all, x, y);
    }

    /** Whether a rectangle can be filled with no further tile. */
    private has(rectangle: Box): boolean {
        const { scheduler, window } = this.loader;
        return (
            (window.valid.contains(rectangle) && !scheduler.hasStale) || this.source.has(this.loader.level, rectangle)
        );
    }

    /** Rounds to the window's steps where that takes no further tile, so that a small turn changes nothing. */
    private roundOut(rectangle: Box): void {
        const { snap } = this.demand.layout;
        for (let axis = 0; axis < 2; axis++) {
            box.min[axis] = Math.floor(rectangle.min[axis] / snap) * snap;
            box.max[axis] = Math.ceil(rectangle.max[axis] / snap) * snap;
        }
        if (!rectangle.isEmpty && this.has(box.intersectInPlace(this.loader.window.whole))) {
            rectangle.copyFrom(box);
        }
    }
}
