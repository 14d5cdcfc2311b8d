import { bilinear, mix, positive } from "./arithmetic.js";
import { Solid, type IDistanceShape } from "./shapes.js";
import { findThinParts, type IThinParts } from "./thinParts.js";

/** A mesh's signed distance, sampled on a grid around it. */
export interface IBakedShape extends IDistanceShape {
    /** Grid points along each axis. */
    readonly resolution: number;
    /** The position of the first grid point. */
    readonly origin: readonly number[];
    /** The distance between grid points, along each axis. */
    readonly spacing: readonly number[];
    /** The exact distance at each grid point, x fastest. Negative inside. */
    readonly distances: Float32Array;
    /** The most that a distance between grid points is overstated: half a cell's diagonal. */
    readonly maxError: number;
}

/** Where a bake's grid lies around its mesh, as plain data that can go to a worker. */
export interface IGridPlan {
    resolution: number;
    origin: number[];
    spacing: number[];
    /** The mesh's bounding box. */
    center: number[];
    halfSize: number[];
    /** No vertex is further than this from `center`. */
    radius: number;
    /** How far the grid reaches beyond the bounding box. */
    padding: number;
}

export class BakedShape extends Solid implements IBakedShape {
    public readonly resolution: number;
    public readonly origin: number[];
    public readonly spacing: number[];
    public readonly distances: Float32Array;
    public readonly maxError: number;
    public override readonly seal: number;
    /** Half the grid's size along each axis, then cells per unit along each. */
    private readonly frame: Float64Array;
    private foundParts: IThinParts | null = null;

    public constructor(private readonly plan: IGridPlan) {
        const { origin, spacing } = plan;
        super("mesh", plan.halfSize, plan.center);
        this.seal = Math.max(...spacing) / 2;
        this.resolution = plan.resolution;
        this.origin = origin;
        this.spacing = spacing;
        this.distances = new Float32Array(plan.resolution ** 3);
        this.maxError = Math.hypot(...spacing) / 2;
        this.frame = Float64Array.of(
            ...plan.halfSize.map((half) => half + plan.padding),
            ...spacing.map((step) => 1 / step),
        );
    }

    public override get thickness(): number {
        return this.thinParts.thickness;
    }

    /** Found at first use, as the distances are filled in after construction. */
    private get thinParts(): IThinParts {
        return (this.foundParts ??= findThinParts(this));
    }

    public override measure(probe: Float64Array, isSealed = false): void {
        const { frame, resolution, distances } = this;
        // How far the point lies beyond the grid, and the nearest point of the grid, in cells.
        const beyondX = positive(Math.abs(probe[0]) - frame[0]);
        const beyondY = positive(Math.abs(probe[1]) - frame[1]);
        const beyondZ = positive(Math.abs(probe[2]) - frame[2]);
        const last = resolution - 1 - 1e-9;
        const x = last - positive(last - positive((probe[0] + frame[0]) * frame[3]));
        const y = last - positive(last - positive((probe[1] + frame[1]) * frame[4]));
        const z = last - positive(last - positive((probe[2] + frame[2]) * frame[5]));

        const at = (x | 0) + resolution * ((y | 0) + resolution * (z | 0));
        const near = bilinear(distances, at, 1, resolution, x - (x | 0), y - (y | 0));
        const far = bilinear(distances, at + resolution * resolution, 1, resolution, x - (x | 0), y - (y | 0));
        const distance = mix(near, far, z - (z | 0));
        const seals = isSealed ? this.thinParts.seals : null;
        let seal = 0;
        if (seals) {
            const nearSeal = bilinear(seals, at, 1, resolution, x - (x | 0), y - (y | 0));
            const farSeal = bilinear(seals, at + resolution * resolution, 1, resolution, x - (x | 0), y - (y | 0));
            seal = mix(nearSeal, farSeal, z - (z | 0));
        }

        const squared = beyondX * beyondX + beyondY * beyondY + beyondZ * beyondZ;
        if (squared === 0) {
            probe[3] = distance - seal;
            return;
        }
        // From outside at p, with q nearest on the grid, a point s of the mesh has
        // |p − s|² = |p − q|² + |q − s|² + 2 (p − q)·(q − s). Its box and its sphere each bound the last term from below.
        const byBox = (beyondX + beyondY + beyondZ) * this.plan.padding;
        const bySphere =
            beyondX * frame[0] + beyondY * frame[1] + beyondZ * frame[2] - Math.sqrt(squared) * this.plan.radius;
        probe[3] = Math.sqrt(squared + distance * distance + 2 * (byBox + positive(bySphere - byBox))) - seal;
    }
}
