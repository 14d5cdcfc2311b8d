import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { Box } from "../../core/box.js";
import { axisAlong } from "../../core/planet/cube.js";
import { upToPoint } from "../../core/planet/ellipsoid.js";
import type { FaceDemand } from "../../core/planet/faceDemand.js";
import { Horizon, lowestDrawn } from "../../core/planet/horizon.js";
import type { PlanetMapping } from "../../core/planet/planetMapping.js";
import type { IBoundsList } from "../boundsList.js";

/** Where each part of an entry starts. Vectors are in the body's axes. */
const index = { center: 0, axes: 3, halves: 12, top: 15, spread: 16, asked: 17 } as const;
const entryLength = index.asked + 7;

const [up, corner, middle, normal] = [0, 1, 2, 3].map(() => new Float64Array(3));
const [low, high] = [new Float64Array(3), new Float64Array(3)];
const planes = new Float64Array(4 * 6);
const turned = { x: 0, y: 0, z: 0 };

/** Boxes around parts of a planet's face, each upright on its own ground. They hold while the planet moves. */
export class FaceBounds implements IBoundsList {
    private readonly values: Float64Array;
    private readonly horizon: Horizon;

    public constructor(
        capacity: number,
        private readonly mapping: PlanetMapping,
        private readonly demand: FaceDemand,
    ) {
        this.values = new Float64Array(entryLength * capacity).fill(NaN);
        this.horizon = new Horizon(mapping);
    }

    public set(entry: number, { min, max }: Box, margin: number): void {
        const { values } = this;
        const { seaLevel } = this.mapping;
        const at = entry * entryLength;
        let isSame = values[at + index.asked + 6] === margin;
        values[at + index.asked + 6] = margin;
        for (let part = 0; part < 6; part++) {
            const edge = (part & 1 ? max : min)[part >> 1];
            const value = part < 4 ? edge : Math.max(edge, seaLevel);
            isSame &&= values[at + index.asked + part] === value;
            values[at + index.asked + part] = value;
        }
        if (!isSame) {
            this.fit(at, margin);
        }
    }

    public aim(frustum: readonly Plane[], camera: Camera | null): void {
        const { mapping, demand } = this;
        const { center } = mapping;
        for (let side = 1; side < frustum.length; side++) {
            const { x, y, z } = frustum[side].normal;
            planes.set(mapping.turnToBody(x, y, z, normal), 4 * side);
            planes[4 * side + 3] = x * center[0] + y * center[1] + z * center[2] + frustum[side].d;
        }
        const heights = demand.outlook?.heights;
        const hasHorizon = camera?.getProjectionMatrix().m[11] && heights && !heights.isEmpty;
        this.horizon.lookFrom(hasHorizon ? camera.globalPosition : null, lowestDrawn(mapping, heights?.min ?? 0));
    }

    public isInView(entry: number): boolean {
        const { values, horizon } = this;
        const at = entry * entryLength;
        for (let side = 4; side < planes.length; side += 4) {
            let room = planes[side + 3] + dot(planes, side, values, at + index.center);
            for (let axis = 0; axis < 3; axis++) {
                room +=
                    values[at + index.halves + axis] * Math.abs(dot(planes, side, values, at + index.axes + 3 * axis));
            }
            if (room < 0) {
                return false;
            }
        }
        const cosine = horizon.cosineOf(
            values[at + index.axes],
            values[at + index.axes + 1],
            values[at + index.axes + 2],
        );
        return !(cosine < horizon.limitFor(values[at + index.top], values[at + index.spread]));
    }

    public enclose(count: number, { min, max }: Box): void {
        const { values, mapping } = this;
        for (let at = 0; at < count * entryLength; at += entryLength) {
            const { x, y, z } = mapping.turnToWorld(values.subarray(at, at + 3), turned);
            const reach = Math.sqrt(dot(values, at + index.halves, values, at + index.halves));
            for (let axis = 0; axis < 3 && reach < Infinity; axis++) {
                const place = mapping.center[axis] + (axis === 0 ? x : axis === 1 ? y : z);
                min[axis] = Math.min(min[axis], place - reach);
                max[axis] = Math.max(max[axis], place + reach);
            }
        }
    }

    /** The first axis is up in the middle, where the top is. All else is at the corners, but for the bulge of the sides. */
    private fit(at: number, margin: number): void {
        const { values } = this;
        const { body, cube } = this.mapping;
        const { face } = this.demand;
        const [asked, axes] = [at + index.asked, at + index.axes];
        const [x, y] = [cube.middle(face, 0) - cube.cells, cube.middle(face, 1) - cube.cells];
        const top = values[asked + 5];
        cube.upToRef(
            x + (values[asked] + values[asked + 1]) / 2,
            y + (values[asked + 2] + values[asked + 3]) / 2,
            up,
            face,
        );
        upToPoint(body, up, top, middle);
        const along = axisAlong(face, 0);
        for (let axis = 0; axis < 3; axis++) {
            values[axes + axis] = up[axis];
            values[axes + 3 + axis] = (+(axis === along) - up[along] * up[axis]) / Math.sqrt(1 - up[along] ** 2);
        }
        for (let axis = 0; axis < 3; axis++) {
            const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
            values[axes + 6 + axis] = up[next] * values[axes + 3 + last] - up[last] * values[axes + 3 + next];
        }

        let cosine = 1;
        low.fill(0);
        high.fill(0);
        for (let each = 0; each < 8; each++) {
            if (each % 2 === 0) {
                cube.upToRef(x + values[asked + ((each >> 1) & 1)], y + values[asked + 2 + (each >> 2)], up, face);
                cosine = Math.min(cosine, dot(up, 0, values, axes));
            }
            upToPoint(body, up, values[asked + 4 + (each & 1)], corner);
            for (let axis = 0; axis < 3; axis++) {
                const offset = dot(corner, 0, values, axes + 3 * axis) - dot(middle, 0, values, axes + 3 * axis);
                low[axis] = Math.min(low[axis], offset);
                high[axis] = Math.max(high[axis], offset);
            }
        }
        values.set(middle, at + index.center);
        for (let axis = 0; axis < 3; axis++) {
            const bulge = axis ? (1 + body.eccentricitySquared) / cosine : 1;
            values[at + index.halves + axis] = (bulge * (high[axis] - low[axis])) / 2 + margin;
            for (let part = 0; part < 3; part++) {
                values[at + index.center + part] +=
                    (bulge * (high[axis] + low[axis]) * values[axes + 3 * axis + part]) / 2;
            }
        }
        values[at + index.top] = top + margin;
        values[at + index.spread] = Math.acos(cosine) + margin / body.radius;
    }
}

const dot = (a: Float64Array, from: number, b: Float64Array, to: number): number =>
    a[from] * b[to] + a[from + 1] * b[to + 1] + a[from + 2] * b[to + 2];
