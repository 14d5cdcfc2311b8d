import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../core/box.js";
import { HeightRange } from "../../core/heightBounds.js";
import { createMapPoint } from "../../core/mapping.js";
import { widenToDrawn } from "../../core/ringDetail.js";
import type { ScatterField } from "../../core/scatter/field.js";
import { cellsInRange } from "../../core/scatter/lattice.js";
import { rankWithin } from "../../core/scatter/reach.js";
import { furthestSample } from "../../core/source.js";
import type { IBoundsList } from "../../runtime/boundsList.js";
import type { Rings } from "../../runtime/rings.js";
import { Standing } from "./standing.js";

/** A patch's instances are counted with this much to spare, so that it need not be done in each frame. */
const countSlack = 1.03;

const area = new Box();
const heights = new HeightRange();
const box = new Box(3);

/** The patches of a scatter that have something to draw in this frame, and the boxes that they stay in. */
export class ScatterView {
    public readonly focus = createMapPoint();
    /** How far the focus is above all the ground in range, in world units, rounded down. */
    public clearance = 0;
    /** Roughly the nearest first. */
    public readonly shown: Standing[] = [];
    /** One for each of `shown`. */
    public bounds: IBoundsList;
    /** Differs in each frame. */
    public revision = 0;

    private capacity = 128;

    /** @param radius how far an instance reaches from its foot */
    public constructor(
        public readonly rings: Rings,
        public readonly field: ScatterField,
        public radius: number,
    ) {
        this.bounds = rings.chart.createBounds(this.capacity);
    }

    /** Moves the focus, and says whether it has a place on the map. */
    public follow(position: Vector3): boolean {
        const { focus } = this;
        const { rootSide, rootSize } = this.field.layout;
        const { corner, extent, stack } = this.rings.chart;
        this.rings.chart.project(position, focus);
        if (!(Math.abs(focus[0]) < furthestSample && Math.abs(focus[1]) < furthestSample)) {
            focus.fill(0);
            return false;
        }
        for (let axis = 0; axis < 2; axis++) {
            area.min[axis] = Math.max(focus[axis] - corner[axis] - cellsInRange * rootSide[axis], extent.min[axis]);
            area.max[axis] = Math.min(focus[axis] - corner[axis] + cellsInRange * rootSide[axis], extent.max[axis]);
        }
        widenToDrawn(stack, this.ringAt(this.farthestFromRings(area)), area, heights.clear());
        // With room for peaks that a coarse level has rounded off, and in steps, so that it does not matter which.
        const clearance = heights.isEmpty ? 0 : this.heightAbove(heights, true) / 1.5 / rootSize;
        this.clearance = clearance > 0 ? rootSize * 2 ** Math.floor(Math.log2(clearance)) : 0;
        return true;
    }

    public update(isShown: boolean): void {
        const { shown, field } = this;
        const patches = field.tree.shown;
        if (patches.length > this.capacity) {
            this.bounds = this.rings.chart.createBounds((this.capacity = 2 * patches.length));
        }
        let count = 0;
        for (let index = 0; index < patches.length && isShown; index++) {
            const patch = patches[index];
            const standing = (patch.standing ??= new Standing(patch, this.rings.chart.corner)) as Standing;
            if (this.measure(standing)) {
                this.fitBounds(standing, count);
                shown[count++] = standing;
            }
        }
        shown.length = count;
        this.revision++;
    }

    /** Widens a box in the world to all the patches. */
    public enclose(result: Box): void {
        this.bounds.enclose(this.shown.length, result);
    }

    /** The coarsest ring within a distance of the rings' centre, in samples. */
    public ringAt(distance: number): number {
        const { finestLevel } = this.rings.chart.stack;
        const radius = this.rings.layout.radius;
        // The bits of a whole number give its logarithm far sooner than `Math.log2`.
        const ring = distance > radius ? 32 - Math.clz32(Math.min(Math.ceil(distance / radius) - 1, 2 ** 30)) : 0;
        return Math.max(ring, Math.floor(finestLevel));
    }

    /** Says whether any of a patch's instances show. */
    private measure(standing: Standing): boolean {
        const { field, focus } = this;
        const { patch, countFor } = standing;
        const { scale } = this.rings.chart.mapping;
        const { rules, lattice } = field.layout.placer;
        const { min, max } = patch.area;
        const x = Math.max(focus[0] - min[0], max[0] - focus[0]) * scale[0];
        const y = Math.max(focus[1] - min[1], max[1] - focus[1]) * scale[1];
        const least = Math.max(this.heightAbove(patch.heights, true), 0);
        const most = Math.max(this.heightAbove(patch.heights, false), 0);
        standing.nearest = Math.sqrt(patch.gap * patch.gap + least * least);
        standing.farthest = Math.sqrt(x * x + y * y + most * most);
        const end = Math.max(rankWithin(rules, standing.nearest), 0) * lattice.capacity;
        if (end > countFor.end || end * countSlack ** 2 < countFor.end || patch.revision !== countFor.instances) {
            countFor.end = end * countSlack;
            countFor.instances = patch.revision;
            standing.count = end > 0 ? field.pool.countBefore(patch, countFor.end) : 0;
        }
        return standing.count > 0;
    }

    private fitBounds(standing: Standing, index: number): void {
        const { patch, area, heights, heightsFor } = standing;
        const { stack } = this.rings.chart;
        const { center, distance } = stack.demand;
        const { min, max } = area;
        const gap = Math.max(min[0] - center[0], center[0] - max[0], min[1] - center[1], center[1] - max[1], distance);
        standing.fromRings = gap;
        // A ring reaches a few cells beyond its radius.
        standing.finestRing = Math.max(this.ringAt(gap) - 1, 0);
        const ring = (standing.coarsestRing = this.ringAt(this.farthestFromRings(area)));
        const ground = stack.revisions[Math.min(ring, stack.revisions.length - 1)];
        if (ring !== heightsFor.ring || ground !== heightsFor.ground || patch.revision !== heightsFor.instances) {
            heightsFor.ring = ring;
            heightsFor.ground = ground;
            heightsFor.instances = patch.revision;
            heights.min = patch.heights.min;
            heights.max = patch.heights.max;
            widenToDrawn(stack, ring, area, heights);
            // The levels between the ring's and the patch's stray from them by less than the finer one's spacing.
            const margin = (1 << Math.max(Math.min(patch.level, ring), 0)) * this.rings.heights.source.spacing.x;
            heights.min -= margin;
            heights.max += margin;
        }
        box.set(min[0], min[1], max[0], max[1]);
        box.min[2] = heights.min;
        box.max[2] = heights.max;
        this.bounds.set(index, box, this.radius);
    }

    private farthestFromRings({ min, max }: Box): number {
        const { center, distance } = this.rings.chart.stack.demand;
        return Math.max(center[0] - min[0], max[0] - center[0], center[1] - min[1], max[1] - center[1], distance);
    }

    /** In world units, from the highest or the lowest of some heights up to the focus. */
    private heightAbove({ min, max }: HeightRange, isHighest: boolean): number {
        const scale = this.rings.chart.mapping.scale[2];
        return (this.focus[2] - (isHighest === scale > 0 ? max : min)) * scale;
    }
}
