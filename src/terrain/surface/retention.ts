import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import { abortError, check } from "../../core/checks.js";
import type { ILease, ILeaseListener } from "../../core/source.js";
import { focusPosition } from "../../runtime/focus.js";
import { NearLease } from "./nearLease.js";
import type { Surface } from "./surface.js";

/** Keeps the finest heights, and the layers' splat maps, around a point or a node in memory. */
export interface ITerrainRetention {
    /** Whether all of that has arrived. */
    readonly isReady: boolean;
    /** Resolves when all around the present position has arrived. */
    whenReadyAsync(): Promise<void>;
    /** Lets the cache evict it again. */
    release(): void;
}

const mostCells = 2048;
/** How often a target is followed where no frames are drawn. */
const pollMilliseconds = 50;

export function checkRadius(surface: Surface, radius: number, cells = mostCells): void {
    const most = cells * surface.mapping.cellSize;
    const isValid = typeof radius === "number" && radius >= 0 && radius <= most;
    check(isValid, "radius", `a number from 0 to ${most} (${cells} cells)`, radius);
}

/** A claim on the finest level, whose faults go to the scene's manager. */
export function leaseFinest(surface: Surface): ILease {
    return surface.source.lease(0, reportingTo(surface));
}

export function reportingTo({ report }: Surface): ILeaseListener {
    // A source may be disposed just before its terrain.
    return { onError: (error) => error.name !== "AbortError" && report(error) };
}

export function retain(surface: Surface, target: Vector3 | Node, radius: number): ITerrainRetention {
    const { scene, source } = surface;
    const isPoint = Number.isFinite((target as Vector3)?.x + (target as Vector3)?.z);
    check(isPoint || !!(target as Node)?.getScene, "The target", "a finite Vector3 or a node", target);
    checkRadius(surface, radius);
    const released = new AbortController();
    const release = surface.own(() => {
        released.abort(abortError("The retention"));
        lease.release();
        coverLease?.release();
        clearInterval(timer);
        observers.forEach((observer) => observer?.remove(true));
    });
    const lease = new NearLease(surface, source, 0, reportingTo(surface));
    let coverLease: NearLease | null = null;
    const follow = (): void => {
        if (!released.signal.aborted) {
            const { cover } = surface;
            const position = focusPosition(target, scene);
            lease.hold(position, radius);
            if (cover !== (coverLease?.source ?? null)) {
                coverLease?.release();
                coverLease = cover && new NearLease(surface, cover, cover.finestLevel, reportingTo(surface));
            }
            coverLease?.hold(position, radius);
        }
    };
    const timer = setInterval(follow, pollMilliseconds);
    timer.unref?.();
    const observers = [scene.onBeforeRenderObservable.add(follow), (target as Node).onDisposeObservable?.add(release)];
    follow();
    return {
        get isReady() {
            follow();
            return !released.signal.aborted && lease.isAtHand && (!coverLease || coverLease.isAtHand);
        },
        async whenReadyAsync() {
            follow();
            await Promise.all([lease, coverLease].map((each) => each?.whenAtHandAsync(released.signal)));
        },
        release,
    };
}
