import type { InterpolatingBehavior } from "@babylonjs/core/Behaviors/Cameras/interpolatingBehavior.js";
import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import type { GeospatialCamera } from "@babylonjs/core/Cameras/geospatialCamera.js";
import type { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";

/** Ends a camera's glide and its flight, which would carry it away from where it is put. */
export function halt(camera: TargetCamera | GeospatialCamera): void {
    camera.movement.resetPanVelocity();
    camera.movement.resetRotationVelocity();
    camera.movement.resetZoomVelocity();
    (camera.getBehaviorByName("Interpolating") as InterpolatingBehavior | null)?.stopAllAnimations();
    if ("cameraDirection" in camera) {
        camera.cameraDirection.setAll(0);
        camera.cameraRotation.setAll(0);
    }
    if ("stopInterpolation" in camera) {
        const orbiting = camera as ArcRotateCamera;
        orbiting.stopInterpolation();
        orbiting.inertialAlphaOffset = orbiting.inertialBetaOffset = orbiting.inertialRadiusOffset = 0;
        orbiting.inertialPanningX = orbiting.inertialPanningY = 0;
    }
}
