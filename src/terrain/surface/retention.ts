import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import { Box } from "../../core/box.js";
import { abortError, check } from "../../core/checks.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import { createMapPoint } from "../../core/mapping.js";
import type { ILease, ILeaseListener } from "../../core/source.js";
import { focusPosition } from "../../runtime/focus.js";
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

function reportingTo({ report }: Surface): ILeaseListener {
    // A source may be disposed just before its terrain.
    return { onError: (error) => error.name !== "AbortError" && report(error) };
}

export function retain(surface: Surface, target: Vector3 | Node, radius: number): ITerrainRetention {
    const { scene, source } = surface;
    const isPoint = Number.isFinite((target as Vector3)?.x + (target as Vector3)?.z);
    check(isPoint || !!(target as Node)?.getScene, "The target", "a finite Vector3 or a node", target);
    checkRadius(surface, radius);
    const box = new Box();
    const point = createMapPoint();
    const released = new AbortController();
    const release = surface.own(() => {
        released.abort(abortError("The retention"));
        lease.release();
        coverLease?.release();
        clearInterval(timer);
        observers.forEach((observer) => observer?.remove(true));
    });
    const lease = leaseFinest(surface);
    let cover: Surface["cover"] = null;
    let coverLease: ILease | undefined;
    const follow = (): Box => {
        if (!released.signal.aborted) {
            surface.mapping.toMap(focusPosition(target, scene), point);
            lease.hold(surface.boxToRef(point, radius, box), point[0], point[1]);
            if (cover !== surface.cover) {
                coverLease?.release();
                cover = surface.cover;
                coverLease = cover?.lease(cover.finestLevel, reportingTo(surface));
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
            return !released.signal.aborted && source.has(0, follow()) && (!cover || cover.has(cover.finestLevel, box));
        },
        async whenReadyAsync() {
            const wanted = new Box().copyFrom(follow());
            await withBoxLoadedAsync(source, 0, wanted, released.signal, () => {});
            await (cover && withBoxLoadedAsync(cover, cover.finestLevel, wanted, released.signal, () => {}));
        },
        release,
    };
}
