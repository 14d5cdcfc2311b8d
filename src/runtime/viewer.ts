import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { focusPosition, mainCamera, type Focus } from "./focus.js";

/** What the frame's cameras mean for one view, in world terms. Its clipmaps and scatters take their demands from it. */
export class Viewer {
    /** The focus, which need not be finite. */
    public readonly position = new Vector3();
    /** A view that is switched off loads only while someone waits for it. */
    public isEnabled = true;

    /** The one camera that the detail is for, where there is such a thing. */
    private camera: Camera | null = null;

    public constructor(private readonly scene: Scene) {}

    /** Called once a frame. */
    public follow(focus: Focus): void {
        const { scene } = this;
        const camera = mainCamera(scene);
        const isAlone = !focus && (scene.activeCameras?.length ?? 0) < 2 && !camera?.rigCameras.length;
        this.position.copyFrom(focusPosition(focus, scene));
        this.camera = isAlone ? camera : null;
    }

    /** The side of a pixel at a distance, in world units. 0 where that is not known, so that all detail counts. */
    public pixelSizeAt(distance: number): number {
        const { camera } = this;
        if (!camera) {
            return 0;
        }
        const { m } = camera.getProjectionMatrix();
        const rows = camera.outputRenderTarget?.getRenderHeight() ?? this.scene.getEngine().getRenderHeight(true);
        const depth = m[11] === 0 ? 1 : Math.max(distance, 0);
        return (2 * depth) / Math.abs(m[5] * rows * camera.viewport.height) || 0;
    }
}
