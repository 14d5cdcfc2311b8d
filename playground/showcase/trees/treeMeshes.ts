import type { Material } from "@babylonjs/core/Materials/material.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { growTree, growTuft } from "./growTree.js";
import type { TreeName } from "./kinds.js";
import type { Shape } from "./shape.js";
import { paintBark, paintGrass, paintLeaves, type Picture } from "./treeImages.js";

export interface ITreeOptions {
    /** The triangles of each level of detail. */
    triangles?: number[];
    seed?: number;
    shading?: "pbr" | "standard";
}

/** One tree at each level of detail: its wood, with its leaves as a child. The levels share two materials. */
export function createTree(scene: Scene, name: TreeName, options: ITreeOptions = {}): Mesh[] {
    const { triangles = [4000, 800, 160], seed, shading } = options;
    const bark = createMaterial(`${name} bark`, scene, paintBark(name), false, shading);
    const foliage = createMaterial(`${name} leaves`, scene, paintLeaves(name), true, shading);
    return triangles.map((count) => {
        const { wood, leaves } = growTree(name, count, seed);
        const tree = createMesh(name, wood, bark);
        createMesh(`${name} leaves`, leaves, foliage).parent = tree;
        return tree;
    });
}

/** @param color three sRGB bytes */
export function createTuft(scene: Scene, color = [98, 124, 54], shading?: ITreeOptions["shading"]): Mesh {
    return createMesh("tuft", growTuft(), createMaterial("grass", scene, paintGrass(color), true, shading));
}

export function createMesh(name: string, shape: Shape, material: Material): Mesh {
    const mesh = Object.assign(new Mesh(name, material.getScene()), { material, receiveShadows: true });
    Object.assign(new VertexData(), shape).applyToMesh(mesh);
    return mesh;
}

function createMaterial(
    name: string,
    scene: Scene,
    { data, size }: Picture,
    isCutOut: boolean,
    shading = "pbr",
): Material {
    const texture = RawTexture.CreateRGBATexture(new Uint8Array(data.buffer), size, size, scene, true);
    const wrap = isCutOut ? RawTexture.CLAMP_ADDRESSMODE : RawTexture.WRAP_ADDRESSMODE;
    Object.assign(texture, { name, hasAlpha: isCutOut, wrapU: wrap, wrapV: wrap, anisotropicFilteringLevel: 1 });
    const material =
        shading === "pbr"
            ? Object.assign(new PBRMaterial(name, scene), {
                  albedoTexture: texture,
                  metallic: 0,
                  roughness: 1,
                  metallicF0Factor: 0,
              })
            : Object.assign(new StandardMaterial(name, scene), {
                  diffuseTexture: texture,
                  specularColor: Color3.Black(),
              });
    material.backFaceCulling = !isCutOut;
    return material;
}
