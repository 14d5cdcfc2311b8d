import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import { Box } from "../core/box.js";
import { abortError, check } from "../core/checks.js";
import { withBoxLoadedAsync } from "../core/loadBox.js";
import type { ILease, ILeaseListener } from "../core/source.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { focusPosition } from "../runtime/focus.js";
import type { Ground } from "./ground.js";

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

export function checkRadius(ground: Ground, radius: number, cells = mostCells): void {
    const { unit } = ground.frame;
    const most = cells * Math.min(Math.abs(unit[0]), Math.abs(unit[2]));
    const isValid = typeof radius === "number" && radius >= 0 && radius <= most;
    check(isValid, "radius", `a number from 0 to ${most} (${cells} cells)`, radius);
}

/** A claim on the finest level, whose faults go to the scene's manager. */
export function leaseFinest(ground: Ground, onChange?: (box: Box) => void): ILease {
    return ground.surface.lease(0, reportingTo(ground, onChange));
}

function reportingTo({ scene }: Ground, onChange: (box: Box) => void = () => {}): ILeaseListener {
    // A source may be disposed just before its terrain.
    const onError = (error: Error): unknown => error.name !== "AbortError" && ClipmapManager.Get(scene)._report(error);
    return { onArrival() {}, onChange, onError };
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
        coverLease?.release();
        clearInterval(timer);
        observers.forEach((observer) => observer?.remove(true));
    });
    const lease = leaseFinest(ground);
    let cover: Ground["cover"] = null;
    let coverLease: ILease | undefined;
    const follow = (): Box => {
        if (!released.signal.aborted) {
            const { x, z } = focusPosition(target, scene);
            lease.hold(ground.boxToRef(x, z, radius, box), ground.query.point[0], ground.query.point[1]);
            if (cover !== ground.cover) {
                coverLease?.release();
                cover = ground.cover;
                coverLease = cover?.lease(cover.finestLevel, reportingTo(ground));
            }
            coverLease?.hold(box, 0, 0);
        }
        return box;
    };
    const timer = setInterval(follow, pollMilliseconds);
    timer.unref?.();
    const observers = [scene.onBeforeRenderObservable.add(follow), (target as Node).onDisposeObservable?.add(release)];
    follow();
    return {
        get isReady() {
            return (
                !released.signal.aborted && surface.has(0, follow()) && (!cover || cover.has(cover.finestLevel, box))
            );
        },
        async whenReadyAsync() {
            const wanted = new Box().copyFrom(follow());
            await withBoxLoadedAsync(surface, 0, wanted, released.signal, () => {});
            await (cover && withBoxLoadedAsync(cover, cover.finestLevel, wanted, released.signal, () => {}));
        },
        release,
    };
}
