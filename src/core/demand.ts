import { Box } from "./box.js";
import { clamp } from "./clamp.js";
import type { HeightRange } from "./heightBounds.js";
import type { Mapping } from "./mapping.js";
import type { Sight } from "./sight.js";
import type { Preload } from "./source.js";
import type { StackLayout } from "./stackLayout.js";

/** What a view's cameras look at. */
export interface IOutlook {
    /** With none, everything around the centre counts as seen. */
    readonly sights: readonly Sight[];
    /** Where the ground can be, in the source's units. Empty until some of it has arrived. */
    readonly heights: HeightRange;
}

/** Tiles are wanted for where the centre will be this many frames from now. */
const leadFrames = 45;

const column = new Box(3);

/** What a frame needs of one source: a centre, and a rectangle of each level. Knows nothing of what is loaded. */
export class Demand {
    /** In samples of level 0. */
    public readonly center = new Float64Array(2);
    /** On a planet, how far the focus is from this face, and the finest level whose window reaches that far. */
    public distance = 0;
    public firstLevel = 0;
    /** Whether the pyramid is loaded whole from the start. Otherwise each of its levels is when it is first needed. */
    public readonly wantsWholePyramid: boolean = true;
    /** Levels below this one are not needed; a fraction is a level on its way out. */
    public finestLevel = 0;
    /** Set for the frame of a teleport, which has no picture to stay close to. */
    public isJump = false;
    /** While set, windows follow the centre, but nothing is asked for or uploaded. */
    public isPaused = false;
    public outlook: IOutlook | null = null;
    public preload: Preload = "around";
    /** How far from the centre a level moves vertices, in its own samples. */
    public geometryReach = 0;
    /** Whether readers choose their level by a pixel's size, so that fine levels are not needed far away. */
    public isMipmapped = false;

    /** In samples of level 0 a frame. */
    private readonly velocity = new Float64Array(2);
    private isPlaced = false;

    public constructor(
        public readonly layout: StackLayout,
        private readonly mapping?: Mapping,
    ) {}

    public get isAllRound(): boolean {
        return !this.outlook?.sights.length;
    }

    /** Of the centre, along the axis on which it is faster, in samples of level 0 a frame. */
    public get speed(): number {
        return Math.max(Math.abs(this.velocity[0]), Math.abs(this.velocity[1]));
    }

    /** False while what is seen cannot be told, for lack of any heights. */
    public get isKnown(): boolean {
        return this.isAllRound || this.preload === "around" || !this.outlook!.heights.isEmpty;
    }

    /** Takes all that a view and a clipmap set. */
    public takeSettings(other: Demand): this {
        this.finestLevel = other.finestLevel;
        this.isJump = other.isJump;
        this.isPaused = other.isPaused;
        this.outlook = other.outlook;
        this.preload = other.preload;
        this.geometryReach = other.geometryReach;
        this.isMipmapped = other.isMipmapped;
        return this;
    }

    /** Called once a frame. */
    public moveTo(center: ArrayLike<number>): this {
        for (let axis = 0; axis < 2; axis++) {
            const moved = center[axis] - this.center[axis];
            const isTravel = this.isPlaced && Math.abs(moved) < this.layout.size * 2 ** Math.floor(this.finestLevel);
            this.velocity[axis] = isTravel ? 0.8 * this.velocity[axis] + 0.2 * moved : 0;
            this.center[axis] = center[axis];
        }
        this.isPlaced = true;
        return this;
    }

    /** The first sample of a window of the stack. */
    public corner(level: number, axis: number): number {
        const { size, snap } = this.layout;
        return Math.round((this.center[axis] / (1 << level) - size / 2) / snap) * snap;
    }

    /** The rectangle around what is seen of a level's window, with room for filters and for the level to blend out. */
    public seenToRef(level: number, window: Box, result: Box): Box {
        const { layout, outlook, mapping, center } = this;
        // An endless source's last level is the ground all round, as a pyramid is.
        if (this.isAllRound || level === layout.levelCount - 1) {
            return result.copyFrom(window);
        }
        if (!this.isKnown) {
            return result.clear();
        }
        const { sights, heights } = outlook!;
        const scale = 1 << level;
        column.set(window.min[0] * scale, window.min[1] * scale, window.max[0] * scale, window.max[1] * scale);
        column.min[2] = heights.isEmpty ? -1e9 : Math.max(heights.min, -1e9);
        column.max[2] = heights.isEmpty ? 1e9 : Math.min(heights.max, 1e9);
        // Queries at the focus stay exact, and a turn starts from some detail.
        if (this.isMipmapped) {
            result.set(Infinity, Infinity, -Infinity, -Infinity);
        } else {
            result.set(center[0], center[1], center[0], center[1]);
        }
        const nextTexel = 2 * scale * mapping!.longerCellSide;
        for (let index = 0; index < sights.length; index++) {
            const sight = sights[index];
            const depth = this.isMipmapped ? sight.depthOfPixel(nextTexel * sight.cornerSlant) : Infinity;
            sight.encloseSeen(mapping!, column, depth, result);
        }
        for (let axis = 0; axis < 2; axis++) {
            result.min[axis] = Math.floor(result.min[axis] / scale) - layout.seenMargin;
            result.max[axis] = Math.ceil(result.max[axis] / scale) + layout.seenMargin;
        }
        if (Number.isNaN(result.cellCount)) {
            return result.copyFrom(window);
        }
        return result.intersectInPlace(window).isEmpty ? result.clear() : result;
    }

    /** Adds to a rectangle of a level what it is about to move over. */
    public leadInPlace(level: number, rectangle: Box): Box {
        const most = rectangle.isEmpty ? 0 : this.layout.size / 4;
        for (let axis = 0; axis < 2; axis++) {
            const lead = Math.trunc((this.velocity[axis] / (1 << level)) * leadFrames);
            rectangle.min[axis] += clamp(lead, -most, 0);
            rectangle.max[axis] += clamp(lead, 0, most);
        }
        return rectangle;
    }

    /** Cuts a rectangle of a level to the part that moves vertices. */
    public keepToGeometry(level: number, rectangle: Box): Box {
        for (let axis = 0; axis < 2; axis++) {
            const middle = Math.floor(this.center[axis] / (1 << level));
            rectangle.min[axis] = Math.max(rectangle.min[axis], middle - this.geometryReach);
            rectangle.max[axis] = Math.min(rectangle.max[axis], middle + this.geometryReach);
        }
        return rectangle;
    }
}
