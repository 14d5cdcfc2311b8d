// The models that the landscapes scatter.
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateIcoSphereVertexData } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ITerrainScatterOptions } from "babylon-clipmaps";
import { mix, seeded } from "../shared/patterns.js";
import type { IQuality } from "./quality.js";
import { treeKinds, type TreeName } from "./trees/kinds.js";
import { around } from "./trees/limbs.js";
import { Shape } from "./trees/shape.js";
import { createMesh, createTree, createTuft } from "./trees/treeMeshes.js";

/** Makes a plant's meshes, and gives the options that go with them. */
export type Model = (
    scene: Scene,
    quality: IQuality,
) => Pick<ITerrainScatterOptions, "impostor" | "wind"> & { mesh: Mesh; lods?: { mesh: Mesh; distance: number }[] };

/** A tree in two levels of detail and an impostor, which take over at distances that follow its height. */
export const tree =
    (name: TreeName): Model =>
    (scene, { treeTriangles, impostorSize, plantRange }) => {
        const [mesh, coarse] = createTree(scene, name, { triangles: [treeTriangles, treeTriangles / 5] });
        const near = Math.max(5 * treeKinds[name].trunk.height, 40) * plantRange;
        const impostor = { distance: 3 * near, size: impostorSize };
        return { mesh, lods: [{ mesh: coarse, distance: near }], impostor, wind: { strength: 0.025 } };
    };

/** @param color three sRGB bytes */
export const tuft =
    (color: number[]): Model =>
    (scene) => ({ mesh: createTuft(scene, color), impostor: false, wind: { strength: 0.3 } });

/** A stone a metre wide: a ball with slices cut off. */
export const boulder =
    (color: number[]): Model =>
    (scene) => {
        const albedoColor = Color3.FromInts(color[0], color[1], color[2]).toLinearSpace();
        const material = Object.assign(new PBRMaterial("stone", scene), {
            albedoColor,
            metallic: 0,
            roughness: 1,
            metallicF0Factor: 0,
        });
        return { mesh: createMesh("stone", shapeBoulder(), material), impostor: false };
    };

function shapeBoulder(): Shape {
    const [shape, random] = [new Shape(), seeded(4)];
    const cuts = Array.from({ length: 26 }, () =>
        around(Vector3.Up(), 7 * random())
            .addInPlaceFromFloats(0, 3 * random() - 1, 0)
            .normalize()
            .scale(mix(0.5, 0.85, random())),
    );
    const { positions, indices } = CreateIcoSphereVertexData({ radius: 1, subdivisions: 2 });
    const points = Array.from(indices!, (index) => {
        const point = Vector3.FromArray(positions!, 3 * index);
        const beyond = Math.max(1, ...cuts.map((cut) => cut.dot(point) / cut.lengthSquared()));
        return point.multiplyByFloats(0.8 / beyond, 0.5 / beyond, 0.6 / beyond);
    });
    for (let at = 0; at < points.length; at += 3) {
        const corners = points.slice(at, at + 3);
        const normal = corners[0].subtract(corners[1]).cross(corners[2].subtract(corners[1])).normalize();
        const light = mix(0.88, 1.12, random());
        corners.forEach((point) => shape.vertex(point, normal.add(point), 0, 0, light * (0.7 + 0.9 * point.y)));
        shape.indices.push(at, at + 1, at + 2);
    }
    return shape;
}
