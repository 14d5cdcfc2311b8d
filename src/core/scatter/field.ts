import { Box } from "../box.js";
import { toError } from "../checks.js";
import { callAll } from "../listen.js";
import { priorities, type ILease, type ILeaseListener } from "../source.js";
import { PatchFiller, stepSize } from "./filler.js";
import { PatchLayout } from "./layout.js";
import type { Patch } from "./patch.js";
import type { Placer } from "./placer.js";
import { pageLength, Pool } from "./pool.js";
import { PatchTree } from "./tree.js";

/** Where a field's instances and faults go. */
export interface IScatterOutput {
    /** Sends one of the pool's pages to the GPU. */
    write(page: number): void;
    onError(error: Error, isFinal: boolean): void;
    /** A user's function has thrown. */
    onThrow(error: Error): void;
}

const box = new Box();

/** The patches of a scatter that are in range of a focus, and the work of filling them. Knows nothing of any GPU. */
export class ScatterField {
    public readonly pool: Pool;
    public tree!: PatchTree;

    private readonly filler = new PatchFiller();
    /** For each depth. */
    private leases: ILease[] = [];
    private stopListening = (): void => {};
    /** The wanted patches before this one have nothing to do in this frame. */
    private cursor = Infinity;
    /** How many pages of the patch in hand have been sent: -1 while its instances are being placed. */
    private sent = -1;

    /** @param face the part of the source that is scattered on */
    public constructor(
        placer: Placer,
        private readonly face: Box,
        private readonly output: IScatterOutput,
    ) {
        const layout = new PatchLayout(placer, face);
        this.pool = new Pool(layout.countPages());
        this.restart(layout);
    }

    public get layout(): PatchLayout {
        return this.tree.layout;
    }

    /** Whether `step` has something to do. Patches whose data is late are passed over. */
    public get hasWork(): boolean {
        const { wanted } = this.tree;
        while (!this.filler.patch && this.cursor < wanted.length && !this.canPlace(wanted[this.cursor])) {
            this.cursor++;
        }
        return !!this.filler.patch || this.cursor < wanted.length;
    }

    /** The share of the wanted patches that are on the GPU. */
    public get progress(): number {
        const { wanted } = this.tree;
        return wanted.length ? wanted.filter((patch) => this.isDone(patch)).length / wanted.length : 1;
    }

    /** Follows a change of the terrain's scale or layers. */
    public use(placer: Placer): void {
        if (placer !== this.layout.placer) {
            this.restart(new PatchLayout(placer, this.face));
        }
    }

    /**
     * Starts a frame. A pause loads nothing.
     * @param focus in samples of level 0. With none, no patch is in range.
     * @param clearance how far that is above all the ground in range, in world units
     */
    public moveTo(focus: Float64Array | null, clearance: number, isPaused: boolean): void {
        const { tree, filler, leases } = this;
        tree.moveTo(focus, clearance);
        for (let depth = 0; depth < leases.length; depth++) {
            leases[depth].hold(isPaused ? box.clear() : tree.areas[depth], 0, 0);
        }
        for (let index = 0; index < tree.wanted.length; index++) {
            const patch = tree.wanted[index];
            if (patch.wanted < patch.tried && patch !== filler.patch) {
                this.pool.truncate(patch, this.pool.countBefore(patch, patch.wanted));
                patch.tried = patch.wanted;
                patch.revision++;
            }
        }
        this.cursor = isPaused ? Infinity : 0;
        if (filler.patch && this.sent < 0 && (isPaused || !this.isAtHand(filler.patch))) {
            this.abandon();
        }
    }

