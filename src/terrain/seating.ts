import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { IAimTarget } from "../core/aim.js";
import { clamp } from "../core/clamp.js";
import { forEachCamera } from "../runtime/cameras.js";
import { Eye } from "../runtime/eye.js";
import type { TerrainView } from "./terrainView.js";

/** How far, in radii of a view's finest ring, a camera's focus is from that view's when it joins, leaves, and jumps out. */
const [joinWithin, leaveBeyond, jumpBeyond] = [1 / 8, 1 / 4, 1];

/** A camera, and the views that it has a part in. */
class Seat extends Eye {
    /** The view that follows this camera. */
    public own: TerrainView | null = null;
    /** The earlier camera whose view this one shares, is about to share, or has just left. */
    public partner: Seat | null = null;
    /** From 0, where its own view is around its own focus, to 1, where that is the same as the partner's. */
    public pull = 0;
    public usesOwn = false;
    /** Whether the partner's view has no detail for it. */
    public isFar = false;
    /** Its former view, which draws it until the first view has come over. */
    public former: TerrainView | null = null;
    public isActive = false;

    public get view(): TerrainView {
        return this.former ?? (this.usesOwn ? this.own! : this.partner!.view);
    }
}

/** Where a seating gets views from. */
export interface IViewPool {
    readonly first: TerrainView;
    /** `null` at the limit. */
    open(): TerrainView | null;
    close(view: TerrainView): void;
}

/**
 * Decides which view each camera is drawn with. A camera changes views only while both are in one place and have the same
 * picture; its own view glides from there, or back.
 */
export class Seating {
    /** The one that has the first view, and then the others by age. */
    private readonly seats: Seat[] = [];

    public constructor(
        private readonly mesh: AbstractMesh,
        private readonly target: IAimTarget,
        private readonly pool: IViewPool,
    ) {}

    public viewOf(camera: Camera | null): TerrainView {
        return this.seats.find((seat) => seat.camera === camera)?.view ?? this.pool.first;
    }

    /** Places each view's viewer, and says whether there is any camera. Unless `hasCameras`, none counts. */
    public plan(hasCameras: boolean, fadeStep: number): boolean {
        const { seats, pool } = this;
        if (hasCameras) {
            forEachCamera(this.mesh, this.admit);
        }
        for (let index = seats.length - 1; index >= 0; index--) {
            if (!seats[index].isActive) {
                this.vacate(seats.splice(index, 1)[0]);
            }
        }
        if (seats.length > 0 && seats[0].own !== pool.first) {
            this.giveFirstView();
        }
        for (let index = 0; index < seats.length; index++) {
            const seat = seats[index];
            const isShown = seat.usesOwn ? seat.view.viewer.isShown : !!seat.partner;
            seat.follow(this.target, isShown ? fadeStep : 1, pool.first.heights._mapping);
            seat.isActive = false;
            if (index > 0) {
                this.choose(seat, index, fadeStep);
            }
            this.place(seat);
        }
        return seats.length > 0;
    }

    /** Hands cameras over to their own views, once those are ready. */
    public present(): void {
        if (this.seats[0]?.former && !this.pool.first.viewer.isLoading) {
            this.closeFormer(this.seats[0]);
        }
        for (let index = 1; index < this.seats.length; index++) {
            const seat = this.seats[index];
            const { own, isFar } = seat;
            seat.usesOwn ||= !!own && (isFar ? own.heights._isReady : !own.viewer.isLoading);
        }
    }

    private readonly admit = (camera: Camera, output: RenderTargetTexture | null): void => {
        const { seats } = this;
        let index = 0;
        while (index < seats.length && seats[index].camera !== camera) {
            index++;
        }
        const seat = (seats[index] ??= new Seat(camera));
        seat.output = seat.isActive ? seat.output : output;
        seat.isActive = true;
    };

    /** To a camera that has no view, if there is one, as the others would have to move. */
    private giveFirstView(): void {
        const { seats, pool } = this;
        const seat = seats.find(({ usesOwn }) => !usesOwn) ?? seats[0];
        seats.splice(seats.indexOf(seat), 1);
        const former = seat.usesOwn ? seat.own : null;
        if (former) {
            pool.first.viewer.isShown = false;
        } else {
            this.vacate(seat);
        }
        seats.unshift(Object.assign(seat, { own: pool.first, former, partner: null, pull: 0, usesOwn: true }));
    }

    private choose(seat: Seat, index: number, fadeStep: number): void {
        let nearest = this.seats[0];
        for (let other = 1; other < index; other++) {
            const each = this.seats[other];
            nearest = each.own && radiiFrom(each, seat) < radiiFrom(nearest, seat) ? each : nearest;
        }
        const radii = radiiFrom(nearest, seat);
        const isNear = radii <= (seat.own ? joinWithin : leaveBeyond);
        if (!isNear && !seat.own) {
            seat.own = this.pool.open();
            seat.pull = 1;
        }
        const step = isNear ? fadeStep : seat.usesOwn ? -fadeStep : 0;
        seat.isFar = !(radii < jumpBeyond);
        seat.pull = seat.isFar || nearest !== seat.partner ? 0 : clamp(seat.pull + step, 0, 1);
        seat.partner = nearest;
        if (isNear && (!seat.usesOwn || (seat.pull === 1 && !nearest.own!.viewer.isLoading))) {
            this.vacate(seat);
        }
    }

    private place(seat: Seat): void {
        const { own, partner, pull } = seat;
        const shared = partner?.own!.viewer;
        if (own) {
            const { viewer } = own;
            viewer.position.copyFrom(seat.focus);
            if (pull > 0) {
                Vector3.LerpToRef(seat.focus, shared!.position, pull, viewer.position);
            }
            viewer.isAimed = seat.aim.isSettled && pull === 0;
            viewer.addCamera(seat);
        }
        if (seat.former) {
            seat.former.viewer.position.copyFrom(seat.focus);
            seat.former.viewer.addCamera(seat);
        }
        if (!own || pull > 0) {
            shared!.addCamera(seat);
        }
    }

    private closeFormer(seat: Seat): void {
        if (seat.former) {
            this.pool.close(seat.former);
            seat.former = null;
        }
    }

    private vacate(seat: Seat): void {
        this.closeFormer(seat);
        if (seat.own && seat.own !== this.pool.first) {
            this.pool.close(seat.own);
        }
        seat.own = null;
        seat.usesOwn = false;
    }
}

/** How far a camera's focus is from a view's. */
function radiiFrom({ own }: Seat, { focus }: Seat): number {
    return Vector3.Distance(own!.viewer.position, focus) / own!.radius;
}
