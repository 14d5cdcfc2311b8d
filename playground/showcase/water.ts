import { Constants } from "@babylonjs/core/Engines/constants.js";
import { FresnelParameters } from "@babylonjs/core/Materials/fresnelParameters.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { MirrorTexture } from "@babylonjs/core/Materials/Textures/mirrorTexture.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { fractal, normalMap } from "../shared/patterns.js";

const width = 2 ** 18;
const rippleTile = 32;

/** A lake without end at a height, which mirrors some meshes. The ground under it gives it the colour of its depth. */
export function createWater(height: number, mirrored: AbstractMesh[]): Mesh {
    const scene = mirrored[0].getScene();
    const material = new StandardMaterial("water", scene);
    Object.assign(material, { diffuseColor: Color3.Black(), specularColor: Color3.Gray(), specularPower: 900 });

    const { data } = normalMap(fractal(256, 1, [8, 16], 0.6), 256, 0.002);
    const ripples = (material.bumpTexture = RawTexture.CreateRGBATexture(data, 256, 256, scene));
    const tiles = width / rippleTile;
    Object.assign(ripples, { uScale: tiles, vScale: tiles, uOffset: -tiles / 2 });
    ripples.wrapU = ripples.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;

    const mirror = (material.reflectionTexture = new MirrorTexture("mirror", { ratio: 0.5 }, scene));
    Object.assign(mirror, { mirrorPlane: new Plane(0, -1, 0, height), renderList: mirrored, level: 0.9 });
    // Seen from above the water is clear, and from low down it is a mirror.
    material.opacityFresnelParameters = new FresnelParameters({
        power: 0.4,
        leftColor: Color3.White(),
        rightColor: new Color3(0.08, 0.08, 0.08),
    });
    material.alpha = 0;

    const water = Object.assign(CreateGround("water", { width, height: width, subdivisions: 64 }, scene), { material });
    const observer = scene.onBeforeRenderObservable.add(() => {
        const { x, z } = scene.activeCamera!.position;
        water.position.set(x - (x % rippleTile), height, z - (z % rippleTile));
        ripples.vOffset = ((performance.now() / 60_000) % 1) - tiles / 2;
    });
    water.onDisposeObservable.add(() => {
        observer.remove();
        material.dispose(true, true);
    });
    return water;
}
