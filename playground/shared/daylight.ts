import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { SkyMaterial } from "@babylonjs/materials/sky/skyMaterial.js";

/** Adds an afternoon sun, the sky that goes with it, and haze in the colour of that sky's horizon. */
export function addDaylight(scene: Scene): void {
    const toSun = new Vector3(-0.8, 0.45, -0.25).normalize();
    const sun = new DirectionalLight("sun", toSun.negate(), scene);
    sun.diffuse = new Color3(1.1, 1.0, 0.85);
    const skylight = new HemisphericLight("skylight", Vector3.Up(), scene);
    skylight.diffuse = new Color3(0.44, 0.5, 0.62);
    skylight.groundColor = new Color3(0.3, 0.28, 0.28);

    const material = new SkyMaterial("sky", scene);
    Object.assign(material, { backFaceCulling: false, disableDepthWrite: true, fogEnabled: false });
    Object.assign(material, { useSunPosition: true, sunPosition: toSun.scale(100), turbidity: 2, rayleigh: 2 });
    // Lowers the brown band at the horizon, where the haze takes over.
    Object.assign(material, { luminance: 0.5, cameraOffset: new Vector3(0, 600, 0) });
    // Drawn first and with no depth, so its size matters only to the near and far planes.
    const sky = CreateBox("sky", { size: 10_000 }, scene);
    Object.assign(sky, { material, infiniteDistance: true, isPickable: false, applyFog: false });

    scene.fogMode = Scene.FOGMODE_EXP;
    scene.fogDensity = 2.5e-5;
    scene.fogColor = new Color3(0.64, 0.76, 0.82);
}
