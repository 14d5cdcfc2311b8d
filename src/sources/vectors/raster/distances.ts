import { Cube } from "../../../core/planet/cube.js";
import { normalRadius } from "../../../core/planet/ellipsoid.js";
import { upsOf } from "../../planet/facePatch.js";
import { texelSize, type IGridMetric, type IGridPatch } from "./drawing.js";
import type { IPen } from "./tracer.js";

/** How many of a cube's texels a length can span, for each in a face's middle: on the face, and well beyond its edge. */
export const [spreadOnFace, spreadBeyond] = [1.5, 3];

/**
 * How far each texel is from the nearest of some lines, in the level's pixels. That is measured in space, so a line has
 * one width where texels are oblong or skewed, and on both sides of a cube's edge.
 */
export class Distances implements IPen {
    /** Texels that are further away are left out. */
    public reach = 0;
    /** Of the texels in reach. */
    public count = 0;

    private readonly squares: Float32Array;
    private readonly touched: Int32Array;

    /** x, y and z of each texel's centre. */
    private centres: Float64Array | undefined;
    private readonly ends = new Float64Array(6);
    private readonly up = new Float64Array(3);
    private readonly cube: Cube | undefined;
    /** Pixels in a texel of flat ground, along x. Along y it is the inverse. */
    private readonly aspect: number;
    private readonly pixel: number;
    /** The ground's radius, in pixels. */
    private readonly radius: number;

    public constructor(
        private readonly patch: IGridPatch,
        private readonly metric: IGridMetric,
    ) {
        this.squares = new Float32Array(patch.columns * patch.rows).fill(Infinity);
        this.touched = new Int32Array(this.squares.length);
        this.cube = metric.cube && new Cube(metric.cube.cells);
        this.aspect = Math.sqrt(metric.spacing.x / metric.spacing.z);
        this.pixel = texelSize(metric, patch.level);
        this.radius = (metric.cube?.body.radius ?? Infinity) / this.pixel;
    }

    public add(x0: number, y0: number, x1: number, y1: number): void {
        const { columns, rows } = this.patch;
        const reach = this.reach * (!this.cube ? 1 : this.reach < this.radius / 25 ? spreadOnFace : spreadBeyond);
        const reachX = reach / this.aspect;
        const reachY = reach * this.aspect;
        const bottom = Math.max(Math.ceil(Math.min(y0, y1) - reachY - 0.5), 0);
        const top = Math.min(Math.floor(Math.max(y0, y1) + reachY - 0.5), rows - 1);
        if (bottom > top || Math.max(x0, x1) < -reachX || Math.min(x0, x1) > columns + reachX) {
            return;
        }
        if ((x1 - x0) ** 2 + (y1 - y0) ** 2 > this.radius / 8) {
            // The chord would sag under the ground by over a sixtieth of a pixel.
            this.add(x0, y0, (x0 + x1) / 2, (y0 + y1) / 2);
            this.add((x0 + x1) / 2, (y0 + y1) / 2, x1, y1);
            return;
        }
        this.place(x0, y0, this.ends, 0);
        this.place(x1, y1, this.ends, 3);
        for (let row = bottom | 0; row <= top; row++) {
            const from = y0 === y1 ? x0 : x0 + (x1 - x0) * toShare((row + 0.5 - reachY - y0) / (y1 - y0));
            const to = y0 === y1 ? x1 : x0 + (x1 - x0) * toShare((row + 0.5 + reachY - y0) / (y1 - y0));
            const first = Math.min(Math.max(Math.ceil(Math.min(from, to) - reachX - 0.5), 0), columns) | 0;
            const last = Math.max(Math.min(Math.floor(Math.max(from, to) + reachX - 0.5), columns - 1), -1) | 0;
            this.measure(row * columns + first, row * columns + last);
        }
    }

    /** The texel that `take` is about to measure. */
    public get nextTexel(): number {
        return this.touched[this.count - 1];
    }

    /** Gives the distance of one texel in reach, and forgets it. */
    public take(): number {
        const texel = this.touched[--this.count];
        const square = this.squares[texel];
        this.squares[texel] = Infinity;
        return Math.sqrt(square);
    }

    /** From a run of texels to the line between `ends`. */
    private measure(first: number, last: number): void {
        const { ends, squares } = this;
        const centres = (this.centres ??= this.placeCentres());
        const alongX = ends[3] - ends[0];
        const alongY = ends[4] - ends[1];
        const alongZ = ends[5] - ends[2];
        const inverse = 1 / (alongX * alongX + alongY * alongY + alongZ * alongZ + 1e-30);
        const furthest = this.reach * this.reach;
        for (let texel = first; texel <= last; texel++) {
            const x = centres[3 * texel] - ends[0];
            const y = centres[3 * texel + 1] - ends[1];
            const z = centres[3 * texel + 2] - ends[2];
            const share = toShare((x * alongX + y * alongY + z * alongZ) * inverse);
            const offX = x - share * alongX;
            const offY = y - share * alongY;
            const offZ = z - share * alongZ;
            const square = offX * offX + offY * offY + offZ * offZ;
            if (square <= furthest && square < squares[texel]) {
                if (squares[texel] === Infinity) {
                    this.touched[this.count++] = texel;
                }
                squares[texel] = square;
            }
        }
    }

    private place(x: number, y: number, result: Float64Array, at: number): void {
        const { cube, patch, up } = this;
        if (cube) {
            const scale = this.pixel / this.metric.spacing.x;
            cube.upToRef((patch.left + x) * scale, (patch.bottom + y) * scale, up, patch.face);
            this.lift(up, 0, result, at);
        } else {
            result[at] = x * this.aspect;
            result[at + 1] = y / this.aspect;
        }
    }

    private lift(ups: Float64Array, from: number, result: Float64Array, at: number): void {
        const { body } = this.metric.cube!;
        const radius = normalRadius(body, ups[from + 2]) / this.pixel;
        result[at] = radius * ups[from];
        result[at + 1] = radius * ups[from + 1];
        result[at + 2] = radius * ups[from + 2] * (1 - body.eccentricitySquared);
    }

    private placeCentres(): Float64Array {
        const { cube, patch } = this;
        const centres = cube
            ? upsOf({ ...patch, cells: cube.cells }, false)
            : new Float64Array(3 * this.squares.length);
        for (let row = 0, at = 0; row < patch.rows; row++) {
            for (let column = 0; column < patch.columns; column++, at += 3) {
                if (cube) {
                    this.lift(centres, at, centres, at);
                } else {
                    this.place(column + 0.5, row + 0.5, centres, at);
                }
            }
        }
        return centres;
    }
}

const toShare = (value: number): number => (value < 0 ? 0 : value > 1 ? 1 : value);
