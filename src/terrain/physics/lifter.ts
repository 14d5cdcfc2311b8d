import { Box } from "../../core/box.js";
import type { Ground } from "../ground.js";
import type { Havok } from "./havok/havok.js";
import { Sweeper, type IBounds, type ISolid } from "./havok/sweeper.js";
import type { Patches } from "./patches.js";
import type { Rider } from "./rider.js";
import type { Sheet } from "./sheet.js";

/** A loose rider, and how far it has to rise. */
interface ILoad extends IBounds {
    readonly rider: Rider & ISolid;
    rise: number;
}

/** Sweeps start this far clear of the ground. */
const headroom = 0.1;
/** Smaller differences are left to Havok, in whose contacts shapes overlap a little anyway. */
const slack = 1e-3;
/** Where a contact's normal has less y than this, one body stands beside the other, and does not carry it. */
const leastTilt = 0.1;

/**
 * Raises what the ground has risen into, and what lies on that in turn. The ground is a thin sheet, so whatever it
 * passed would fall for ever.
 */
export class Lifter {
    /** Riders under which the ground changed while they had none, each with a test of whether it was above it then. */
    private readonly overtaken = new WeakMap<Rider, () => boolean>();
    /** Those of them that were, and have got their ground in this update. */
    private readonly owed = new Set<Rider>();
    private madeSweeper: Sweeper | null = null;

    public constructor(
        private readonly ground: Ground,
        private readonly patches: Patches,
        private readonly havok: Havok,
    ) {}

    /** Whether this update has to call `lift`. */
    public get hasWork(): boolean {
        return this.patches.hasChanged || this.owed.size > 0;
    }

    private get sweeper(): Sweeper {
        return (this.madeSweeper ??= new Sweeper(this.havok.api));
    }

    /** Called for each rider in each update, while it still has the last one's `clearance`. */
    public watch(rider: Rider, isSupported: boolean): void {
        const { overtaken, patches } = this;
        const wasAbove = overtaken.get(rider);
        if (isSupported) {
            if (overtaken.delete(rider) && wasAbove!()) {
                this.owed.add(rider);
            }
        } else if (
            !wasAbove &&
            (patches.hasMoved || patches.under(rider.roughBounds).some((patch) => patch.isEdited))
        ) {
            overtaken.set(rider, this.recall(rider));
        }
    }

    public lift(riders: readonly Rider[]): void {
        const loose = riders.filter((rider): rider is Rider & ISolid => !!rider.shape?._pluginData && rider.isLoose);
        const loadOf = (rider: Rider & ISolid): ILoad => ({ rider, rise: 0, ...this.sweeper.boundsOf(rider) });
        const touched = new Map(loose.filter((rider) => this.isTouched(rider)).map((rider) => [rider, loadOf(rider)]));
        touched.forEach((load) => (load.rise = this.riseFromGround(load)));
        this.owed.clear();
        const rising = new Set([...touched.values()].filter(({ rise }) => rise > 0));
        const loads =
            rising.size > 0 ? loose.map((rider) => touched.get(rider) ?? loadOf(rider)) : [...touched.values()];
        // A load that has to rise further comes round again.
        for (const load of rising) {
            rising.delete(load);
            loads.forEach((other) => this.push(load, other) && rising.add(other));
        }
        loads.forEach(({ rider, rise }) => (rise > 0 || touched.has(rider)) && rider.lift!(rise));
    }

    public dispose(): void {
        this.madeSweeper?.dispose();
    }

    private isTouched(rider: Rider): boolean {
        const { patches } = this;
        const bounds = rider.roughBounds;
        return (
            this.owed.has(rider) ||
            patches.under(bounds).some(({ sheet, lastSheet }) => sheet !== lastSheet) ||
            (patches.hasMoved && patches.under(bounds, patches.lastPlace).length > 0)
        );
    }

    private riseFromGround(load: ILoad): number {
        const { patches } = this;
        const now = patches.under(load).flatMap(({ sheet }) => sheet ?? []);
        const depth = this.depthUnder(now, load, -load.rider.skin) + load.rider.skin;
        if (!(depth > slack)) {
            return 0;
        }
        const before = patches.under(load, patches.lastPlace).flatMap(({ lastSheet }) => lastSheet ?? []);
        return this.owed.has(load.rider) || this.wasOn(before, load) ? depth : 0;
    }

    /** Whether a load was on or above some sheets, and not in a cave under them. Of no sheets, nothing is known. */
    private wasOn(sheets: Sheet[], load: ILoad): boolean {
        const lowest = Math.min(...sheets.map((sheet) => sheet.rangeUnder(load)[0]));
        // A hard landing sinks a body for a few steps.
        const sinking = (load.max.y - load.min.y) / 2;
        return load.max.y > lowest && Number.isNaN(this.depthUnder(sheets, load, sinking));
    }

    /** How far a load would have to rise to lie on some sheets. NaN if that is less than `least`. */
    private depthUnder(sheets: Sheet[], load: ILoad, least: number): number {
        let depth = NaN;
        for (const sheet of sheets) {
            const most = sheet.rangeUnder(load)[1] - load.min.y;
            const end = Number.isNaN(depth) ? least : depth;
            const found = sheet.shape && most > end ? this.sweeper.sweep(load.rider, most + headroom, end, sheet) : NaN;
            depth = Number.isNaN(found) ? depth : found;
        }
        return depth;
    }

    /** Raises `other` as far as the rise of `load` pushes it, and says whether that is further than it had to go. */
    private push(load: ILoad, other: ILoad): boolean {
        const { min, max, rise } = load;
        const { skin } = other.rider;
        const lead = rise - other.rise;
        const isInTheWay =
            lead > slack &&
            other.min.x < max.x &&
            other.max.x > min.x &&
            other.min.z < max.z &&
            other.max.z > min.z &&
            other.max.y > min.y &&
            other.min.y < max.y + lead + skin;
        const gap = isInTheWay ? this.sweeper.sweep(load.rider, 0, lead + skin, other.rider, leastTilt) : NaN;
        const pushed = rise - Math.max(gap - skin, 0);
        const isPushed = pushed > other.rise + slack;
        other.rise = isPushed ? pushed : other.rise;
        return isPushed;
    }

    /** Where not even coarse heights were at hand, the ground is taken to have been the source's own. */
    private recall({ position, size, clearance }: Rider): () => boolean {
        const { frame, query, surface } = this.ground;
        const { origin, unit } = this.patches.lastPlace;
        if (!Number.isNaN(clearance)) {
            return () => clearance > -size;
        }
        const top = position.y + size;
        frame.toSamples(position.x, position.z, query.point);
        const cell = query.cellToRef(0, new Box());
        return () => {
            const corners = new Float32Array(4);
            return (
                surface.base.readCell(0, cell, corners) && corners.some((height) => origin[1] + unit[1] * height < top)
            );
        };
    }
}
