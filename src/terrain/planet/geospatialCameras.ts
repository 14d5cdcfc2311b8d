import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { GeospatialCamera } from "@babylonjs/core/Cameras/geospatialCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { forEachCamera } from "../../runtime/cameras.js";
import { fitClipPlanes } from "./clipPlanes.js";
import type { PlanetSurface } from "./planetSurface.js";

/** The metres to keep over the ground, unless a camera's `radiusMin` is less. */
const leastClearance = 2;
/** Raising the centre also turns the camera a little, so one raise may not be enough. */
const mostRaises = 8;

const [up, center] = [new Vector3(), new Vector3()];

export const isGeospatial = (camera: Camera): camera is GeospatialCamera => "flyToPointAsync" in Object(camera);

/** Keeps the `GeospatialCamera`s that draw a planet above its ground and its sea, and fits their clip planes. */
export class GeospatialCameras {
    /** How far each has been raised, and where that left its centre. */
    private readonly loans = new WeakMap<Camera, { rise: number; center: Vector3 }>();

    public constructor(
        private readonly surface: PlanetSurface,
        mesh: Mesh,
        isWanted: () => boolean,
    ) {
        const manage = (camera: Camera): void => {
            if (isGeospatial(camera)) {
                this.keepAboveGround(camera);
                fitClipPlanes(surface, camera);
            }
        };
        // A pick that starts under the ground hits the planet's far side, and a zoom then goes there.
        const readyForPicks = (camera: Camera): void => {
            if (isGeospatial(camera)) {
                this.keepAboveGround(camera);
                // Its ray starts on the near plane, which is fitted again before the frame is drawn.
                const room = surface.clearanceOf(camera.position) / 4;
                camera.minZ = room > 0 ? Math.min(camera.minZ, room) : camera.minZ;
            }
        };
        const forAll = (visit: (camera: Camera) => void) => (): void =>
            void (isWanted() && mesh.isEnabled() && forEachCamera(mesh, visit));
        const [prepare, update] = [forAll(readyForPicks), forAll(manage)];
        const observers = [
            // Ahead of the cameras' inputs: tiles arrive between frames, and a flight moves with the animations.
            surface.scene.onBeforeAnimationsObservable.add(prepare),
            surface.scene.onAfterAnimationsObservable.add(prepare),
            surface.scene.onBeforeRenderObservable.add(update),
            // Again after the observers that may have moved a camera, but before the planet follows it.
            surface.scene.onBeforeRenderTargetsRenderObservable.add(update, undefined, true),
        ];
        surface.own(() => observers.forEach((observer) => observer.remove(true)));
    }

    /**
     * Raises the camera with its centre, as its own collisions do. Until something else moves the centre, it sinks back
     * as far as the ground lets it: a coarse level fills valleys that the finest has.
     */
    private keepAboveGround(camera: GeospatialCamera): void {
        const { surface, loans } = this;
        const loan = loans.get(camera) ?? { rise: 0, center: new Vector3() };
        loans.set(camera, loan);
        loan.rise = loan.center.equals(camera.center) ? loan.rise : 0;
        const wanted = Math.min(leastClearance, camera.limits.radiusMin);
        for (let count = 0; count < mostRaises; count++) {
            const rise = Math.max(wanted - surface.clearanceOf(camera.position), -loan.rise);
            if (!(Math.abs(rise) > 1e-4)) {
                break;
            }
            camera.center = surface.mapping
                .upToRef(camera.position, up)
                .scaleAndAddToRef(rise, center.copyFrom(camera.center));
            loan.rise += rise;
        }
        loan.center.copyFrom(camera.center);
    }
}
