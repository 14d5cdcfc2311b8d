import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mapping } from "../../core/mapping.js";
import { assembliesOf } from "./assemblies.js";
import type { Havok } from "./havok/havok.js";
import { Sweeper, type IPlaced, type ISolid } from "./havok/sweeper.js";
import type { IArrival, Newcomers } from "./newcomers.js";
import type { Patches } from "./patches.js";
import type { Rider } from "./rider.js";
import type { ISheetOptions, Sheet } from "./sheet.js";

/** A rider, and how far it has to rise. */
interface ILoad extends IPlaced {
    readonly rider: Rider & ISolid;
    rise: number;
}

const isSolid = (rider: Rider): rider is Rider & ISolid => !!rider.shape?._pluginData;

/** Sweeps start this far clear of the ground. */
const headroom = 0.1;
/** Smaller differences are left to Havok, in whose contacts shapes overlap a little anyway. */
const slack = 1e-3;
/** Where a contact's normal has less of up than this, one body stands beside the other, and does not carry it. */
const leastTilt = 0.1;

/**
 * Raises what the ground has risen into, and what lies on that or is joined to it. The ground is a thin sheet, so whatever it
 * passed would fall for ever.
 */
export class Lifter {
    /** Whether riders were above the ground before it changed, where this update cannot tell by the last colliders. */
    private readonly wasAbove = new Map<Rider, boolean>();
    /** Bodies that the ground has passed while their program placed them, and where each was last seen under it. */
    private readonly buried = new WeakMap<Rider, Vector3>();
    private madeSweeper: Sweeper | null = null;

    public constructor(
        private readonly newcomers: Newcomers,
        private readonly patches: Patches,
        private readonly options: ISheetOptions,
        private readonly havok: Havok,
    ) {}

    /** Whether this update has to call `lift`. */
    public get hasWork(): boolean {
        return this.patches.hasChanged || this.wasAbove.size > 0;
    }

    private get sweeper(): Sweeper {
        return (this.madeSweeper ??= new Sweeper(this.havok.api));
    }

    /** Called for each rider in each update, while it still has the last one's `clearance`. */
    public watch(rider: Rider, isSupported: boolean): void {
        const arrival = this.newcomers.watch(rider, isSupported);
        const grave = this.buried.get(rider);
        const hasStirred = grave && (arrival || rider.isLoose || !grave.equals(rider.position));
        const wasAbove = hasStirred ? true : arrival && this.recall(rider, arrival);
        if (isSupported && typeof wasAbove === "boolean") {
            this.wasAbove.set(rider, wasAbove);
        }
    }

    /** What is teleported under the ground is meant to be there. */
    public forget(rider: Rider): void {
        this.buried.delete(rider);
    }

    public lift(riders: readonly Rider[]): void {
        const solids = riders.filter(isSolid);
        const loadOf = (rider: Rider & ISolid): ILoad => ({ rise: 0, ...this.sweeper.place(rider, rider.up) });
        const touched = new Map<Rider, ILoad>();
        for (const load of solids.filter((rider) => this.isTouched(rider)).map(loadOf)) {
            const { rider } = load;
            load.rise = this.riseFromGround(load);
            this.buried.delete(rider);
            if (rider.isLoose) {
                touched.set(rider, load);
            } else if (load.rise > 0) {
                this.buried.set(rider, rider.position.clone());
            }
        }
        this.wasAbove.clear();
        const rising = new Set([...touched.values()].filter(({ rise }) => rise > 0));
        const loose = rising.size > 0 ? solids.filter(({ isLoose }) => isLoose) : [];
        const loads =
            rising.size > 0 ? loose.map((rider) => touched.get(rider) ?? loadOf(rider)) : [...touched.values()];
        const assemblies = rising.size > 0 ? assembliesOf(loads, this.havok.listJoints()) : null;
        // A load that has to rise further comes round again.
        for (const load of rising) {
            rising.delete(load);
            for (const part of assemblies?.get(load)?.filter(({ rise }) => rise < load.rise) ?? []) {
                part.rise = load.rise;
                rising.add(part);
            }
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
        if (this.newcomers.has(rider)) {
            return false;
        }
        return (
            this.wasAbove.has(rider) ||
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
        const { rider } = load;
        return (this.wasAbove.get(rider) ?? (this.buried.has(rider) || this.wasOn(before, rider, patches.lastPlace)))
            ? depth
            : 0;
    }

    /** Whether a load was on or above some sheets, and not in a cave under them. Of no sheets, nothing is known. */
    private wasOn(sheets: Sheet[], solid: ISolid, place: Mapping): boolean {
        const load = this.sweeper.place(solid, place.upToRef(solid.position, new Vector3()));
        const lowest = Math.min(...sheets.map((sheet) => sheet.rangeUnder(load, solid.position)[0]));
        // A hard landing sinks a body for a few steps.
        const sinking = (load.top - load.bottom) / 2;
        return load.top > lowest && Number.isNaN(this.depthUnder(sheets, load, sinking));
    }

    /** How far a load would have to rise to lie on some sheets. NaN if that is less than `least`. */
    private depthUnder(sheets: Sheet[], load: IPlaced, least: number): number {
        let depth = NaN;
        for (const sheet of sheets) {
            const most = sheet.rangeUnder(load, load.rider.position)[1] - load.bottom;
            const end = Number.isNaN(depth) ? least : depth;
            const found = sheet.shape && most > end ? this.sweeper.sweep(load, most + headroom, end, sheet) : NaN;
            depth = Number.isNaN(found) ? depth : found;
        }
        return depth;
    }

    /** Raises `other` as far as the rise of `load` pushes it, and says whether that is further than it had to go. */
    private push(load: ILoad, other: ILoad): boolean {
        const { min, max, rise, up } = load;
        const { skin } = other.rider;
        const lead = rise - other.rise;
        const way = lead + skin;
        const isInTheWay =
            lead > slack &&
            other.min.x < max.x + Math.max(way * up.x, 0) &&
            other.max.x > min.x + Math.min(way * up.x, 0) &&
            other.min.y < max.y + Math.max(way * up.y, 0) &&
            other.max.y > min.y + Math.min(way * up.y, 0) &&
            other.min.z < max.z + Math.max(way * up.z, 0) &&
            other.max.z > min.z + Math.min(way * up.z, 0);
        const gap = isInTheWay ? this.sweeper.sweep(load, 0, way, other.rider, leastTilt) : NaN;
        const pushed = rise - Math.max(gap - skin, 0);
        const isPushed = pushed > other.rise + slack;
        other.rise = isPushed ? pushed : other.rise;
        return isPushed;
    }

    /** Whether a newcomer was above the ground before that changed. Null if its arrival does not tell. */
    private recall(rider: Rider, { footing, clearance, isUnrecorded, isAfterEdit }: IArrival): boolean | null {
        // Without the finest heights of then, coarse ones decide, and without those it is better lifted than lost.
        const seemsAbove = !(clearance < -rider.size);
        if (isUnrecorded && !Number.isNaN(clearance)) {
            return seemsAbove;
        }
        if (!footing || !isSolid(rider)) {
            return isAfterEdit ? false : null;
        }
        const then = { shape: rider.shape, position: footing.position, rotation: footing.rotation };
        return footing.withSheets(this.options, (sheets) => this.wasOn(sheets, then, footing.place)) ?? seemsAbove;
    }
}
