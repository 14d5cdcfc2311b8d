import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { passIndex, passNames, passStateLength } from "../../shaders/passes.js";

// What a graph needs to do the jobs that Babylon's own materials do in a pass, and a node material does not.
// Shaders see positions less the floating origin, so planes and matrices are moved to match.

const planeNames = ["clipPlane", "clipPlane2", "clipPlane3", "clipPlane4", "clipPlane5", "clipPlane6"] as const;
const state = new Float32Array(4 * passStateLength);
const motion = new Float32Array(32);

export function isClipping(material: Material): boolean {
    const scene = material.getScene();
    for (let index = 0; index < planeNames.length; index++) {
        if (material[planeNames[index]] ?? scene[planeNames[index]]) {
            return true;
        }
    }
    return false;
}

export function bindView(effect: Effect, material: Material): void {
    const scene = material.getScene();
    const origin = scene.floatingOriginOffset;
    state.fill(0);
    for (let index = 0; index < planeNames.length; index++) {
        const plane = material[planeNames[index]] ?? scene[planeNames[index]];
        const at = 4 * (passIndex.clipPlanes + index);
        if (plane) {
            plane.normal.toArray(state, at);
            state[at + 3] = plane.dotCoordinate(origin);
        }
    }
    writeRows(scene.getViewMatrix(), origin, state, 4 * passIndex.view);
    const camera = scene.activeCamera;
    if (camera) {
        const z = 4 * (passIndex.view + 2);
        for (let column = 0; column < 4; column++) {
            state[z + 4 + column] = (state[z + column] - (column < 3 ? 0 : camera.minZ)) / (camera.maxZ - camera.minZ);
        }
    }
    effect.setFloatArray4(passNames.state, state);
}

/** The view-projection matrix of each pass that writes velocities, in this frame and in the one before. */
export class ViewHistory {
    private readonly passes: { frame: number; now: Matrix; before: Matrix }[] = [];

    public bind(effect: Effect, scene: Scene): void {
        const matrix = scene.getTransformMatrix();
        const frame = scene.getFrameId();
        const id = scene.getEngine().currentRenderPassId;
        const pass = (this.passes[id] ??= { frame, now: matrix.clone(), before: matrix.clone() });
        if (pass.frame !== frame) {
            pass.before.copyFrom(pass.frame === frame - 1 ? pass.now : matrix);
            pass.now.copyFrom(matrix);
            pass.frame = frame;
        }
        writeRows(pass.now, scene.floatingOriginOffset, motion, 0);
        writeRows(pass.before, scene.floatingOriginOffset, motion, 16);
        effect.setFloatArray4(passNames.motion, motion);
    }
}

function writeRows({ m }: Matrix, { x, y, z }: Vector3, values: Float32Array, start: number): void {
    for (let row = 0, at = start; row < 4; row++, at += 4) {
        values[at] = m[row];
        values[at + 1] = m[4 + row];
        values[at + 2] = m[8 + row];
        values[at + 3] = m[12 + row] + m[row] * x + m[4 + row] * y + m[8 + row] * z;
    }
}
