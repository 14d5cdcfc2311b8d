import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Aim, type IAimTarget } from "../core/aim.js";
import type { Mapping } from "../core/mapping.js";
import { Sight } from "../core/sight.js";

/** A camera, or a rig of them, as clipmaps need to know it: what it sees, and the point that its detail should surround. */
export class Eye {
    public readonly sights: Sight[] = [];
    public readonly aim = new Aim();
    /** Need not be finite. */
    public readonly focus = new Vector3();
    /** What the camera draws into, if not the canvas. */
    public output: RenderTargetTexture | null = null;

    public constructor(public readonly camera: Camera) {}

    /** Called once a frame. */
    public follow(target: IAimTarget, fadeStep: number, ground?: Mapping): void {
        const { camera, sights, aim } = this;
        const { rigCameras } = camera;
        // Babylon finds that a parent has moved only as it draws.
        camera.parent?.computeWorldMatrix(true);
        sights.length = rigCameras.length || 1;
        for (let index = 0; index < sights.length; index++) {
            const each = rigCameras[index] ?? camera;
            readSight(each, each.outputRenderTarget ?? this.output, (sights[index] ??= new Sight()));
            sights[index].ground = ground ?? sights[index].ground;
        }
        aim.follow(sights[0], target, fadeStep);
        const { eye } = sights[0];
        camera.getViewMatrix();
        this.focus.copyFrom(camera.globalPosition);
        if (Number.isFinite(eye.x + eye.y + eye.z)) {
            // A rig's focus is between its eyes.
            this.focus.addInPlaceFromFloats(aim.focus.x - eye.x, aim.focus.y - eye.y, aim.focus.z - eye.z);
        }
    }
}

function readSight(camera: Camera, output: RenderTargetTexture | null, sight: Sight): void {
    const engine = camera.getEngine();
    const ahead = camera.getScene().useRightHandedSystem ? -1 : 1;
    // Also brings `globalPosition` up to date, which keeps all 64 bits where a matrix may not.
    const view = camera.getViewMatrix().m;
    sight.place(camera.globalPosition, camera.getWorldMatrix().m, view, ahead);

    // Until its target is bound, a camera takes the shape of its picture from the canvas.
    const projection = camera.getProjectionMatrix().m;
    const isOrthographic = projection[11] === 0;
    const aspect = output && !isOrthographic ? output.getRenderWidth() / output.getRenderHeight() : 0;
    const stretch = aspect / engine.getScreenAspectRatio() || 1;
    const isWidthFixed = camera.fovMode === Camera.FOVMODE_HORIZONTAL_FIXED;
    sight.setLens(
        projection,
        ahead,
        isWidthFixed ? 1 : Math.max(stretch, 1),
        isWidthFixed ? Math.max(1 / stretch, 1) : 1,
    );
    sight.rows = (output?.getRenderHeight() ?? engine.getRenderHeight(true)) * camera.viewport.height;
    sight.near = isOrthographic ? camera.minZ : 0;
    // A frozen projection may reach farther than `maxZ`.
    const farPlane = (ahead * (projection[15] - projection[14])) / (projection[10] - projection[11]);
    sight.far = Math.max(camera.maxZ || Infinity, farPlane || 0);
}
