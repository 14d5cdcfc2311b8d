import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Draws depth as an `Atmosphere` reads it: not linear, and with no far plane. */
export class HazeDepth {
    public readonly texture: RenderTargetTexture;
    private readonly projection = new Matrix();

    public constructor(private readonly scene: Scene) {
        const { TEXTURETYPE_FLOAT: type, TEXTURE_NEAREST_SAMPLINGMODE: sampling } = Constants;
        this.texture = new DepthRenderer(scene, type, null, true, sampling, false, "haze depth").getDepthMap();
        this.texture.onBeforeRenderObservable.add(() => this.dropFarPlane(scene.activeCamera!));
        this.texture.onAfterRenderObservable.add(() => scene.updateTransformMatrix());
        scene.addIsReadyCheck(this);
    }

    public isReady(): boolean {
        return this.texture.isReadyForRendering() && (this.texture.postProcesses?.[0]?.isReady() ?? true);
    }

    /** Has it drawn for a camera, or no longer. */
    public serve(camera: Camera, isWanted: boolean): void {
        const { texture } = this;
        const engine = this.scene.getEngine();
        const [width, height] = [engine.getRenderWidth(true), engine.getRenderHeight(true)];
        if (isWanted && (texture.getRenderWidth() !== width || texture.getRenderHeight() !== height)) {
            texture.resize({ width, height });
        }
        const targets = camera.customRenderTargets;
        if (targets.includes(texture) !== isWanted) {
            camera.customRenderTargets = isWanted ? [...targets, texture] : targets.filter((each) => each !== texture);
        }
    }

    /** Babylon takes the texture from the cameras, and frees its post-process. */
    public dispose(): void {
        this.scene.removeIsReadyCheck(this);
        this.texture.dispose();
    }

    private dropFarPlane(camera: Camera): void {
        const { scene, projection } = this;
        const { m } = projection.copyFrom(camera.getProjectionMatrix());
        const depthRange = scene.getEngine().isNDCHalfZRange ? 1 : 2;
        projection.setRowFromFloats(2, m[8], m[9], m[11], m[11]);
        projection.setRowFromFloats(3, m[12], m[13], -depthRange * camera.minZ, m[15]);
        scene.setTransformMatrix(camera.getViewMatrix(), projection);
    }
}
