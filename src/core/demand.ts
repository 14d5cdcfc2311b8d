import type { Box } from "./box.js";
import { clamp } from "./clamp.js";
import type { StackLayout } from "./stackLayout.js";

/** Tiles are wanted for where the centre will be this many frames from now. */
const leadFrames = 45;

/** What a frame needs of one source: a centre, and a rectangle of each level. Knows nothing of what is loaded. */
export class Demand {
    /** In samples of level 0. */
    public readonly center = new Float64Array(2);
    /** Levels below this one are not needed; a fraction is a level on its way out. */
    public finestLevel = 0;
    /** Set for the frame of a teleport, which has no picture to stay close to. */
    public isJump = false;
    /** While set, windows follow the centre, but nothing is asked for or uploaded. */
    public isPaused = false;

    /** In samples of level 0 a frame. */
    private readonly velocity = new Float64Array(2);
    private readonly extents: Box[];

    public constructor(public readonly layout: StackLayout) {
        this.extents = Array.from({ length: layout.levelCount }, (_, level) => layout.extent(level));
    }

    /** Called once a frame. */
    public moveTo(center: ArrayLike<number>): this {
        for (let axis = 0; axis < 2; axis++) {
            const moved = center[axis] - this.center[axis];
            const isTravel = Math.abs(moved) < this.layout.size * 2 ** Math.floor(this.finestLevel);
            this.velocity[axis] = isTravel ? 0.8 * this.velocity[axis] + 0.2 * moved : 0;
            this.center[axis] = center[axis];
        }
        return this;
    }

    /** The first sample of a level's window. The pyramid's windows stay at 0. */
    public corner(level: number, axis: number): number {
        const { size, snap, depth } = this.layout;
        return level < depth ? Math.round((this.center[axis] / (1 << level) - size / 2) / snap) * snap : 0;
    }

    /** The samples of a level to have at hand: its window, and what that is about to move over. */
    public wantedToRef(level: number, result: Box): Box {
        const size = this.layout.windowSize(level);
        const mostLead = level < this.layout.depth ? size / 4 : 0;
        for (let axis = 0; axis < 2; axis++) {
            const corner = this.corner(level, axis);
            const lead = Math.trunc((this.velocity[axis] / (1 << level)) * leadFrames);
            result.min[axis] = corner + clamp(lead, -mostLead, 0);
            result.max[axis] = corner + size + clamp(lead, 0, mostLead);
        }
        return this.isPaused ? result.clear() : result.intersectInPlace(this.extents[level]);
    }
}
