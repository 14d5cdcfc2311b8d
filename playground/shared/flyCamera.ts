import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ClipmapTerrain } from "babylon-clipmaps";

const eyeHeight = 2;
const keyDirections: Record<string, Vector3> = {
    KeyW: Vector3.Forward(),
    KeyS: Vector3.Backward(),
    KeyA: Vector3.Left(),
    KeyD: Vector3.Right(),
    KeyE: Vector3.Up(),
    KeyQ: Vector3.Down(),
    ArrowUp: Vector3.Forward(),
    ArrowDown: Vector3.Backward(),
    ArrowLeft: Vector3.Left(),
    ArrowRight: Vector3.Right(),
};

/**
 * A camera that is turned by dragging, and flown by keys, the wheel, or two fingers held down. It flies faster the
 * higher it is, and stays above the ground.
 */
export function createFlyCamera(scene: Scene, getTerrain: () => ClipmapTerrain | null): FreeCamera {
    const camera = new FreeCamera("camera", Vector3.Zero(), scene);
    camera.maxZ = 300_000;
    const held = new Set<string>();
    const pointers = new Map<number, { x: number; y: number }>();
    let glide = 0;

    const canvas = scene.getEngine().getRenderingCanvas()!;
    // Nothing here is picked, so the canvas's own events will do.
    scene.detachControl();
    canvas.onkeydown = ({ code }) => held.add(code);
    canvas.onkeyup = ({ code }) => held.delete(code);
    canvas.onblur = () => held.clear();
    canvas.onwheel = (event) => {
        event.preventDefault();
        glide -= Math.sign(event.deltaY) * 0.15;
    };
    canvas.onpointerdown = ({ pointerId, x, y }) => {
        canvas.setPointerCapture(pointerId);
        pointers.set(pointerId, { x, y });
    };
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
    canvas.onpointermove = ({ pointerId, x, y }) => {
        const last = pointers.get(pointerId);
        if (last) {
            const turn = 0.003 / pointers.size;
            camera.rotation.y += (x - last.x) * turn;
            camera.rotation.x = Math.max(-1.55, Math.min(1.55, camera.rotation.x + (y - last.y) * turn));
            pointers.set(pointerId, { x, y });
        }
    };

    const heading = new Vector3();
    scene.onBeforeRenderObservable.add(() => {
        const { position } = camera;
        const groundAt = (): number | null => getTerrain()?.getHeightAtCoordinates(position.x, position.z) ?? null;
        const altitude = Math.abs(position.y - (groundAt() ?? 0));
        const seconds = Math.min(scene.getEngine().getDeltaTime() / 1000, 0.2);
        const boost = held.has("ShiftLeft") || held.has("ShiftRight") ? 5 : 1;

        heading.set(0, 0, pointers.size > 1 ? 1 : 0);
        held.forEach((code) => code in keyDirections && heading.addInPlace(keyDirections[code]));
        heading.scaleInPlace(seconds * boost);
        const glided = glide * Math.min(1, 6 * seconds);
        glide -= glided;
        heading.z += glided;
        position.addInPlace(camera.getDirection(heading).scaleInPlace(15 + altitude));
        position.y = Math.max(position.y, (groundAt() ?? -Infinity) + eyeHeight);
        // The depth buffer cannot span from a footstep to the horizon unless the near plane backs off with height.
        camera.minZ = Math.min(Math.max(altitude / 50, 0.5), 1000);
    });
    return camera;
}
