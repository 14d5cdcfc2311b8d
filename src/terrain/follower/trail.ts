import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Surface } from "../surface/surface.js";

/** A longer way between two updates is a teleport: this many cells, or world units if that is more. */
const longestStride = 16;

const [point, stride, up] = [new Vector3(), new Vector3(), new Vector3()];

/** Follows a moving point, to tell one that has gone under the ground through a hole from one that has sunk into it. */
export class Trail {
    public isUnderground = false;
    public isOverHole = false;
    /** How far the point is above the ground. NaN over a hole and where there is no ground. */
    public clearance = NaN;
    /** Where the next stride starts. */
    public readonly last = new Vector3(NaN);

    public constructor(private readonly surface: Surface) {}

    /** @param step how far under a hole's rim the point may be, and still climb out */
    public goTo(position: Readonly<Vector3>, step: number): void {
        const { last } = this;
        const { mapping } = this.surface;
        const { scale } = mapping;
        position.subtractToRef(last, stride);
        const { x, y, z } = mapping.upToRef(position, up).scaleAndAddToRef(-stride.dot(up), stride);
        const cells = Math.hypot(x / scale[0], y / scale[0], z / scale[1]);
        const isTeleport = Math.min(cells, stride.length()) > longestStride;
        if (isTeleport) {
            this.isUnderground = this.isOverHole = false;
        }
        // Two looks a cell, so that a long stride does not jump a narrow hole.
        const looks = isTeleport ? 0 : Math.min(Math.ceil(2 * cells), 1024);
        for (let look = 1; look < looks; look++) {
            this.visit(Vector3.LerpToRef(last, position, look / looks, point), step);
        }
        this.visit(last.copyFrom(position), step);
    }

    private visit(position: Vector3, step: number): void {
        const { surface } = this;
        const clearance = (this.clearance = surface.clearanceOf(position));
        const hasGround = !Number.isNaN(clearance);
        if (hasGround) {
            this.isUnderground = this.isOverHole ? clearance < -step : this.isUnderground && clearance < 0;
        }
        this.isOverHole = !hasGround && surface.isHoleUnder(position);
    }
}
