import type { IVector } from "../core/mapping.js";
import { priorities } from "../core/source.js";
import { NearLease } from "./surface/nearLease.js";
import type { Surface } from "./surface/surface.js";

/** In cells. */
const radius = 24;

/** Keeps queries exact under a camera whose long lens has taken the focus elsewhere. */
export class EyeLease {
    private readonly lease: NearLease;
    private hasFailed = false;

    public constructor(private readonly surface: Surface) {
        const onError = (_: Error, isFinal: boolean): void => void (this.hasFailed ||= isFinal);
        this.lease = new NearLease(surface, surface.source, 0, { priority: priorities.shading, onError });
        surface.own(() => this.lease.release());
    }

    /** Holds the ground under a point, or none, and says whether there is nothing to wait for. */
    public follow(eye: IVector | null): boolean {
        this.lease.hold(eye, eye ? radius * this.surface.mapping.cellSize : 0);
        const { isAtHand } = this.lease;
        this.hasFailed &&= !isAtHand;
        return isAtHand || this.hasFailed;
    }
}
