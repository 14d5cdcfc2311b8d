import { Box } from "../box.js";
import { createMapPoint, type MapPoint } from "../mapping.js";
import { isIn, stretchOf, type Ground } from "./ground.js";
import { purposes, type Lattice } from "./lattice.js";
import { finest, Needs } from "./needs.js";
import { Placement } from "./placement.js";
import { random, stir } from "./random.js";
import type { CompleteRules } from "./rules.js";

const { abs, ceil, floor, max, min, PI } = Math;

const flattened = createMapPoint();
const here = { x: 0, y: 0, z: 0 };
const there = { x: 0, y: 0, z: 0 };

export type PlacementVisitor = (found: Placement) => void;

/** Instances that were removed or added by hand. */
export interface IScatterChanges {
    isRemoved(column: number, row: number, index: number): boolean;
    /** Visits at least those in an area. Their heights do not matter. */
    forEachAdded(area: Box, visit: PlacementVisitor): void;
    onChange(listener: (area: Box) => void): () => void;
}

/** Another kind, whose instances keep this one's away. */
export interface IAvoided {
    readonly placer: Placer;
    /** In world units. */
    readonly distance: number;
}

/**
 * Says which candidates are instances, as a function of the rules and the ground alone. Areas are in samples of level 0.
 * A placer is for one scale of the terrain, and one set of layers.
 */
export class Placer {
    /** A cell's side, in samples of level 0, along x and y. */
    public readonly side: Float64Array;
    public readonly needs: Needs;

    private readonly found = new Placement();
    private readonly spot = new Box();
    /** Whether the finest data may be missing under some candidates, which are then left out. */
    private isPatchy = false;

    public constructor(
        public readonly rules: CompleteRules,
        public readonly lattice: Lattice,
        public readonly ground: Ground,
        private readonly avoided: readonly IAvoided[],
        public readonly changes: IScatterChanges | null,
    ) {
        const { mapping } = ground.options;
        this.side = mapping.scale.slice(0, 2).map((each) => lattice.cellSize / abs(each));
        const samplesInUnit = stretchOf(mapping) / mapping.cellSize;
        const theirs = avoided.flatMap(({ placer, distance }) =>
            placer.needs.all.map((need) => ({ ...need, margin: need.margin + distance * samplesInUnit })),
        );
        this.needs = new Needs([...ground.needs, ...theirs]);
    }

    /** The cells that reach into an area. */
    public cellsToRef(area: Box, result: Box): Box {
        for (let axis = 0; axis < 2; axis++) {
            // No candidate stands near its square's edge, so this leaves out only cells that rounding lets in.
            const slack = 0.01 / this.lattice.squaresPerSide;
            result.min[axis] = floor(area.min[axis] / this.side[axis] + slack);
            result.max[axis] = ceil(area.max[axis] / this.side[axis] - slack);
        }
        return area.isEmpty ? result.clear() : result;
    }

    /** Visits all the instances in an area that the finest data at hand is sure of. */
    public visit(area: Box, visit: PlacementVisitor): void {
        const { min, max } = this.cellsToRef(area, new Box());
        this.isPatchy = !this.needs.has(finest, area, true);
        try {
            this.visitAdded(area, finest, visit);
            for (let row = min[1]; row < max[1]; row++) {
                for (let column = min[0]; column < max[0]; column++) {
                    this.visitCell(column, row, 0, this.lattice.capacity, area, finest, visit);
                }
            }
        } finally {
            this.isPatchy = false;
        }
    }

    /** One candidate, if the finest data is at hand and makes it an instance. */
    public find(column: number, row: number, index: number): Placement | null {
        let result: Placement | null = null;
        const [x, y] = this.side;
        const area = new Box().set(column * x, row * y, (column + 1) * x, (row + 1) * y);
        this.isPatchy = true;
        try {
            this.visitCell(column, row, index, index + 1, area, finest, (found) => (result = found));
        } finally {
            this.isPatchy = false;
        }
        return result;
    }

    public visitAdded(area: Box, level: number, visit: PlacementVisitor): void {
        this.changes?.forEachAdded(area, (added) => {
            if (isIn(area, added.point) && this.ground.dropInPlace(added.point, level)) {
                visit(added);
            }
        });
    }

