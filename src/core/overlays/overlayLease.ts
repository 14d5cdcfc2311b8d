import { Box } from "../box.js";
import type { ILease, ILeaseListener } from "../source.js";
import type { LaidOverlay } from "./laidOverlay.js";

const need = new Box();

interface IPart {
    readonly overlay: LaidOverlay;
    readonly lease: ILease;
    /** From a tile's failure until all that is held has arrived. */
    hasFailed: boolean;
}

/** A claim on a box of the merged overlays, as one on each of their sources. */
export class OverlayLease implements ILease {
    private parts: IPart[] = [];
    private readonly held = new Box();
    private readonly focus = new Float64Array(2);

    /**
     * @param onMended is called when something arrives of an overlay that had failed
     * @param onRelease is called at the end
     */
    public constructor(
        public readonly level: number,
        private readonly listener: ILeaseListener,
        private readonly onMended: (overlay: LaidOverlay) => void,
        private readonly onRelease: () => void,
    ) {}

    public hasFailed(overlay: LaidOverlay): boolean {
        return this.parts.some((part) => part.overlay === overlay && part.hasFailed);
    }

    /** Holds the same box of other overlays from now on. */
    public cover(overlays: readonly LaidOverlay[]): void {
        const old = this.parts;
        this.parts = overlays.map((overlay) => old.find((part) => part.overlay === overlay) ?? this.claim(overlay));
        this.hold(this.held, this.focus[0], this.focus[1]);
        old.filter((part) => !this.parts.includes(part)).forEach(({ lease }) => lease.release());
    }

    public hold(box: Box, x: number, y: number): void {
        const { level, parts, focus } = this;
        this.held.copyFrom(box);
        focus[0] = x;
        focus[1] = y;
        for (let index = 0; index < parts.length; index++) {
            const { overlay, lease, hasFailed } = parts[index];
            const own = overlay.levelFor(level);
            overlay.needToRef(level, box, own, need);
            lease.hold(need, overlay.place(0, x, level, own), overlay.place(1, y, level, own));
            parts[index].hasFailed = hasFailed && !overlay.has(level, box);
        }
    }

    public release(): void {
        this.cover([]);
        this.onRelease();
    }

    private claim(overlay: LaidOverlay): IPart {
        const { listener, level } = this;
        const own = overlay.levelFor(level);
        const scale = Math.abs(overlay.place(0, 1, level, own) - overlay.place(0, 0, level, own));
        const part: IPart = {
            overlay,
            hasFailed: false,
            lease: overlay.source.lease(own, {
                priority: listener.priority,
                reach: listener.reach && listener.reach * scale,
                onArrival: () => {
                    this.onMended(overlay);
                    listener.onArrival?.();
                },
                onError: (error) => {
                    part.hasFailed = true;
                    // The others are drawn without it, so there is still something to wait for.
                    listener.onError?.(error, false);
                },
            }),
        };
        return part;
    }
}
