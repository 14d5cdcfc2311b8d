import { Box } from "../core/box.js";
import { createMapPoint, type IVector } from "../core/mapping.js";
import { priorities, type ILease } from "../core/source.js";
import type { Surface } from "./surface/surface.js";

/** In cells. */
const radius = 24;

const point = createMapPoint();

/** Keeps queries exact under a camera whose long lens has taken the focus elsewhere. */
export class EyeLease {
    private readonly box = new Box();
    private readonly lease: ILease;
    private hasFailed = false;

    public constructor(private readonly surface: Surface) {
        const onError = (_: Error, isFinal: boolean): void => void (this.hasFailed ||= isFinal);
        this.lease = surface.source.lease(0, { priority: priorities.shading, onError });
        surface.own(() => this.lease.release());
    }

    /** Holds the ground under a point, or none, and says whether there is nothing to wait for. */
    public follow(eye: IVector | null): boolean {
        const { box, surface } = this;
        if (eye) {
            surface.boxToRef(surface.locate(eye.x, eye.z, point), radius * surface.mapping.cellSize, box);
        } else {
            box.clear();
        }
        this.lease.hold(box, box.min[0] + radius, box.min[1] + radius);
        const isAtHand = box.isEmpty || surface.source.has(0, box);
        this.hasFailed &&= !isAtHand;
        return isAtHand || this.hasFailed;
    }
}
