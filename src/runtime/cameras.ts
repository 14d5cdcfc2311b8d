import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { mainCamera } from "./focus.js";

/** A frame graph's task that draws meshes, as far as it matters here. */
interface IRenderTask {
    readonly disabled: boolean;
    readonly camera?: Camera;
    readonly objectList?: { readonly meshes: AbstractMesh[] | null };
}

type CameraVisitor = (camera: Camera, target: RenderTargetTexture | null) => void;

/** Visits the cameras that draw a mesh in each frame, the main one first, and some maybe twice. Mirrors and probes have none. */
export function forEachCamera(mesh: AbstractMesh, visit: CameraVisitor): void {
    const scene = mesh.getScene();
    const { activeCameras, customRenderTargets, frameGraph } = scene;
    // An engine with several canvases makes each one's camera the active one in turn.
    const { views } = scene.getEngine() as { views?: { camera?: Camera | Camera[]; enabled: boolean }[] };
    for (let index = 0; index < (views?.length ?? 0); index++) {
        const { camera, enabled } = views![index];
        [enabled ? (camera ?? []) : []].flat().forEach((each) => offer(mesh, each, null, visit));
    }
    for (let index = 0; index < (activeCameras?.length || 1); index++) {
        offer(mesh, activeCameras?.[index] ?? mainCamera(scene), null, visit);
    }
    for (let index = 0; frameGraph && index < frameGraph.tasks.length; index++) {
        const { disabled, camera, objectList } = frameGraph.tasks[index] as IRenderTask;
        if (!disabled && objectList && objectList.meshes?.includes(mesh) !== false) {
            offer(mesh, camera, null, visit);
        }
    }
    for (let index = 0; index < customRenderTargets.length; index++) {
        const target = customRenderTargets[index];
        if (!target.isCube && target.renderList?.includes(mesh) !== false) {
            offer(mesh, target.activeCamera, target, visit);
        }
    }
}

function offer(
    mesh: AbstractMesh,
    camera: Camera | null | undefined,
    target: RenderTargetTexture | null,
    visit: CameraVisitor,
): void {
    // Babylon draws all of a render list, whatever its layers.
    if (camera?.getScene() === mesh.getScene() && (target?.renderList || camera.layerMask & mesh.layerMask)) {
        visit(camera.rigParent ?? camera, target ?? camera.outputRenderTarget);
    }
}

/** The camera that the present pass draws for. A shadow map that belongs to a camera is drawn before that one is active. */
export function drawingCamera(scene: Scene): Camera | null {
    const pass = scene.getEngine().currentRenderPassId;
    let found = scene.activeCamera;
    for (const light of scene.lights) {
        light.getShadowGenerators()?.forEach((generator, camera) => {
            found = camera && generator.getShadowMap()?.renderPassIds.includes(pass) ? camera : found;
        });
    }
    return found?.rigParent ?? found;
}

/** The pixels across one unit of the world, at a clip-space w of 1, in the present pass. NaN before the first. */
export function pixelsPerUnit(scene: Scene): number {
    const engine = scene.getEngine();
    const rows = engine.getRenderHeight() * (engine.currentViewport?.height || 1);
    return 0.5 * rows * Math.abs(scene.getProjectionMatrix()?.m[5]);
}
