import { Constants } from "@babylonjs/core/Engines/constants.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { createSkyTexture, haze } from "./sky.js";

export interface IDaylight {
    sun: DirectionalLight;
    skylight: HemisphericLight;
    sky: Mesh;
}

/** Adds an afternoon sun, the sky that goes with it, and haze in the colour of that sky's horizon. */
export function addDaylight(scene: Scene): IDaylight {
    const toSun = new Vector3(-0.8, 0.45, -0.25).normalize();
    const sun = new DirectionalLight("sun", toSun.negate(), scene);
    sun.diffuse = new Color3(1.1, 1.0, 0.85);
    const skylight = new HemisphericLight("skylight", Vector3.Up(), scene);
    skylight.diffuse = new Color3(0.44, 0.5, 0.62);
    skylight.groundColor = new Color3(0.3, 0.28, 0.28);
    skylight.specular = Color3.Black();

    const material = new StandardMaterial("sky", scene);
    Object.assign(material, { backFaceCulling: false, disableDepthWrite: true, disableLighting: true });
    // Fog is added after tone mapping, so the sky must skip that to match it.
    material.imageProcessingConfiguration = new ImageProcessingConfiguration();
    material.reflectionTexture = createSkyTexture(scene, toSun);
    material.reflectionTexture.coordinatesMode = Constants.TEXTURE_SKYBOX_MODE;
    // Drawn first and with no depth, inside the far plane, and large enough to surround the camera's image in a lake.
    const sky = CreateBox("sky", { size: 1 }, scene);
    Object.assign(sky, { material, infiniteDistance: true, isPickable: false, applyFog: false });

    scene.fogMode = Scene.FOGMODE_EXP;
    scene.fogColor = Color3.FromArray(haze);
    // A camera that sees further, from higher up, looks through thinner air.
    scene.onBeforeCameraRenderObservable.add(({ maxZ }) => {
        if (sky.scaling.x !== maxZ) {
            sky.scaling.setAll(maxZ);
            scene.fogDensity = 7.5 / maxZ;
        }
    });
    return { sun, skylight, sky };
}
