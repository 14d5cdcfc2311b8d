import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Of the sky's light, what the ground throws back up. */
const bounce = 0.4;

export function createSkylight(name: string, scene: Scene): HemisphericLight {
    const light = new HemisphericLight(name, Vector3.Up(), scene);
    return Object.assign(light, { intensity: 0.7, specular: Color3.Black(), doNotSerialize: true });
}

/** Gives the light a share of the sky's colour, which an `Atmosphere` keeps in the scene's `ambientColor`. */
export function colorSkylight(light: HemisphericLight, share: number): void {
    const scene = light.getScene();
    scene.ambientColor.scaleToRef(share, light.diffuse).scaleToRef(bounce, light.groundColor);
    for (const mesh of scene.meshes) {
        // The addon lights these itself.
        const isLit = !!mesh.material?.pluginManager?.getPlugin("AtmospherePBRMaterialPlugin");
        if (isLit && mesh.lightSources.includes(light)) {
            light.excludedMeshes.push(mesh);
        } else if (!isLit && light.excludedMeshes.includes(mesh)) {
            light.excludedMeshes.splice(light.excludedMeshes.indexOf(mesh), 1);
        }
    }
}
