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

/** The range of heights that each piece of one ring can have, kept until the heights change or the piece moves on. */
export class PieceRanges {
    private readonly pieces = Array.from({ length: piecesPerSide ** 2 }, () => ({
        range: new HeightRange(),
        /** What `range` was found over. */
        covered: new Box(),
    }));
    private revision = 0;

    public constructor(
        private readonly stack: ClipStack,
        private readonly level: number,
    ) {}

    /** Called before each frame. */
    public refresh(): void {
        const { stack, level, pieces } = this;
        const next = Math.min(level + 1, stack.layout.levelCount - 1);
        const revision = stack.levels[Math.min(level, next)].bounds!.revision + stack.levels[next].bounds!.revision;
        // While data is late, any coarser level may show.
        if (revision !== this.revision || !stack.isOpaque(next)) {
            this.revision = revision;
            for (let index = 0; index < pieces.length; index++) {
                pieces[index].covered.clear();
            }
        }
    }

    /** @param place where piece `index` lies now, in samples of level 0 */
    public get(index: number, place: Box): Readonly<HeightRange> {
        const { range, covered } = this.pieces[index];
        if (!covered.contains(place)) {
            // As far as the piece can move before its window takes a step.
            const slack = this.stack.layout.snap * (1 << this.level);
            for (let axis = 0; axis < 2; axis++) {
                covered.min[axis] = place.min[axis] - slack;
                covered.max[axis] = place.max[axis] + slack;
            }
            widenToDrawn(this.stack, this.level, covered, range.clear());
        }
        return range;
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
