import { clamp } from "./clamp.js";
import type { IVector } from "./mapping.js";
import type { Sight } from "./sight.js";

/** What an aim looks for. */
export interface IAimTarget {
    /** Differs whenever a ray may meet something else. */
    readonly revision: number;
    /** How far above it the focus stands, in half heights of the picture. */
    readonly rise: number;
    /** The depth at which a ray of the picture first meets it, or NaN. */
    depthAt(sight: Sight, u: number, v: number): number;
}

/** A little under that of Babylon's default lens, for which rings around the eye are right. */
export const plainSpread = Math.tan(0.39);
const raysPerSide = 4;

const vector = (): IVector => ({ x: NaN, y: NaN, z: NaN });
const distance = (a: IVector, b: IVector): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2);
const spot = vector();

function moveTowards(point: IVector, goal: IVector, share: number): void {
    point.x = share < 1 ? point.x + share * (goal.x - point.x) : goal.x;
    point.y = share < 1 ? point.y + share * (goal.y - point.y) : goal.y;
    point.z = share < 1 ? point.z + share * (goal.z - point.z) : goal.z;
}

/**
 * Finds the point that a camera's detail should surround. A long lens sees what a plain one would from nearer by, so the
 * point slides from the eye to just over the ground in view, and for an orthographic camera all the way.
 */
export class Aim {
    public readonly focus = vector();
    public isSettled = true;
    /** The part of the focus's altitude that counts. A camera that looks straight down needs rings no wider than its picture. */
    public altitudeShare = 1;

    /** Over the ground in view. */
    private readonly goal = vector();
    /** Follows `goal`, which jumps when a ray slips over a ridge. */
    private readonly point = vector();
    private readonly hits = Array.from({ length: raysPerSide ** 2 }, vector);
    private hitCount = 0;
    /** The depth of the ground in view, and two corners of the picture there, by which the camera's motion is measured. */
    private depth = 1;
    private readonly corners = [vector(), vector()];
    private revision = NaN;

    /** @param fadeStep the part of a fade that this frame takes */
    public follow(sight: Sight, target: IAimTarget, fadeStep: number): void {
        const { point, goal } = this;
        const slide = clamp(1 - (sight.spread / plainSpread) ** 2, 0, 1);
        moveTowards(this.focus, sight.eye, 1);
        this.isSettled = true;
        const steepness = clamp((sight.dip - 0.7) / 0.25, 0, 1);
        this.altitudeShare = 1 - (1 - slide) * steepness * (1 - clamp(sight.spread, plainSpread, 1)) || 1;
        if (!(slide > 0)) {
            this.corners[0].x = point.x = NaN;
            return;
        }
        const motion = this.moveCorners(sight);
        const hadHits = this.hitCount > 0;
        if (motion !== 0 || target.revision !== this.revision) {
            this.revision = target.revision;
            this.castRays(sight, target);
            this.moveCorners(sight);
        }
        // Levels change as fast as the picture moves, or as they would fade; and faster while no ground in view is near.
        const size = sight.halfHeightAt(this.depth);
        const stride = 3 * motion + fadeStep * (0.5 * size + 2 * Math.max(this.distanceToHits() - size, 0));
        const share = fadeStep < 1 && hadHits ? stride / distance(point, goal) : 1;
        moveTowards(point, goal, share);
        this.isSettled = !(share < 1);
        moveTowards(this.focus, point, slide);
    }

    /** Returns how far they have moved. */
    private moveCorners(sight: Sight): number {
        let motion = 0;
        for (let index = 0; index < 2; index++) {
            sight.pointToRef(2 * index - 1, 2 * index - 1, this.depth, spot);
            motion = Math.max(motion, distance(spot, this.corners[index]));
            moveTowards(this.corners[index], spot, 1);
        }
        return motion;
    }

    /** The squared error on screen is least around the mean of the hits, each weighed by its pixels to a unit, squared. */
    private castRays(sight: Sight, target: IAimTarget): void {
        const { goal, hits } = this;
        let weights = 0;
        this.hitCount = 0;
        for (let ray = 0; ray < hits.length; ray++) {
            const u = 0.6 * (ray % raysPerSide) - 0.9;
            const v = 0.6 * Math.floor(ray / raysPerSide) - 0.9;
            const depth = target.depthAt(sight, u, v);
            const weight = sight.halfHeightAt(depth) ** -2;
            if (weight < Infinity) {
                weights += weight;
                moveTowards(goal, sight.pointToRef(u, v, depth, hits[this.hitCount++]), weight / weights);
                this.depth += (weight / weights) * (depth - this.depth);
            }
        }
        if (this.hitCount === 0) {
            sight.pointToRef(0, 0, this.depth, goal);
        }
        const { x, y, z } = sight.ground.upToRef(goal, spot);
        const rise = target.rise * sight.halfHeightAt(this.depth);
        goal.x += x * rise;
        goal.y += y * rise;
        goal.z += z * rise;
    }

    private distanceToHits(): number {
        let least = Infinity;
        for (let index = 0; index < this.hitCount; index++) {
            least = Math.min(least, distance(this.point, this.hits[index]));
        }
        return least;
    }
}
