import { clamp } from "../../../core/clamp.js";
import { partKinds } from "../features/featurePacker.js";
import { header } from "./drawing.js";
import { bendsOf, placeToRef, type IWarpMesh } from "./warpMesh.js";

/** What takes straight pieces, in texels. */
export interface IPen {
    add(x0: number, y0: number, x1: number, y1: number): void;
}

/** How far a straight piece may lie from the curve that it stands for, in texels. */
const flatness = 0.02;
const mostPieces = 1024;
/** In cells. A point on a pole lies on the very edge of a mesh. */
const rounding = 1e-9;

/** Cuts paths at a mesh's edges, and follows them through it in straight pieces. */
export class Tracer {
    private readonly cells: number;
    private readonly bends: number[];
    private readonly placed = new Float64Array(2);
    private fill: IPen | null = null;
    private stroke: IPen | null = null;
    /** Where the path has got to: in the mesh's cells, and in texels. */
    private u = 0;
    private v = 0;
    private x = NaN;
    private y = NaN;

    public constructor(private readonly mesh: IWarpMesh) {
        this.cells = mesh.count - 1;
        this.bends = bendsOf(mesh);
    }

    /** Gives the edges of the shape that starts at an index to `fill`, and its lines and points to `stroke`. */
    public traceShape(shapes: Float64Array, start: number, fill: IPen | null, stroke: IPen | null): void {
        for (let at = start + header.size, end = shapes[start + header.end]; at < end; at += 2 + 2 * shapes[at + 1]) {
            const kind = shapes[at];
            const isFilled = kind === partKinds.ring || kind === partKinds.fill;
            this.tracePath(
                shapes,
                at + 2,
                shapes[at + 1],
                isFilled ? fill : null,
                kind === partKinds.fill ? null : stroke,
            );
        }
    }

    public tracePath(
        path: ArrayLike<number>,
        start: number,
        count: number,
        fill: IPen | null,
        stroke: IPen | null,
    ): void {
        const { cells } = this;
        const { edges } = this.mesh;
        const scaleU = cells / (edges[2] - edges[0]);
        const scaleV = cells / (edges[3] - edges[1]);
        let fromU = (path[start] - edges[0]) * scaleU;
        let fromV = (path[start + 1] - edges[1]) * scaleV;
        this.x = NaN;
        this.fill = this.stroke = null;
        this.lineTo(fromU, fromV, false);
        this.fill = fill;
        this.stroke = stroke;
        if (count === 1 && this.holds(fromU, fromV)) {
            this.lineTo(fromU, fromV, true);
        }
        for (let at = start + 2; at < start + 2 * count; at += 2) {
            const toU = (path[at] - edges[0]) * scaleU;
            const toV = (path[at + 1] - edges[1]) * scaleV;
            if (this.holds(fromU, fromV) && this.holds(toU, toV)) {
                this.lineTo(toU, toV, true);
            } else {
                this.cut(fromU, fromV, toU, toV);
            }
            fromU = toU;
            fromV = toV;
        }
    }

    private holds(u: number, v: number): boolean {
        return u >= -rounding && u <= this.cells + rounding && v >= -rounding && v <= this.cells + rounding;
    }

    /** What lies outside is pressed on to the mesh's edge, where it winds round each texel as often as before. */
    private cut(fromU: number, fromV: number, toU: number, toV: number): void {
        const { cells } = this;
        const [alongU, alongV] = [toU - fromU, toV - fromV];
        const crossings = [-fromU / alongU, (cells - fromU) / alongU, -fromV / alongV, (cells - fromV) / alongV];
        let last = 0;
        for (const share of [...crossings.filter((each) => each > 0 && each < 1).sort((a, b) => a - b), 1]) {
            const middle = (last + share) / 2;
            const isInside = this.holds(fromU + middle * alongU, fromV + middle * alongV);
            this.lineTo(toU - (1 - share) * alongU, toV - (1 - share) * alongV, isInside);
            last = share;
        }
    }

    private lineTo(u: number, v: number, isInside: boolean): void {
        const { bends, placed, fill } = this;
        const stroke = isInside ? this.stroke : null;
        const toU = clamp(u, 0, this.cells);
        const toV = clamp(v, 0, this.cells);
        const alongU = toU - this.u;
        const alongV = toV - this.v;
        const sag =
            (bends[0] * alongU * alongU + 2 * bends[1] * Math.abs(alongU * alongV) + bends[2] * alongV * alongV) / 8;
        const pieces =
            sag > flatness && (fill || stroke) ? Math.min(Math.ceil(Math.sqrt(sag / flatness)), mostPieces) : 1;
        for (let left = pieces - 1; left >= 0; left--) {
            placeToRef(this.mesh, toU - (alongU * left) / pieces, toV - (alongV * left) / pieces, placed);
            if (Number.isFinite(placed[0] + placed[1])) {
                if (!Number.isNaN(this.x)) {
                    fill?.add(this.x, this.y, placed[0], placed[1]);
                    stroke?.add(this.x, this.y, placed[0], placed[1]);
                }
                this.x = placed[0];
                this.y = placed[1];
            }
        }
        this.u = toU;
        this.v = toV;
    }
}
