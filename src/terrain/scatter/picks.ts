import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createMapPoint } from "../../core/mapping.js";
import { toSteps } from "../../core/scatter/filler.js";
import { pageLength, placeLength, placePeriod } from "../../core/scatter/pool.js";
import { staggerShare } from "../../shaders/scatter.js";
import { fadeEnd, fadeStart, type IBand } from "./band.js";
import type { ScatterView } from "./scatterView.js";
import type { Standing } from "./standing.js";

const wrapShift = 32 - Math.log2(placePeriod);

const point = createMapPoint();
const [low, high] = [new Vector3(), new Vector3()];
const sides = new Float64Array(4 * 6);

/** The instances of one patch that are in a band, one by one, so that each pass can cull them. */
export class Picks {
    private count = 0;
    /** For each: its steps from the focus along x and y, its height, and its texel's address. */
    private values = new Float32Array(4 * pageLength);
    /** The patch as if it were flat: the world's place of the focus's steps at a height of 0, and the world's axes. */
    private readonly origin = new Vector3();
    private readonly axes = [new Vector3(), new Vector3(), new Vector3()];
    /** How far an instance may reach from its place: all round in world units, and up and down in units of height. */
    private radius = 0;
    private rise = 0;

    public pick(standing: Standing, view: ScatterView, { near, far }: IBand): void {
        const { focus, field, rings } = view;
        const { pool, layout } = field;
        const { places } = pool.instances;
        const { scale } = rings.chart.mapping;
        const [focusX, focusY] = [toSteps(focus[0], layout.unit[0]), toSteps(focus[1], layout.unit[1])];
        const perStep = (layout.unit[0] * scale[0]) ** 2;
        const [from, to] = [(near * fadeStart) ** 2, (far * fadeEnd) ** 2];
        const outermost = to * (1 + staggerShare) ** 2;
        const { pages } = standing.patch;
        this.count = 0;
        for (let first = 0; first < standing.count; first += pageLength) {
            const start = pages[first / pageLength] * pageLength;
            const end = start + Math.min(standing.count - first, pageLength);
            for (let slot = start; slot < end; slot++) {
                const at = placeLength * slot;
                // The shifts wrap the steps around.
                const x = ((places[at] - focusX) << wrapShift) >> wrapShift;
                const y = ((places[at + 1] - focusY) << wrapShift) >> wrapShift;
                const level = (x * x + y * y) * perStep;
                if (level < outermost) {
                    const above = Math.max((focus[2] - places[at + 2]) * scale[2], 0);
                    const stagger = 1 - staggerShare + (2 * staggerShare * (places[at + 3] & 255)) / 256;
                    const away = (level + above * above) / (stagger * stagger);
                    if (away >= from && away < to) {
                        this.add(x, y, places[at + 2], pool.addressOf(slot));
                    }
                }
            }
        }
        if (this.count > 0) {
            this.place(standing, view, far);
        }
    }

    /** Adds the addresses of those that are inside the planes to a list, and returns its new length. */
    public cull(planes: readonly Plane[] | null, list: number[], length: number): number {
        const { values, axes, count } = this;
        // The near plane is left out, as a shadow pass draws what lies before it.
        const end = planes && count > 0 ? 4 * planes.length : 0;
        for (let side = 4; side < end; side += 4) {
            const plane = planes![side >> 2];
            for (let axis = 0; axis < 3; axis++) {
                sides[side + axis] = plane.normal.dot(axes[axis]);
            }
            sides[side + 3] = plane.dotCoordinate(this.origin) + this.radius + this.rise * Math.abs(sides[side + 2]);
        }
        for (let at = 0; at < 4 * count; at += 4) {
            const x = values[at];
            const y = values[at + 1];
            const height = values[at + 2];
            let side = 4;
            while (
                side < end &&
                x * sides[side] + y * sides[side + 1] + height * sides[side + 2] + sides[side + 3] >= 0
            ) {
                side += 4;
            }
            if (side >= end) {
                list[length++] = values[at + 3];
            }
        }
        return length;
    }

    private add(x: number, y: number, height: number, address: number): void {
        const at = 4 * this.count++;
        if (at === this.values.length) {
            const full = this.values;
            (this.values = new Float32Array(2 * at)).set(full);
        }
        const { values } = this;
        values[at] = x;
        values[at + 1] = y;
        values[at + 2] = height;
        values[at + 3] = address;
    }

    private place({ patch, heights, coarsestRing }: Standing, view: ScatterView, far: number): void {
        const { origin, axes } = this;
        const { focus, field, rings } = view;
        const { mapping, stack, corner } = rings.chart;
        const { unit } = field.layout;
        const { min, max } = patch.area;
        point[0] = (min[0] + max[0]) / 2;
        point[1] = (min[1] + max[1]) / 2;
        point[2] = (heights.min + heights.max) / 2;
        mapping.toWorld(point, origin);
        for (let axis = 0; axis < 3; axis++) {
            const middle = point[axis];
            const half = axis < 2 ? middle - min[axis] : 1;
            point[axis] = middle - half;
            mapping.toWorld(point, low);
            point[axis] = middle + half;
            mapping.toWorld(point, high);
            point[axis] = middle;
            high.subtractToRef(low, axes[axis]).scaleInPlace(1 / (2 * half));
            axes[axis].scaleAndAddToRef((axis < 2 ? focus[axis] : 0) - middle, origin);
            axes[axis].scaleInPlace(axis < 2 ? unit[axis] : 1);
        }
        const [size, span] = [field.layout.sizeAt(patch.depth), heights.max - heights.min];
        this.radius = view.radius + mapping.curvature * size * (size + span);

        // The drawn ground strays from an instance's own height by less than a few cells of the level that shows.
        const { center, distance } = stack.demand;
        const offCentre = Math.hypot(focus[0] - corner[0] - center[0], focus[1] - corner[1] - center[1], distance);
        const ring = Math.min(view.ringAt(offCentre + (1.2 * far) / mapping.cellSize), coarsestRing);
        const level = Math.max(
            ring,
            stack.coarsestLateInView,
            field.layout.placer.needs.exactLevel < Infinity ? patch.level : 0,
        );
        this.rise = Math.min(span, 2 ** (level + 2) * rings.heights.source.spacing.x);
    }
}
