import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createMapPoint } from "../../core/mapping.js";
import { toSteps } from "../../core/scatter/filler.js";
import type { Patch } from "../../core/scatter/patch.js";
import { addressInPage, pageLength, placePeriod } from "../../core/scatter/pool.js";
import { staggerShare } from "../../shaders/scatter.js";
import type { AddressList } from "./addressList.js";
import { fadeEnd, fadeStart, type IBand } from "./band.js";
import type { ScatterView } from "./scatterView.js";
import type { Standing } from "./standing.js";

/** Picks reach this share of their band's outer edge beyond it, and serve until the focus has moved as far. */
const slackShare = 0.04;

const point = createMapPoint();
const [low, high] = [new Vector3(), new Vector3()];
/** The planes that cut through some picks, in their steps and heights. */
const sides = new Float64Array(4 * 5);
let inside = new Int32Array(0);

/** Keeps those of some picks that are inside a side, and returns how many. The first side starts from all. */
function keepInside(places: Float32Array, picks: Int32Array, count: number, side: number): number {
    const alongX = sides[side];
    const alongY = sides[side + 1];
    const upward = sides[side + 2];
    const least = -sides[side + 3];
    let kept = 0;
    for (let index = 0; index < count; index++) {
        const pick = side > 0 ? picks[index] : index;
        picks[kept] = pick;
        // A branch here is taken at random, and costs more than all the arithmetic.
        kept += +(places[3 * pick] * alongX + places[3 * pick + 1] * alongY + places[3 * pick + 2] * upward >= least);
    }
    return kept;
}

/** The instances of one patch that are in a band, one by one, so that each pass can cull them. */
export class Picks {
    /** The view's revision when these were last needed. */
    public usedAt = 0;

    private count = 0;
    /** For each: its steps from `focus` along x and y, and its height. */
    private places = new Float32Array(0);
    private addresses = new Float32Array(0);
    /** The part of `addresses` that is in use. */
    private listed = this.addresses;
    /** The lowest of each part of `places`, and then the highest. */
    private readonly extent = new Float64Array(6);
    /** What they were picked for. */
    private readonly focus = createMapPoint();
    private revision = -1;
    /** The patch as if it were flat: the world's place of no steps at a height of 0, and the world's axes. */
    private readonly origin = new Vector3();
    private readonly axes = [new Vector3(), new Vector3(), new Vector3()];
    /** How far an instance may reach from its place: all round in world units, and up and down in units of height. */
    private radius = 0;
    private rise = 0;

    /** Called once in a frame. */
    public update(standing: Standing, view: ScatterView, band: IBand): void {
        const { scale } = view.rings.chart.mapping;
        const slack = slackShare * (band.far < Infinity ? band.far : band.near);
        let moved = 0;
        for (let axis = 0; axis < 3; axis++) {
            moved += ((view.focus[axis] - this.focus[axis]) * scale[axis]) ** 2;
        }
        if (moved > slack * slack || this.revision !== standing.patch.revision) {
            this.focus.set(view.focus);
            this.revision = standing.patch.revision;
            this.pick(standing.patch, view, band, slack);
        }
        if (this.count > 0) {
            this.place(standing, view, band.far);
        }
        this.usedAt = view.revision;
    }

    /** Lists those that are inside the planes. */
    public cull(planes: readonly Plane[] | null, list: AddressList): void {
        const { addresses } = this;
        const end = planes && this.count > 0 ? this.findCuttingSides(planes) : 0;
        let count = end < 0 ? 0 : this.count;
        inside = inside.length < count ? new Int32Array(2 * count) : inside;
        for (let side = 0; side < end; side += 4) {
            count = keepInside(this.places, inside, count, side);
        }
        const target = list.reserve(count);
        const picks = inside;
        const at = list.length;
        if (end === 0) {
            target.set(this.listed, at);
        } else {
            for (let index = 0; index < count; index++) {
                target[at + index] = addresses[picks[index]];
            }
        }
        list.length += count;
    }

    /** Fills `sides`, and returns how far: −1 if all the picks are outside. */
    private findCuttingSides(planes: readonly Plane[]): number {
        const { axes, extent } = this;
        let end = 0;
        // The near plane is left out, as a shadow pass draws what lies before it.
        for (let side = 1; side < planes.length; side++) {
            const { normal } = planes[side];
            const room =
                planes[side].dotCoordinate(this.origin) + this.radius + this.rise * Math.abs(normal.dot(axes[2]));
            let least = (sides[end + 3] = room);
            let most = room;
            for (let axis = 0; axis < 3; axis++) {
                const rate = (sides[end + axis] = normal.dot(axes[axis]));
                least += rate * extent[rate < 0 ? axis + 3 : axis];
                most += rate * extent[rate < 0 ? axis : axis + 3];
            }
            if (most < 0) {
                return -1;
            }
            end += least < 0 ? 4 : 0;
        }
        return end;
    }

    private pick({ pages, count }: Patch, { field, rings }: ScatterView, { near, far }: IBand, slack: number): void {
        const { focus } = this;
        const { pool, layout } = field;
        const { places } = pool.instances;
        const { scale } = rings.chart.mapping;
        const focusX = toSteps(focus[0], layout.unit[0]) | 0;
        const focusY = toSteps(focus[1], layout.unit[1]) | 0;
        const perStep = Math.abs(layout.unit[0] * scale[0]);
        const outermost = ((far * fadeEnd * (1 + staggerShare) + slack) / perStep) ** 2;
        // Shifting there and back wraps the steps around.
        const shift = (32 - Math.log2(placePeriod)) | 0;
        this.clear(count);
        for (let page = 0; page * pageLength < count; page++) {
            const start = 4 * pageLength * pages[page];
            const end = start + 4 * Math.min(count - page * pageLength, pageLength);
            for (let at = start; at < end; at += 4) {
                const x = ((places[at] - focusX) << shift) >> shift;
                const y = ((places[at + 1] - focusY) << shift) >> shift;
                const level = (x + 0.5) * (x + 0.5) + (y + 0.5) * (y + 0.5);
                if (level < outermost) {
                    const above = Math.max((focus[2] - places[at + 2]) * scale[2], 0);
                    const away = Math.sqrt(level * perStep * perStep + above * above);
                    const stagger = 1 - staggerShare + (staggerShare * (places[at + 3] & 255)) / 128;
                    if (away + slack >= near * fadeStart * stagger && away - slack < far * fadeEnd * stagger) {
                        this.places[3 * this.count] = x;
                        this.places[3 * this.count + 1] = y;
                        this.places[3 * this.count + 2] = places[at + 2];
                        this.addresses[this.count++] = pool.addresses[pages[page]] + addressInPage((at - start) >> 2);
                    }
                }
            }
        }
        this.listed = this.addresses.subarray(0, this.count);
        this.findExtent();
    }

    private clear(capacity: number): void {
        this.count = 0;
        if (this.addresses.length < capacity) {
            this.addresses = new Float32Array(2 * capacity);
            this.places = new Float32Array(6 * capacity);
        }
    }

    private findExtent(): void {
        const { places, extent } = this;
        for (let axis = 0; axis < 3; axis++) {
            let least = Infinity;
            let most = -Infinity;
            for (let at = axis; at < 3 * this.count; at += 3) {
                least = places[at] < least ? places[at] : least;
                most = places[at] > most ? places[at] : most;
            }
            extent[axis] = least;
            extent[axis + 3] = most;
        }
    }

    private place({ patch, heights, coarsestRing }: Standing, view: ScatterView, far: number): void {
        const { origin, axes, focus } = this;
        const { field, rings } = view;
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
