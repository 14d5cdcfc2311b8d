import { HeightCell } from "../heightQuery.js";
import { HeightRay, type IRayHit } from "../heightRay.js";
import { createMapPoint, type IVector, type MapPoint } from "../mapping.js";
import type { PlanetMapping } from "./planetMapping.js";
import type { FloodedQuery } from "./planetQuery.js";

/** In cells: how far from its origin a ray visits every cell, and how far it does so where it skims the ground. */
const exactReach = 2048;
/** In cells: a ray that is nearer to the ground than this skims it. */
const skimming = 8;
const longestSegment = 128;
/** In radii from the centre. There is no ground further out. */
const furthest = 16;

const spot = { x: 0, y: 0, z: 0 };
const [point, origin, direction] = [createMapPoint(), createMapPoint(), createMapPoint()];
const cell = new HeightCell();

/**
 * Finds where a ray first meets a planet as it is drawn. Where it is clear of the ground it strides by half its clearance.
 * Elsewhere it is cut into segments that are nearly straight on the map, for a `HeightRay` to walk.
 */
export class PlanetRay {
    private walker: HeightRay;
    /** That of the heights which the walker has measured. */
    private seaLevel: number;
    /** The ray in hand, with a direction of length 1. */
    private readonly from = { ...spot };
    private readonly along = { ...spot };

    public constructor(
        private readonly query: FloodedQuery,
        private readonly mapping: PlanetMapping,
    ) {
        this.walker = new HeightRay(query, Infinity);
        this.seaLevel = mapping.seaLevel;
    }

    public dispose(): void {
        this.walker.dispose();
    }

    /** Distances count in lengths of `along`. */
    public cast(from: Readonly<IVector>, along: Readonly<IVector>, length: number): IRayHit | null {
        const { center, body, seaLevel } = this.mapping;
        if (seaLevel !== this.seaLevel) {
            this.walker.dispose();
            this.walker = new HeightRay(this.query, Infinity);
            this.seaLevel = seaLevel;
        }
        const speed = Math.hypot(along.x, along.y, along.z);
        Object.assign(this.from, { x: from.x, y: from.y, z: from.z });
        const { x, y, z } = Object.assign(this.along, { x: along.x / speed, y: along.y / speed, z: along.z / speed });
        const nearest = (center[0] - from.x) * x + (center[1] - from.y) * y + (center[2] - from.z) * z;
        const reach = furthest * body.radius;
        const distance = this.march(Math.max(nearest - reach, 0), Math.min(nearest + reach, length * speed));
        return Number.isNaN(distance) ? null : this.settle(distance, speed);
    }

    /** The distance of the first hit, or NaN. */
    private march(t: number, end: number): number {
        const { cellSize, body } = this.mapping;
        const nearOrigin = exactReach * cellSize;
        // Its sag is under a hundredth of a cell.
        const segment = Math.min(longestSegment * cellSize, Math.sqrt(body.radius * cellSize) / 4);
        let skimmed = 0;
        let clearance = t < end ? this.clearanceAt(t) : NaN;
        for (let strides = 0; t < end; strides++) {
            const gap = Math.abs(clearance);
            const isNear = t < nearOrigin && gap < Math.min(nearOrigin, body.radius / 2);
            const isSkimming = !isNear && gap < Math.min(skimming * cellSize, body.radius / 8) && skimmed < nearOrigin;
            // Strides grow, so that a ray that stays low gets somewhere.
            const stride =
                isNear || isSkimming ? segment : Math.max(gap / 2, (cellSize * strides) / 128, segment / 128);
            const next = Math.min(t + stride, end);
            if (!(next > t)) {
                break;
            }
            const after = this.clearanceAt(next);
            const distance = isNear || isSkimming || clearance * after <= 0 ? this.walk(t, next, segment) : NaN;
            if (!Number.isNaN(distance)) {
                return distance;
            }
            skimmed += isSkimming ? segment : 0;
            clearance = after;
            t = next;
        }
        return NaN;
    }

    private walk(start: number, end: number, segment: number): number {
        const { mapping } = this;
        const { cube } = mapping;
        let t = start;
        const bend = { slack: mapping.cellSize / 4, clearanceAt: (way: number) => this.clearanceAt(t + way) };
        while (t < end && t + segment / 1024 > t) {
            this.locate(t, origin);
            const face = cube.faceAt(origin[0], origin[1]);
            let length = Math.min(segment, end - t);
            this.locate(t + length, direction, face);
            // A segment ends just beyond its face's edge, where the cells are another's.
            let share = 1;
            for (let axis = 0; axis < 2; axis++) {
                const way = direction[axis] - origin[axis];
                const edge = cube.middle(face, axis) + (Math.sign(way) * cube.cells) / 2;
                share = way ? Math.min(share, (edge - origin[axis]) / way + 1 / 1024) : share;
            }
            if (share < 1) {
                this.locate(t + (length = Math.max(share * length, segment / 1024)), direction, face);
            }
            direction.forEach((value, axis) => (direction[axis] = (value - origin[axis]) / length));
            const hit = this.walker.cast({ origin, direction, bend }, length);
            if (hit) {
                return Math.min(t + hit.distance, end);
            }
            t = length < end - t ? t + length : end;
        }
        return NaN;
    }

    /** Moves a hit onto the triangle by the secant method, as the walk finds the cells' sides only nearly. */
    private settle(t: number, speed: number): IRayHit {
        const nudge = 1e-4 * this.mapping.cellSize;
        let clearance = this.clearanceAt(t);
        for (let turn = 0; turn < 4 && Math.abs(clearance) > 1e-7; turn++) {
            const step = (clearance * nudge) / (clearance - this.clearanceAt(t + nudge));
            const after = Math.abs(step) < this.mapping.cellSize && t + step >= 0 ? this.clearanceAt(t + step) : NaN;
            if (!(Math.abs(after) < Math.abs(clearance))) {
                break;
            }
            t += step;
            clearance = after;
        }
        const hit = { distance: t / speed, point: createMapPoint(), cell: new HeightCell() };
        this.clearanceAt(t, hit.point, hit.cell);
        return hit;
    }

    /** How far the ray is above the ground, which is left in `ground` and `under`. */
    private clearanceAt(t: number, ground = point, under = cell): number {
        const height = this.locate(t, ground)[2];
        this.query.readCellToRef(ground, 0, under);
        return height - this.query.dropInPlace(ground, under)[2];
    }

    private locate(t: number, result: MapPoint, face?: number): MapPoint {
        const { from, along } = this;
        spot.x = from.x + t * along.x;
        spot.y = from.y + t * along.y;
        spot.z = from.z + t * along.z;
        return this.mapping.toMap(spot, result, face);
    }
}