    /** Does a short piece of work, while `hasWork`. Returns the candidates tried and the instances, about `limit`, sent. */
    public step(limit: number): number {
        const patch = this.filler.patch ?? this.begin(this.tree.wanted[this.cursor]);
        const tried = this.sent < 0 ? stepSize : 0;
        if (this.sent < 0 && !this.place(patch)) {
            return tried;
        }
        // A patch that shows is replaced at once: half old and half new, it would flicker.
        const affordable = patch.isPlaced ? Infinity : Math.max(1, Math.floor(limit / pageLength));
        const first = this.sent;
        while (this.sent < Math.min(patch.pages.length, first + affordable)) {
            this.output.write(patch.pages[this.sent++]);
        }
        if (this.sent >= patch.pages.length) {
            patch.isPlaced = true;
            patch.revision++;
            this.filler.patch = null;
        }
        return tried + (this.sent - first) * pageLength;
    }

    /** Ends a frame: advances the fades, and says whether all is settled. */
    public present(fadeStep: number): boolean {
        const { wanted } = this.tree;
        let isSettled = this.tree.present(fadeStep);
        for (let index = 0; index < wanted.length && isSettled; index++) {
            isSettled = this.isDone(wanted[index]);
        }
        return isSettled;
    }

    /** Sends all again, after the GPU has lost it. */
    public restore(): void {
        this.tree.forEach((patch) => {
            patch.pages.forEach((page) => this.output.write(page));
            patch.revision++;
        });
    }

    public dispose(): void {
        this.leases.forEach((lease) => lease.release());
        this.stopListening();
    }

    private restart(layout: PatchLayout): void {
        const { needs, changes } = layout.placer;
        const old = this.tree as PatchTree | undefined;
        const listener: ILeaseListener = {
            priority: priorities.shading,
            onError: (error, isFinal) => this.output.onError(error, isFinal),
        };
        this.dispose();
        if (this.filler.patch) {
            this.abandon();
        }
        if (old?.layout.isLike(layout)) {
            old.layout = layout;
            old.forEach((patch) => Object.assign(patch, { isStale: true, hasFailed: false }));
        } else {
            old?.forEach(this.clear);
            this.tree = new PatchTree(layout, this.clear);
        }
        this.leases = this.tree.areas.map((_, depth) => needs.lease(layout.rootLevel - depth, listener));
        this.stopListening = callAll([needs, changes ?? []].flat().map((each) => each.onChange(this.markStale)));
    }

    private readonly clear = (patch: Patch): void => {
        this.pool.truncate(patch, 0);
        patch.tried = 0;
        patch.isPlaced = patch.isStale = false;
        this.filler.patch = this.filler.patch === patch ? null : this.filler.patch;
    };

    private readonly markStale = ({ min, max }: Box): void => {
        const { exactLevel } = this.layout.placer.needs;
        this.tree.forEach((patch) => {
            // Each level's filter carries a change a little further.
            const spread = exactLevel < Infinity ? 3 << Math.max(patch.level, 0) : 2;
            box.set(min[0] - spread, min[1] - spread, max[0] + spread, max[1] + spread);
            if (!box.intersectInPlace(patch.area).isEmpty) {
                patch.isStale = true;
                patch.hasFailed = false;
            }
        });
    };

    private begin(patch: Patch): Patch {
        this.filler.begin(patch, this.layout);
        this.sent = -1;
        return patch;
    }

    private abandon(): void {
        this.filler.patch!.isStale = true;
        this.filler.patch = null;
    }

    /** Goes on placing a patch, and says whether it is ready to be sent. */
    private place(patch: Patch): boolean {
        try {
            this.sent = this.filler.step() ? this.filler.commit(this.pool) : -1;
        } catch (error) {
            patch.hasFailed = true;
            this.abandon();
            this.output.onThrow(toError(error));
        }
        return this.sent >= 0;
    }

    private isDone(patch: Patch): boolean {
        const isShort = patch.tried < patch.wanted && this.pool.hasRoom;
        return patch.isPlaced && !patch.isStale && !isShort && patch !== this.filler.patch;
    }

    private canPlace(patch: Patch): boolean {
        const isDue = !this.isDone(patch) && !patch.hasFailed;
        patch.isLate = isDue && !this.isAtHand(patch);
        return isDue && !patch.isLate;
    }

    private isAtHand({ level, area }: Patch): boolean {
        return this.layout.placer.needs.has(level, area);
    }
}
