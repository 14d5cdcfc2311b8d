import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Box } from "../core/box.js";
import type { Mapping } from "../core/mapping.js";

const [low, high] = [new Vector3(), new Vector3()];

/** The boxes that the parts of something stay inside, for culling them in each pass. */
export interface IBoundsList {
    /** @param box of map points, which is then grown by `margin` world units */
    set(index: number, box: Box, margin: number): void;
    /** Starts a pass. @param camera the one from which ground beyond the horizon is hidden, if any */
    aim(planes: readonly Plane[], camera: Camera | null): void;
    isInView(index: number): boolean;
    /** Widens a box in the world to the first `count`. */
    enclose(count: number, result: Box): void;
}

/** Those of flat ground, which lie along the world's axes. */
export class BoundsList implements IBoundsList {
    private planes: readonly Plane[] = [];
    /** Each box's centre, then its half size. */
    private readonly values: Float64Array;

    public constructor(
        capacity: number,
        private readonly mapping: Mapping,
    ) {
        this.values = new Float64Array(6 * capacity);
    }

    public set(index: number, box: Box, margin: number): void {
        this.mapping.boundsToRef(box, this.values, 6 * index);
        for (let at = 6 * index + 3; at < 6 * index + 6; at++) {
            this.values[at] += margin;
        }
    }

    public aim(planes: readonly Plane[]): void {
        this.planes = planes;
    }

    public isInView(index: number): boolean {
        const { values, planes } = this;
        const at = 6 * index;
        // The near plane is left out: the sides cull nearly as much, and a shadow pass draws what lies before it.
        for (let side = planes.length - 1; side > 0; side--) {
            const { normal, d } = planes[side];
            const { x, y, z } = normal;
            const centre = x * values[at] + y * values[at + 1] + z * values[at + 2] + d;
            const reach = Math.abs(x) * values[at + 3] + Math.abs(y) * values[at + 4] + Math.abs(z) * values[at + 5];
            if (centre + reach < 0) {
                return false;
            }
        }
        return true;
    }

    public enclose(count: number, { min, max }: Box): void {
        const { values } = this;
        for (let axis = 0; axis < 3; axis++) {
            for (let at = axis; at < 6 * count; at += 6) {
                min[axis] = Math.min(min[axis], values[at] - values[at + 3]);
                max[axis] = Math.max(max[axis], values[at] + values[at + 3]);
            }
        }
    }
}

/** Sets a mesh's bounding box, in its own space, unless it has that one already or the box is not finite. */
export function setBounds(mesh: Mesh, { min, max }: Box): void {
    const info = mesh.getBoundingInfo();
    Vector3.FromArrayToRef(min, 0, low);
    Vector3.FromArrayToRef(max, 0, high);
    if (
        Number.isFinite(Vector3.DistanceSquared(low, high)) &&
        !(low.equals(info.minimum) && high.equals(info.maximum))
    ) {
        info.reConstruct(low, high, mesh.getWorldMatrix());
    }
}
