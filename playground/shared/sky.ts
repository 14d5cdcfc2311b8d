import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { fractal, mix, sample, smoothstep } from "./patterns.js";

/** The sky at and below the horizon, in sRGB. Fog of this colour hides where the ground ends. */
export const haze = [0.71, 0.79, 0.88];
const zenith = [0.2, 0.4, 0.76];
const sunlight = [1, 0.97, 0.9];
const cloudShade = [0.66, 0.71, 0.8];

const side = 384;
const cloudSize = 512;

/** Each face's direction at (u, v), from −1 to 1. */
const faces: ((u: number, v: number, result: Vector3) => Vector3)[] = [
    (u, v, result) => result.set(1, -v, -u),
    (u, v, result) => result.set(-1, -v, u),
    (u, v, result) => result.set(u, 1, v),
    (u, v, result) => result.set(u, -1, -v),
    (u, v, result) => result.set(u, -v, 1),
    (u, v, result) => result.set(-u, -v, -1),
];

/** A blue sky with a sun and a deck of clouds. */
export function createSkyTexture(scene: Scene, toSun: Vector3): RawCubeTexture {
    const clouds = fractal(cloudSize, 3, [8, 8], 0.56);
    const direction = new Vector3();
    const data = faces.map((toDirection) => {
        const bytes = new Uint8ClampedArray(4 * side * side).fill(255);
        for (let at = 0; at < side * side; at++) {
            const [u, v] = [(2 * (at % side) + 1) / side - 1, (2 * Math.floor(at / side) + 1) / side - 1];
            const { x, y, z } = toDirection(u, v, direction).normalize();
            const altitude = Math.max(y, 0);
            const reach = 60 / (altitude + 0.18);
            const thickness = (step: number): number =>
                sample(clouds, cloudSize, x * reach + step * toSun.x, z * reach + step * toSun.z);
            const cover = y > 0 ? 0.92 * smoothstep(0.12, 0.6, thickness(0)) * smoothstep(0.02, 0.2, y) : 0;
            const shade = cover && smoothstep(0.25, 1, thickness(6));
            const offSun = 1 - direction.dot(toSun);
            const glow = smoothstep(0, 0.1, y) * (0.3 * Math.exp(-9 * offSun) + 0.5 * Math.exp(-150 * offSun));
            const glare = Math.min(1, glow + 3 * Math.exp(-4000 * offSun));
            const depth = 1 - Math.exp(-3.2 * altitude);
            for (let channel = 0; channel < 3; channel++) {
                const clear = mix(haze[channel], zenith[channel], depth);
                const cloud = mix(sunlight[channel], cloudShade[channel], shade);
                bytes[4 * at + channel] = 255 * mix(mix(clear, cloud, cover), sunlight[channel], glare);
            }
        }
        return new Uint8Array(bytes.buffer);
    });
    return new RawCubeTexture(scene, data, side, Constants.TEXTUREFORMAT_RGBA, Constants.TEXTURETYPE_UNSIGNED_BYTE);
}
