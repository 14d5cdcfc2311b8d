import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { clamp } from "../../core/clamp.js";
import { focusPosition } from "../../runtime/focus.js";
import type { PlanetSurface } from "./planetSurface.js";

/** No mountain is taken to be higher, and no basin deeper: this many metres, or half the radius if that is less. */
const mostRelief = 25_000;
/** Of the camera's height over the ground. The rest is room for cliffs, and for what stands on the ground. */
const nearShare = 0.01;

/** Fits a camera's clip planes to one planet, and to the others of its scene that are enabled. */
export function fitClipPlanes(own: PlanetSurface, camera: Camera): void {
    const eye = focusPosition(camera, own.scene);
    let clearance = Infinity;
    let far = 0;
    for (const surface of own.planets) {
        if (surface === own || surface.node.isEnabled()) {
            const { mapping } = surface;
            const { radius, eccentricitySquared } = mapping.body;
            const overGround = surface.clearanceOf(eye);
            // Over a hole, or before any heights, the ground can be anywhere that mountains reach.
            const relief = Math.min(mostRelief, radius / 2);
            clearance = Math.min(clearance, Number.isNaN(overGround) ? mapping.altitudeOf(eye) - relief : overGround);
            // The longest line of sight touches the lowest ground, and ends on the highest.
            const lowest = radius * Math.sqrt(1 - eccentricitySquared) - relief;
            const { center } = mapping;
            const distance = Math.hypot(eye.x - center[0], eye.y - center[1], eye.z - center[2]);
            far = Math.max(far, tangentTo(lowest, distance) + tangentTo(lowest, radius + relief));
        }
    }
    if (far < Infinity) {
        camera.minZ = Math.max(nearShare * clearance, clamp(far / 4e6, 0.1, 0.25));
        camera.maxZ = far;
    }
}

/** The length of a tangent to a sphere, from a distance to its centre. */
const tangentTo = (radius: number, distance: number): number => Math.sqrt(Math.max(distance ** 2 - radius ** 2, 0));
