import { Box } from "./box.js";
import type { ClipStack } from "./clipStack.js";
import { HeightRange } from "./heightBounds.js";
import { piecesPerSide } from "./ringLayout.js";

/** A viewer in a source's own terms. */
export interface IViewer {
    /** In samples of level 0. */
    readonly focus: Float64Array;
    height: number;
    /** Cells of level 0 in one unit of height. */
    cellsPerHeight: number;
    /** The highest ground last seen below, which stands in after a teleport until some data is there. */
    ground: number;
}

const area = new Box();
const ground = new HeightRange();

/** Widens `range` to every height that a vertex of ring `level` can have over `area`, in samples of level 0. */
export function widenToDrawn(stack: ClipStack, level: number, area: Box, range: HeightRange): void {
    const { depth, levelCount } = stack.layout;
    // A vertex morphs into the next level, and beyond that shows coarser ones wherever data is late.
    let last = Math.min(level, levelCount - 1);
    stack.widenRange(last, area, range);
    while (last < levelCount - 1 && (last === level || !stack.isOpaque(last))) {
        stack.widenRange(++last, area, range);
    }
    if (last >= depth && stack.layout.isShort(last)) {
        // A mip that is one sample short of the edge continues its slope there.
        const spread = range.max - range.min;
        range.min -= spread;
        range.max += spread;
    }
}

/** The range of heights that each piece of one ring can have, which is found anew only when its windows change. */
export class PieceRanges {
    private readonly ranges = Array.from({ length: piecesPerSide ** 2 }, () => new HeightRange());
    /** The window's step along x and y, and the revision of the heights, that the ranges are for. */
    private readonly stamp = new Float64Array(3);
    /** A bit for each range that is up to date. */
    private known = 0;

    public constructor(
        private readonly stack: ClipStack,
        private readonly level: number,
    ) {}

    /** Called before each frame. */
    public refresh(): void {
        const { stack, level, stamp } = this;
        const { levelCount, snap } = stack.layout;
        const next = Math.min(level + 1, levelCount - 1);
        const x = Math.round(stack.focus[0] / (snap * (1 << level)));
        const y = Math.round(stack.focus[1] / (snap * (1 << level)));
        const revision = stack.levels[Math.min(level, next)].bounds!.revision + stack.levels[next].bounds!.revision;
        // While data is late, any coarser level may show.
        if (x !== stamp[0] || y !== stamp[1] || revision !== stamp[2] || !stack.isOpaque(next)) {
            this.known = 0;
            stamp[0] = x;
            stamp[1] = y;
            stamp[2] = revision;
        }
    }

    /** @param place where piece `index` lies now, in samples of level 0 */
    public get(index: number, place: Box): Readonly<HeightRange> {
        if (!(this.known & (1 << index))) {
            this.known |= 1 << index;
            // As far as the piece can move before the window takes its next step.
            const slack = this.stack.layout.snap * (1 << this.level);
            for (let axis = 0; axis < 2; axis++) {
                area.min[axis] = place.min[axis] - slack;
                area.max[axis] = place.max[axis] + slack;
            }
            widenToDrawn(this.stack, this.level, area, this.ranges[index].clear());
        }
        return this.ranges[index];
    }
}

/**
 * The finest level worth having for a viewer, with a fraction for a level on its way out.
 *
 * A level fades out as the viewer rises from one to two ring radii above the highest ground under that ring. The highest
 * ground, not the ground straight below, so that stepping off a cliff does not blur the cliff.
 */
export function levelForAltitude(stack: ClipStack, viewer: IViewer, radius: number, rings: number): number {
    const { levelCount } = stack.layout;
    const { focus } = viewer;
    let highest = Infinity;
    for (let level = Math.min(rings, levelCount) - 2; level >= 0; level--) {
        const reach = radius * (1 << level);
        area.min[0] = focus[0] - reach;
        area.min[1] = focus[1] - reach;
        area.max[0] = focus[0] + reach;
        area.max[1] = focus[1] + reach;
        // The next level is asked, because this one is not loaded while it is off.
        if (stack.levels[level + 1].window.isComplete) {
            stack.widenRange(level + 1, area, ground.clear());
            highest = ground.min <= ground.max ? Math.min(highest, ground.max) : highest;
        }
        viewer.ground = highest < Infinity ? highest : viewer.ground;
        const radii = ((viewer.height - viewer.ground) * viewer.cellsPerHeight) / reach;
        if (radii > 1) {
            return level + Math.min(Math.log2(radii), 1);
        }
    }
    return 0;
}
