import type { Box } from "../../core/box.js";
import type { Mapping } from "../../core/mapping.js";
import type { Surface } from "../surface/surface.js";
import { boxesUnder, Footing } from "./footing.js";
import type { Patches } from "./patches.js";
import type { Rider } from "./rider.js";

/** What is known of the ground that a newcomer came to. With nothing known, the last colliders there have to tell. */
export interface IArrival {
    /** Where the terrain was. */
    readonly place: Mapping;
    /** How many edits had been called. It was put on the ground that those make, however late they are made. */
    readonly calls: number;
    /** Set once the ground has changed under it. */
    footing?: Footing;
    /** Its `clearance` before that. */
    clearance: number;
    /** Whether the ground has changed with no warning to keep a footing, as a source's own heights do. */
    isUnrecorded?: boolean;
    /** Whether an edit from before its time has been made, which the last colliders may lack. */
    isAfterEdit?: boolean;
}

/** The riders that have yet to stand on their ground: new ones, teleported ones, and those that wait for it. */
export class Newcomers {
    private readonly arrivals = new Map<Rider, IArrival>();
    private calls = 0;
    /** Whether an edit has been made since the last update. */
    private hasEdits = false;

    public constructor(
        private readonly surface: Surface,
        private readonly patches: Patches,
    ) {}

    public has(rider: Rider): boolean {
        return this.arrivals.has(rider);
    }

    /**
     * Notes a rider that is seen for the first time.
     * @param place where the terrain was when it was put there. Absent if it was there before, unseen, as a static body is.
     */
    public add(rider: Rider, place?: Mapping): void {
        const { calls, hasEdits, patches } = this;
        this.arrivals.set(rider, {
            place: place ?? patches.lastPlace,
            calls,
            clearance: NaN,
            isAfterEdit: !!place && hasEdits,
        });
    }

    /**
     * Nothing tells whether a teleport came before or after a move of the terrain in the same frame. What was above the
     * ground is taken to have gone first, so that it is lifted, and what was under it to have gone with its cave.
     */
    public addTeleported(rider: Rider): void {
        this.add(rider, rider.clearance < -rider.size ? this.surface.mapping.clone() : this.patches.lastPlace);
    }

    public delete(rider: Rider): void {
        this.arrivals.delete(rider);
    }

    /** Hears of an edit as it is called, and returns what to call just before it is made. */
    public expect(box: Box): () => void {
        const earlierCalls = this.calls++;
        return () => {
            this.hasEdits = true;
            const isEdited = (under: Box): boolean => !under.intersectInPlace(box).isEmpty;
            this.arrivals.forEach((arrival, rider) => {
                if (!arrival.footing && boxesUnder(rider, arrival.place).some(isEdited)) {
                    if (arrival.calls > earlierCalls) {
                        arrival.isAfterEdit = true;
                    } else {
                        arrival.footing = new Footing(this.surface, rider, arrival.place);
                    }
                }
            });
        };
    }

    /**
     * Called for each rider in each update, while it still has the last one's `clearance`.
     * Returns a newcomer's arrival in the update in which it gets its ground.
     */
    public watch(rider: Rider, isSupported: boolean): IArrival | undefined {
        const { arrivals, patches } = this;
        if (!isSupported && !arrivals.has(rider)) {
            arrivals.set(rider, { place: patches.lastPlace, calls: 0, clearance: rider.clearance });
            arrivals.get(rider)!.isUnrecorded = patches.under(rider.roughBounds).some(({ isEdited }) => isEdited);
        }
        const arrival = arrivals.get(rider);
        if (!arrival) {
            return undefined;
        }
        if (!arrival.footing && !arrival.isUnrecorded && arrival.place.equals(patches.lastPlace)) {
            arrival.clearance = rider.clearance;
        }
        arrival.isUnrecorded ||= !this.hasEdits && patches.under(rider.roughBounds).some(({ isEdited }) => isEdited);
        if (!isSupported) {
            return undefined;
        }
        if (!arrival.place.equals(patches.place)) {
            arrival.footing ??= new Footing(this.surface, rider, arrival.place);
        }
        arrivals.delete(rider);
        return arrival;
    }

    public endUpdate(): void {
        this.hasEdits = false;
    }
}
