import { Box } from "../box.js";
import type { IOutlook } from "../demand.js";
import type { Sight } from "../sight.js";
import { axisAlong, axisOf, signOf } from "./cube.js";
import type { FaceDemand } from "./faceDemand.js";
import { Horizon, lowestDrawn } from "./horizon.js";
import type { PlanetMapping } from "./planetMapping.js";
import { ViewPose } from "./viewPose.js";

/** A window is tried in this many blocks each way. */
const blocksPerSide = 8;
/** While the view moves, a box is kept until it is this many samples out, which the margin around it has room for. */
const mostDrift = 4;

const [window, found, block, cell] = [new Box(), new Box(), new Box(), new Box(3)];
const up = new Float64Array(3);
const tangents = new Float64Array(2 * (blocksPerSide + 1));
const [foot, top] = [0, 1].map(() => ({ x: 0, y: 0, z: 0 }));

/** For each level of a planet's map, the box around all that the cameras see of it, found when a frame first asks. */
export class SeenBoxes {
    private readonly levels: { box: Box; pose: ViewPose; frame: number }[] = [];
    private readonly pose = new ViewPose();
    private readonly lastPose = new ViewPose();
    private frame = 0;
    private readonly horizon: Horizon;

    public constructor(
        private readonly mapping: PlanetMapping,
        private readonly demands: readonly FaceDemand[],
    ) {
        this.horizon = new Horizon(mapping);
    }

    /** Starts a frame. @param focus on the cube */
    public follow(focus: Float64Array): void {
        this.frame++;
        this.lastPose.copyFrom(this.pose);
        this.pose.read(this.mapping, this.demands[0], focus);
    }

    public get(level: number): Box {
        const known = (this.levels[level] ??= { box: new Box(3), pose: new ViewPose(), frame: -1 });
        const { box } = known;
        const isChecked = known.frame === this.frame;
        known.frame = this.frame;
        if (!isChecked && !this.stillHolds(known.pose, level)) {
            known.pose.copyFrom(this.pose);
            box.clear();
            for (let index = 0; index < this.demands.length; index++) {
                if (level >= this.demands[index].firstLevel) {
                    this.enclose(this.demands[index], level, box);
                }
            }
        }
        return box;
    }

    /** Once the view is at rest the box is exact, so it does not depend on the way there. */
    private stillHolds(then: ViewPose, level: number): boolean {
        const { pose, lastPose } = this;
        const sample = this.mapping.cellSize * 2 ** level;
        const drift = pose.distanceTo(then, sample * this.demands[0].layout.size);
        return drift === 0 || (drift < mostDrift * sample && pose.distanceTo(lastPose, 1) > 0);
    }

    private enclose(demand: FaceDemand, level: number, result: Box): void {
        const { face, center, layout, outlook } = demand;
        demand.windowToRef(level, window);
        found.clear();
        // Queries at the focus stay exact, and a turn starts from some detail.
        if (!demand.isMipmapped && demand.distance === 0) {
            const [x, y] = [Math.floor(center[0] / 2 ** level), Math.floor(center[1] / 2 ** level)];
            found.set(x, y, x + 1, y + 1);
        }
        for (let index = 0; index < outlook!.sights.length; index++) {
            this.findBlocks(demand, level, outlook!.sights[index], outlook!);
        }
        for (let along = 0; along < 2; along++) {
            cell.min[axisAlong(face, along)] = found.min[along] - layout.seenMargin;
            cell.max[axisAlong(face, along)] = found.max[along] + layout.seenMargin;
        }
        cell.min[axisOf(face)] = demand.planeAt(level) - layout.seenMargin;
        cell.max[axisOf(face)] = demand.planeAt(level) + layout.seenMargin;
        if (!found.isEmpty) {
            result.encloseInPlace(cell);
        }
    }

    /** Widens `found` to the blocks of `window` over which some height is in sight. Blocks stay put as the window moves. */
    private findBlocks(demand: FaceDemand, level: number, sight: Sight, { heights }: IOutlook): void {
        const { mapping, horizon } = this;
        const { face, cube, layout } = demand;
        const { radius } = mapping.body;
        const side = layout.size / blocksPerSide;
        const width = side * 2 ** level * cube.cellAngle;
        const low = Math.max(heights.isEmpty ? -Infinity : heights.min, -radius / 2, mapping.seaLevel);
        const high = Math.max(Math.min(heights.isEmpty ? Infinity : heights.max, radius), low);
        horizon.lookFrom(sight.spread > 0 ? sight.eye : null, lowestDrawn(mapping, low));
        // Half of the longest diagonal that a block has anywhere on the cube.
        const spread = 0.85 * width;
        const limit = horizon.limitFor(high, spread);
        const depth = demand.isMipmapped
            ? sight.depthOfPixel(2 ** (level + 1) * mapping.cellSize * sight.cornerSlant)
            : Infinity;

        const left = Math.floor(window.min[0] / side);
        const bottom = Math.floor(window.min[1] / side);
        const edge = cube.cells / 2;
        for (let at = 0; at < tangents.length; at++) {
            const middle = ((at & 1 ? bottom : left) + (at >> 1) + 0.5) * side * 2 ** level - cube.cells;
            tangents[at] = Math.tan(Math.min(Math.max(middle, -edge), edge) * cube.cellAngle);
        }
        for (let row = 0, y = bottom * side; y < window.max[1]; row++, y += side) {
            for (let column = 0, x = left * side; x < window.max[0]; column++, x += side) {
                if (found.contains(block.set(x, y, x + side, y + side))) {
                    continue;
                }
                const length = Math.sqrt(1 + tangents[2 * column] ** 2 + tangents[2 * row + 1] ** 2);
                up[axisOf(face)] = signOf(face) / length;
                up[axisAlong(face, 0)] = tangents[2 * column] / length;
                up[axisAlong(face, 1)] = tangents[2 * row + 1] / length;
                if (
                    horizon.cosineOf(up[0], up[1], up[2]) >= limit &&
                    sight.seesNear(
                        mapping.pointOver(up, low, foot),
                        mapping.pointOver(up, high, top),
                        spread * (radius + high),
                        depth,
                    )
                ) {
                    found.encloseInPlace(block);
                }
            }
        }
    }
}