    /** Visits the instances in an area among a cell's candidates `from` to before `to`. `level` must be at hand there. */
    public visitCell(
        column: number,
        row: number,
        from: number,
        to: number,
        area: Box,
        level: number,
        visit: PlacementVisitor,
    ): void {
        const { lattice, side, changes } = this;
        const { squaresPerSide } = lattice;
        const { squares, bits: cellBits } = lattice.shuffleOf(column, row, to);
        const left = this.squareAt(area.min[0] / side[0] - column);
        const right = this.squareAt(area.max[0] / side[0] - column);
        const first = this.squareAt(area.min[1] / side[1] - row) * squaresPerSide;
        const end = (this.squareAt(area.max[1] / side[1] - row) + 1) * squaresPerSide;
        for (let index = from; index < to; index++) {
            const square = squares[index];
            const across = square >= first && square < end ? square % squaresPerSide : -1;
            if (across >= left && across <= right) {
                const bits = stir(cellBits, index);
                if (this.admits(column, row, square, bits, area, level) && !changes?.isRemoved(column, row, index)) {
                    visit(this.complete(column, row, index, bits));
                }
            }
        }
    }

    /** Whether a generated instance stands within a distance of a point. One that was removed by hand still counts. */
    private standsNear(point: MapPoint, distance: number, level: number): boolean {
        const { lattice, side, spot: area } = this;
        const { squaresPerSide, cellSize } = lattice;
        const cells = (distance * stretchOf(this.ground.options.mapping)) / cellSize;
        const [reachX, reachY] = [side[0] * cells, side[1] * cells];
        area.set(point[0] - reachX, point[1] - reachY, point[0] + reachX, point[1] + reachY);
        const right = floor((area.max[0] / side[0]) * squaresPerSide);
        const top = floor((area.max[1] / side[1]) * squaresPerSide);
        for (let y = floor((area.min[1] / side[1]) * squaresPerSide); y <= top; y++) {
            for (let x = floor((area.min[0] / side[0]) * squaresPerSide); x <= right; x++) {
                const column = floor(x / squaresPerSide);
                const row = floor(y / squaresPerSide);
                const square = (y - row * squaresPerSide) * squaresPerSide + x - column * squaresPerSide;
                const shuffle = lattice.shuffleOf(column, row, 0);
                const bits = stir(shuffle.bits, shuffle.indexOf(square));
                if (this.admits(column, row, square, bits, area, level) && this.isFoundWithin(point, distance)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Measures at a height of 0, as heights that decide nothing may be coarse ones. */
    private isFoundWithin(point: MapPoint, distance: number): boolean {
        const { mapping } = this.ground.options;
        mapping.toWorld(flatten(point), here);
        mapping.toWorld(flatten(this.found.point), there);
        return (here.x - there.x) ** 2 + (here.y - there.y) ** 2 + (here.z - there.z) ** 2 < distance * distance;
    }

    /** Finds a candidate's point, and says whether it is in an area and meets the rules. */
    private admits(column: number, row: number, square: number, bits: number, area: Box, level: number): boolean {
        const { lattice, side, avoided } = this;
        const { point } = this.found;
        const x = column + lattice.offsetOf(bits, square % lattice.squaresPerSide, purposes.x);
        const y = row + lattice.offsetOf(bits, floor(square / lattice.squaresPerSide), purposes.y);
        point[0] = x * side[0];
        point[1] = y * side[1];
        const chance = isIn(area, point) ? lattice.chanceAt(x, y) : 0;
        const draw = random(bits, purposes.chance);
        if (!(
            draw < chance &&
            (!this.isPatchy || this.hasFinest()) &&
            draw < chance * this.ground.shareAt(point, level)
        )) {
            return false;
        }
        for (let index = 0; index < avoided.length; index++) {
            if (avoided[index].placer.standsNear(point, avoided[index].distance, level)) {
                return false;
            }
        }
        return true;
    }

    private hasFinest(): boolean {
        const { point } = this.found;
        return this.needs.has(
            finest,
            this.spot.set(point[0], point[1], floor(point[0]) + 1, floor(point[1]) + 1),
            true,
        );
    }

    private complete(column: number, row: number, index: number, bits: number): Placement {
        const { found, rules } = this;
        found.column = column;
        found.row = row;
        found.index = index;
        found.size = rules.scale[0] + (rules.scale[1] - rules.scale[0]) * random(bits, purposes.scale);
        found.random = random(bits, purposes.look);
        found.orient(rules.turn ? 2 * PI * random(bits, purposes.turn) : 0, this.ground.normal, rules.lean);
        return found;
    }

    private squareAt(offset: number): number {
        const { squaresPerSide } = this.lattice;
        return min(max(floor(offset * squaresPerSide), 0), squaresPerSide - 1);
    }
}

function flatten(point: MapPoint): MapPoint {
    flattened[0] = point[0];
    flattened[1] = point[1];
    return flattened;
}
