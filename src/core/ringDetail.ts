import { Box } from "./box.js";
import type { ClipStack } from "./clipStack.js";
import { HeightRange } from "./heightBounds.js";
import { createMapPoint, type IVector, type Mapping, type MapPoint } from "./mapping.js";
import { piecesPerSide } from "./ringLayout.js";
import { furthestSample } from "./source.js";

const area = new Box();
const ground = new HeightRange();
const moved = createMapPoint();

/** Widens `range` to every height that a vertex of ring `level` can have over `area`, in samples of level 0. */
export function widenToDrawn(stack: ClipStack, level: number, area: Box, range: HeightRange): void {
    const { depth, levelCount } = stack.layout;
    // A vertex morphs into the next level, and beyond that shows coarser ones wherever data is late.
    let last = Math.min(level, levelCount - 1);
    stack.widenRange(last, area, range);
    while (last < levelCount - 1 && (last === level || !stack.isOpaqueOver(last, area))) {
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
        const { stack, pieces } = this;
        const revision = stack.revisions[Math.min(this.level, stack.layout.levelCount - 1)];
        if (revision !== this.revision) {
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

interface IEyes {
    readonly position: IVector;
    readonly altitudeShare: number;
    pixelSizeAt(clearance: number): number;
}

/** The part of the ground that the viewer is over. */
interface IRingChart {
    readonly stack: ClipStack;
    locate(point: IVector, result: MapPoint): MapPoint;
}

/**
 * Chooses the finest ring that is worth having for a viewer.
 *
 * A level fades out as the viewer rises from one to two ring radii above the highest ground under that ring. The highest
 * ground, not the ground straight below, so that stepping off a cliff does not blur the cliff. It also fades out as its
 * cells become smaller than any pixel.
 */
export class RingDetail {
    /** With a fraction for a level on its way out. */
    public finestLevel = 0;
    /** Whether the viewer has just left the finest ring behind. */
    public isJump = false;

    private readonly viewer = createMapPoint().fill(Infinity, 0, 2);
    /** The highest ground last seen below, which stands in after a teleport until some data is there. */
    private ground = Infinity;

    public constructor(
        private stack: ClipStack,
        private readonly mapping: Mapping,
        private readonly radius: number,
        private readonly rings: number,
    ) {}

    /** How far the viewer is above that ground, in world units. */
    public get clearance(): number {
        return (this.viewer[2] - this.ground) * Math.abs(this.mapping.scale[2]);
    }

    /** Called once a frame. A position that has no place on the map changes nothing. */
    public follow(eyes: IEyes, chart: IRingChart): void {
        const { viewer, mapping } = this;
        const { center, distance } = chart.stack.demand;
        if (chart.stack !== this.stack) {
            this.stack = chart.stack;
            viewer.set(center);
        }
        const cell = mapping.longerCellSide;
        const { 0: x, 1: y, 2: height } = chart.locate(eyes.position, moved);
        const climbed = Math.abs((height - viewer[2]) * mapping.scale[2]) / cell;
        const stride = Math.max(Math.abs(x - viewer[0]), Math.abs(y - viewer[1]), distance, climbed);
        const isPlaced = Math.abs(x) < furthestSample && Math.abs(y) < furthestSample && Number.isFinite(height);
        this.isJump = isPlaced && stride > this.radius * 2 ** this.stack.finestLevel;
        if (isPlaced) {
            viewer.set(moved);
            const forAltitude = this.levelForAltitude(cell / eyes.altitudeShare);
            const forPixels = Math.log2(eyes.pixelSizeAt(this.clearance) / cell);
            const coarsest = Math.min(this.rings, this.stack.layout.levelCount) - 1;
            this.finestLevel = Math.max(forAltitude, Math.min(forPixels, coarsest));
        }
    }

    /** @param unit the altitude that counts as one cell */
    private levelForAltitude(unit: number): number {
        const { stack, viewer } = this;
        let highest = Infinity;
        for (let level = Math.min(this.rings, stack.layout.levelCount) - 2; level >= 0; level--) {
            const reach = this.radius * (1 << level);
            // The next level is asked, because this one is not loaded while it is off.
            const { isComplete, box, whole } = stack.levels[level + 1].window;
            // Where only what is seen is loaded, each turn leaves a window incomplete for a while.
            if (isComplete || !box.contains(whole)) {
                area.set(viewer[0] - reach, viewer[1] - reach, viewer[0] + reach, viewer[1] + reach);
                stack.widenRange(level + 1, area, ground.clear());
                highest = ground.isEmpty ? highest : Math.min(highest, ground.max);
            }
            this.ground = highest < Infinity ? highest : this.ground;
            const radii = this.clearance / unit / reach;
            if (radii > 1) {
                return level + Math.min(Math.log2(radii), 1);
            }
        }
        return 0;
    }
}
