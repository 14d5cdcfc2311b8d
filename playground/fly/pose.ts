import type { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";

export type Pose = [x: number, y: number, z: number, pitch: number, heading: number];

export function getPose({ position, rotation }: FreeCamera): Pose {
    return [...position.asArray(), rotation.x, rotation.y];
}

export function setPose(camera: FreeCamera, [x, y, z, pitch, heading]: Pose): void {
    camera.position.set(x, y, z);
    camera.rotation.set(pitch, heading, 0);
}

/** To a centimetre, and to less than a pixel. */
export function formatPose(pose: Pose): string {
    return pose.map((value, at) => Number(value.toFixed(at < 3 ? 2 : 4))).join();
}

export function parsePose(text: string | null): Pose | undefined {
    const values = text?.split(",").map(parseFloat);
    return values?.length === 5 && values.every((value) => Math.abs(value) < 1e12) ? (values as Pose) : undefined;
}
