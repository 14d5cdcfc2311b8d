import { Box } from "../../core/box.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import { createMapPoint, type IVector } from "../../core/mapping.js";
import type { ILease, ILeaseListener, Source } from "../../core/source.js";
import type { Surface } from "./surface.js";

const center = createMapPoint();

/** A claim on the samples around a point of the world, on each face that they lie on. */
export class NearLease {
    private readonly boxes: Box[];
    private readonly leases: ILease[];

    /** @param level that of `source` whose samples are the surface's finest */
    public constructor(
        private readonly surface: Surface,
        public readonly source: Pick<Source, "lease" | "has">,
        private readonly level: number,
        listener: ILeaseListener,
    ) {
        this.boxes = Array.from({ length: surface.faceCount }, () => new Box());
        this.leases = this.boxes.map(() => source.lease(level, listener));
    }

    public get isAtHand(): boolean {
        let isAtHand = true;
        for (let face = 0; face < this.boxes.length; face++) {
            isAtHand &&= this.boxes[face].isEmpty || this.source.has(this.level, this.boxes[face]);
        }
        return isAtHand;
    }

    /** Moves the claim. With no position it claims nothing. */
    public hold(position: Readonly<IVector> | null, radius: number): void {
        for (let face = 0; face < this.boxes.length; face++) {
            const box = this.boxes[face].clear();
            if (position) {
                this.surface.boxNear(position, radius, face, box, center);
            }
            this.leases[face].hold(box, center[0], center[1]);
        }
    }

    /** Resolves when all that is claimed now has arrived. */
    public async whenAtHandAsync(signal: AbortSignal): Promise<void> {
        signal.throwIfAborted();
        const wanted = this.boxes.filter((box) => !box.isEmpty).map((box) => new Box().copyFrom(box));
        await Promise.all(wanted.map((box) => withBoxLoadedAsync(this.source, this.level, box, signal, () => {})));
    }

    public release(): void {
        this.leases.forEach((lease) => lease.release());
    }
}
