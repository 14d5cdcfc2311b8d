import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { FxaaPostProcess } from "@babylonjs/core/PostProcesses/fxaaPostProcess.js";
import { ImageProcessingPostProcess } from "@babylonjs/core/PostProcesses/imageProcessingPostProcess.js";

/** In radians north of the equator. */
const declination = 0.2;

/** A sun that keeps the local time under a camera, so that no side of the planet is out of reach in the night. */
export function addSun(camera: Camera, hour: () => number): DirectionalLight {
    const scene = camera.getScene();
    const sun = new DirectionalLight("sun", new Vector3(-1, 0, 0), scene);
    sun.intensity = Math.PI;
    scene.onBeforeRenderObservable.add(() => {
        // In a left-handed scene this angle grows westward.
        const angle = Math.atan2(camera.position.y, camera.position.x) + ((hour() - 12) * Math.PI) / 12;
        sun.direction.set(-Math.cos(angle), -Math.sin(angle), -Math.tan(declination)).normalize();
    });
    return sun;
}

/** Has a camera's picture drawn in linear light, where haze adds up as it should, and tone-mapped afterwards. */
export function addToneMapping(camera: Camera): void {
    const type = Constants.TEXTURETYPE_HALF_FLOAT;
    const process = new ImageProcessingPostProcess("tones", 1, camera, undefined, undefined, false, type);
    const toneMappingType = ImageProcessingConfiguration.TONEMAPPING_ACES;
    Object.assign(process, { toneMappingEnabled: true, toneMappingType, exposure: 2.2 });
    // With multisampling, colours run past the edges of far trees' triangles, and sparkle in unbounded light.
    new FxaaPostProcess("edges", 1, camera);
}
