import type { GeospatialCamera } from "@babylonjs/core/Cameras/geospatialCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { mix, smoothstep } from "../shared/patterns.js";

export type View = Pick<GeospatialCamera, "center" | "yaw" | "pitch" | "radius">;

/** For each halving or doubling of the camera's distance. */
const secondsPerOctave = 0.8;

/**
 * Flies a camera to a view, until it is there or `signal` aborts. Its distance changes by equal factors, as the
 * camera's own `flyToAsync` would pass the last 100 km in a few frames.
 */
export function fly(camera: GeospatialCamera, to: View, signal: AbortSignal): void {
    const from: View = { center: camera.center.clone(), yaw: camera.yaw, pitch: camera.pitch, radius: camera.radius };
    // A long way over the ground is flown high above it.
    const summit = Math.max(from.radius, to.radius, Vector3.Distance(from.center, to.center));
    const [rise, fall] = [from, to].map(({ radius }) => Math.log2(summit / radius));
    const seconds = 2 + secondsPerOctave * (rise + fall);
    const turn = Math.atan2(Math.sin(to.yaw - from.yaw), Math.cos(to.yaw - from.yaw));
    const center = new Vector3();
    let time = 0;
    const observer = camera.onAfterCheckInputsObservable.add(() => {
        time += camera.getEngine().getDeltaTime() / 1000 / seconds;
        const share = smoothstep(0, 1, time);
        // In octaves: a rise, one at the summit, and a fall.
        const way = share * (rise + 1 + fall);
        const radius = summit / 2 ** Math.max(rise - way, way - rise - 1, 0);
        const moved = smoothstep(Math.max(rise - 1, 0), rise + 1 + Math.min(fall, 1), way);
        Vector3.SlerpToRef(from.center, to.center, moved, center);
        center.normalize().scaleInPlace(mix(from.center.length(), to.center.length(), moved));
        const pitch =
            from.pitch * (1 - smoothstep(0, rise + 1, way)) + to.pitch * smoothstep(rise, rise + 1 + fall, way);
        Object.assign(camera, time < 1 ? { center, radius, pitch, yaw: from.yaw + share * turn } : to);
        if (time >= 1) {
            observer.remove(true);
        }
    });
    signal.addEventListener("abort", () => observer.remove(true));
}
