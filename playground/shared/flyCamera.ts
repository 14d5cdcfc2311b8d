import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ClipmapTerrain } from "babylon-clipmaps";
import { FlyInput } from "./flyInput.js";

/** How far a camera near the ground sees. */
export const horizon = 300_000;

const eyeHeight = 2;
/** Over endless ground: the highest that the camera goes, and its top speed without Shift. */
const ceiling = 12_000;
const topSpeed = 2000;
/** How many of a map's widths the camera can get away from it. */
const leash = 6;

const clamp = (value: number, limit: number): number => Math.max(-limit, Math.min(limit, value));

/**
 * A camera that is turned by dragging, and flown by keys, the wheel or a pinch. It flies faster the higher it is, stays
 * above the ground and the water, and stays in sight of a bounded terrain, which has to be centred on the origin.
 */
export function createFlyCamera(
    scene: Scene,
    getTerrain: () => ClipmapTerrain | null,
    getWaterLevel: () => number | undefined = () => undefined,
): FreeCamera {
    const camera = new FreeCamera("camera", Vector3.Zero(), scene);
    camera.maxZ = horizon;
    // Nothing here is picked, so the canvas's own events will do.
    scene.detachControl();
    const input = new FlyInput(scene.getEngine().getRenderingCanvas()!, camera.rotation);
    const { position } = camera;
    /** A coarse level fills valleys, so what it lifts a still camera by is taken back after the frame. */
    let heightToRestore: number | null = null;

    function fly(terrain: ClipmapTerrain): void {
        const { surface, scaling } = terrain;
        const halfWidth = ((surface.width - 1) * surface.spacing.x * scaling.x) / 2;
        const halfDepth = ((surface.height - 1) * surface.spacing.z * scaling.z) / 2;
        const size = 2 * Math.max(halfWidth, halfDepth);
        const isEndless = size === Infinity;
        const [x, z] = [clamp(position.x, halfWidth), clamp(position.z, halfDepth)];
        const ground = terrain.getHeightAtCoordinates(x, z);
        if (ground === null) {
            return;
        }
        const water = getWaterLevel() ?? -Infinity;
        const floor = Math.max(ground, water);
        const distance = Math.hypot(position.x - x, position.y - floor, position.z - z);
        const flight = input.take(Math.min(scene.getEngine().getDeltaTime() / 1000, 0.2));
        const speed = Math.min(15 + distance, isEndless ? topSpeed : size / 2);
        position.addInPlace(camera.getDirection(flight).scaleInPlace(speed));
        heightToRestore = flight.length() === 0 && terrain.getLevelAtCoordinates(x, z) ? position.y : null;

        const range = leash * Math.max(size, eyeHeight);
        const lowest = Math.max(terrain.getHeightAtCoordinates(position.x, position.z) ?? floor, water) + eyeHeight;
        const y = Math.min(Math.max(position.y, lowest), isEndless ? ceiling : lowest + range);
        position.set(clamp(position.x, range), y, clamp(position.z, range));
        // The depth buffer cannot span from a footstep to the horizon unless the near plane backs off with height.
        camera.minZ = Math.max(distance / 50, 0.5);
        camera.maxZ = isEndless ? horizon : Math.max(horizon, 100 * distance);
    }

    scene.onBeforeRenderObservable.add(() => {
        const terrain = getTerrain();
        if (terrain?.meshes[0].isVisible) {
            fly(terrain);
        }
    });
    scene.onAfterRenderObservable.add(() => {
        position.y = heightToRestore ?? position.y;
        heightToRestore = null;
    });
    return camera;
}
