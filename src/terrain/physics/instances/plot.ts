import { Box } from "../../../core/box.js";
import { toError } from "../../../core/checks.js";
import { finest } from "../../../core/scatter/needs.js";
import type { Placer } from "../../../core/scatter/placer.js";
import type { ILease } from "../../../core/source.js";
import type { IScatterInstance, ScatterInstances } from "../../scatter/instances.js";
import { reportingTo } from "../../surface/retention.js";
import type { Surface } from "../../surface/surface.js";
import type { SolidInstance } from "./solidInstance.js";

/** A square of the ground, whose finest data is kept in memory, and the few instances of one scatter there. */
export class Plot {
    /** Null until the data has arrived. */
    public instances: IScatterInstance[] | null = null;
    /** By their ids. */
    public readonly solids = new Map<string, SolidInstance>();
    public isStale = true;
    /** The last update in which something was near. */
    public lastWanted = 0;

    private readonly lease: ILease;

    public constructor(
        private readonly surface: Surface,
        private readonly placer: Placer,
        public readonly area: Box,
    ) {
        this.lease = placer.needs.lease(finest, reportingTo(surface));
        this.lease.hold(area, 0, 0);
    }

    /** Lists the instances anew, if the data is at hand. Havok wakes what lay against a body that moves or goes. */
    public relist(all: ScatterInstances): void {
        const { placer, area, solids } = this;
        if (!placer.needs.has(finest, area)) {
            return;
        }
        const instances: IScatterInstance[] = (this.instances = []);
        this.isStale = false;
        try {
            placer.visit(area, (found) => instances.push(all.toInstance(found)));
        } catch (thrown) {
            this.surface.reportThrown(toError(thrown));
        }
        solids.forEach((solid, id) => {
            const instance = instances.find((each) => each.id === id);
            if (instance) {
                solid.moveTo(instance);
            } else {
                this.drop(id);
            }
        });
    }

    /** Hears that samples have changed. A cell's slope reaches two further. */
    public touch({ min, max }: Box): void {
        this.isStale ||= !new Box().set(min[0] - 2, min[1] - 2, max[0] + 2, max[1] + 2).intersectInPlace(this.area)
            .isEmpty;
    }

    public drop(id: string): void {
        this.solids.get(id)!.dispose();
        this.solids.delete(id);
    }

    public dispose(): void {
        this.solids.forEach((_, id) => this.drop(id));
        this.lease.release();
    }
}
