import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { clamp } from "../../core/clamp.js";
import type { IVector } from "../../core/mapping.js";
import { axisAlong, axisOf, signOf } from "../../core/planet/cube.js";
import { normalRadius } from "../../core/planet/ellipsoid.js";
import type { FaceDemand } from "../../core/planet/faceDemand.js";
import type { PlanetMapping } from "../../core/planet/planetMapping.js";
import { planetIndex, planetStateLength } from "../../shaders/planet/state.js";
import { shapeUniform } from "../../shaders/shaderFunction.js";

/** The heights' anchor keeps to this many places along a face, so that float32 holds its place in any level exactly. */
const mostPlaces = 2 ** 16;
/** The anchor is at the focus's height, in steps, up to this share of the radius. */
const [heightStep, highestShare] = [256, 1 / 128];

const values = new Float32Array(4 * planetStateLength);
const place = { x: 0, y: 0, z: 0 };

/** The point of the cube from which shaders count, on all of a map's faces. */
export class CubeAnchor {
    /** Along each of the body's axes, as faces count. */
    public readonly position = new Float64Array(3);
    /** The anchor of the heights that the map lies over, which may be this. */
    public readonly ground: CubeAnchor;

    private readonly up = new Float64Array(3);
    private readonly tangents = new Float64Array(3);
    private height = 0;

    public constructor(
        public readonly mapping: PlanetMapping,
        ground?: CubeAnchor,
    ) {
        this.ground = ground ?? this;
    }

    private get step(): number {
        return this.ground === this ? Math.max(this.mapping.cube.cells / mostPlaces, 1) : 1;
    }

    /** @param step the samples between the places that it may take */
    public moveTo(focus: Float64Array, height: number, step = this.step): void {
        const { position, tangents, up } = this;
        const { cube, body } = this.mapping;
        for (let axis = 0; axis < 3; axis++) {
            position[axis] = Math.round(focus[axis] / step) * step;
            tangents[axis] = cube.tangentOf(position[axis] - cube.cells);
        }
        const length = Math.sqrt(tangents[0] ** 2 + tangents[1] ** 2 + tangents[2] ** 2);
        for (let axis = 0; axis < 3; axis++) {
            up[axis] = tangents[axis] / length;
        }
        const most = highestShare * body.radius;
        this.height = Math.trunc(clamp(height, -most, most) / heightStep) * heightStep;
    }

    /** Sends the planet's state, for a draw of one face. World positions count from `offset`, or else from the anchor. */
    public bind(effect: Effect, demand: FaceDemand, offset: Readonly<IVector> | null, finestRing: number): void {
        const { mapping, up, tangents, height } = this;
        const { body, cube, axes, scale } = mapping;
        const { face } = demand;
        const [third, sign] = [axisOf(face), signOf(face)];
        const radius = normalRadius(body, up[2]);
        const { x, y, z } = mapping.pointOver(up, height, place);
        const origin = offset ?? place;
        const length = Math.sqrt(tangents[0] ** 2 + tangents[1] ** 2 + tangents[2] ** 2);

        write(planetIndex.cube, tangents[0], tangents[1], tangents[2], cube.cellAngle);
        write(planetIndex.up, up[0], up[1], up[2], 1 / length);
        writeAxis(planetIndex.alongX, axisAlong(face, 0), 1, demand.distance);
        writeAxis(planetIndex.alongY, axisAlong(face, 1), 1, finestRing);
        writeAxis(planetIndex.outward, third, sign, sign * (demand.planeAt(0) - this.position[third]));
        write(planetIndex.axes, axes[0], axes[1], axes[2], body.radius);
        write(planetIndex.axes + 1, axes[3], axes[4], axes[5], body.eccentricitySquared);
        write(planetIndex.axes + 2, axes[6], axes[7], axes[8], body.radius / radius);
        write(planetIndex.anchor, x - origin.x, y - origin.y, z - origin.z, height);
        write(planetIndex.radii, radius, 1 - body.eccentricitySquared + height / radius, scale[0], scale[1]);
        write(planetIndex.rest, Math.max(mapping.seaLevel, -1e30), 1 - sign * tangents[third], 2 * (face & 1), 0);
        effect.setFloatArray4(shapeUniform, values);
    }
}

function write(index: number, x: number, y: number, z: number, w: number): void {
    values[4 * index] = x;
    values[4 * index + 1] = y;
    values[4 * index + 2] = z;
    values[4 * index + 3] = w;
}

function writeAxis(index: number, axis: number, sign: number, w: number): void {
    write(index, 0, 0, 0, w);
    values[4 * index + axis] = sign;
}
