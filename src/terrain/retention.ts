import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import { Box } from "../core/box.js";
import { abortError, check } from "../core/checks.js";
import { withBoxLoadedAsync } from "../core/loadBox.js";
import type { ILease } from "../core/source.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { focusPosition } from "../runtime/focus.js";
import type { Ground } from "./ground.js";

/** Keeps the finest heights around a point or a node in memory. */
export interface ITerrainRetention {
    /** Whether all those heights have arrived. */
    readonly isReady: boolean;
    /** Resolves when the heights around the present position have arrived. */
    whenReadyAsync(): Promise<void>;
    /** Lets the cache evict those heights again. */
    release(): void;
}

const mostCells = 2048;
/** How often a target is followed where no frames are drawn. */
const pollMilliseconds = 50;

export function checkRadius(ground: Ground, radius: number, cells = mostCells): void {
    const { unit } = ground.frame;
    const most = cells * Math.min(Math.abs(unit[0]), Math.abs(unit[2]));
    const isValid = typeof radius === "number" && radius >= 0 && radius <= most;
    check(isValid, "radius", `a number from 0 to ${most} (${cells} cells)`, radius);
}

/** A claim on the finest level, whose faults go to the scene's manager. */
export function leaseFinest({ surface, scene }: Ground, onChange: (box: Box) => void = () => {}): ILease {
    // A source may be disposed just before its terrain.
    const onError = (error: Error): unknown => error.name !== "AbortError" && ClipmapManager.Get(scene)._report(error);
    return surface.lease(0, { onArrival() {}, onChange, onError });
}

export function retain(ground: Ground, target: Vector3 | Node, radius: number): ITerrainRetention {
    const { scene, surface } = ground;
    const isPoint = Number.isFinite((target as Vector3)?.x + (target as Vector3)?.z);
    check(isPoint || !!(target as Node)?.getScene, "The target", "a finite Vector3 or a node", target);
    checkRadius(ground, radius);
    const box = new Box();
    const released = new AbortController();
    const release = ground.own(() => {
        released.abort(abortError("The retention"));
        lease.release();
        clearInterval(timer);
        observers.forEach((observer) => observer?.remove(true));
    });
    const lease = leaseFinest(ground);
    const follow = (): Box => {
        if (!released.signal.aborted) {
            const { x, z } = focusPosition(target, scene);
            lease.hold(ground.boxToRef(x, z, radius, box), ground.query.point[0], ground.query.point[1]);
        }
        return box;
    };
    const timer = setInterval(follow, pollMilliseconds);
    timer.unref?.();
    const observers = [scene.onBeforeRenderObservable.add(follow), (target as Node).onDisposeObservable?.add(release)];
    follow();
    return {
        get isReady() {
            return !released.signal.aborted && surface.has(0, follow());
        },
        whenReadyAsync: () => withBoxLoadedAsync(surface, 0, new Box().copyFrom(follow()), released.signal, () => {}),
        release,
    };
}
