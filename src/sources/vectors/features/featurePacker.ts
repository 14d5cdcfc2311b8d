import { NumberList } from "./numberList.js";

/** A ring is filled and outlined. One with an edge that is only a cut is a `fill`, and its true edges are `border`s. */
export const partKinds = { point: 0, line: 1, ring: 2, fill: 3, border: 4 } as const;

/** Features' geometry as parts, in the order of the features. Rings are closed, and holes turn against the others. */
export interface IPackedFeatures {
    /** x and y of each position. */
    readonly coordinates: Float64Array;
    /** Each part's first position, and then the number of positions. */
    readonly starts: Uint32Array;
    readonly kinds: Uint8Array;
    /** The index of each part's feature. */
    readonly owners: Uint32Array;
}

/** Whether an edge is where a polygon was cut apart, and so has no outline. */
export type CutTest = (x0: number, y0: number, x1: number, y1: number) => boolean;

/** Takes the parts of features, feature by feature. A path holds x and y in turn. */
export class FeaturePacker {
    private readonly coordinates = new NumberList();
    private readonly starts = [0];
    private readonly kinds: number[] = [];
    private readonly owners: number[] = [];

    public addPoint(owner: number, x: number, y: number): void {
        this.add(owner, partKinds.point, [x, y]);
    }

    public addLine(owner: number, path: number[]): void {
        this.add(owner, partKinds.line, path);
    }

    /** Takes either winding, and closes a path that is open. */
    public addRing(owner: number, path: number[], isHole: boolean, isCut?: CutTest): void {
        const isClosed = path[0] === path.at(-2) && path[1] === path.at(-1);
        const closed = isClosed ? path : path.concat(path[0], path[1]);
        const ring =
            areaOf(closed) < 0 === isHole ? closed : closed.map((_, at) => closed[(closed.length - 1 - at) ^ 1]);
        const cuts: number[] = [];
        for (let at = 2; isCut && at < ring.length; at += 2) {
            if (isCut(ring[at - 2], ring[at - 1], ring[at], ring[at + 1])) {
                cuts.push(at);
            }
        }
        this.add(owner, cuts.length ? partKinds.fill : partKinds.ring, ring);
        for (let run = 0; cuts.length && run <= cuts.length; run++) {
            const border = ring.slice(cuts[run - 1], cuts[run]);
            if (border.length > 2) {
                this.add(owner, partKinds.border, border);
            }
        }
    }

    public finish(): IPackedFeatures {
        return {
            coordinates: this.coordinates.filled,
            starts: new Uint32Array(this.starts),
            kinds: new Uint8Array(this.kinds),
            owners: new Uint32Array(this.owners),
        };
    }

    private add(owner: number, kind: number, path: number[]): void {
        for (const value of path) {
            this.coordinates.push(value);
        }
        this.starts.push(this.coordinates.length / 2);
        this.kinds.push(kind);
        this.owners.push(owner);
    }
}

/** Twice the area, and below 0 for a ring that turns right. */
function areaOf(ring: number[]): number {
    let sum = 0;
    for (let at = 2; at < ring.length; at += 2) {
        sum += (ring[at - 2] - ring[at]) * (ring[at - 1] + ring[at + 1] - 2 * ring[1]);
    }
    return sum;
}
