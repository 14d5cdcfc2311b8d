import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import {
    PhysicsShapeConvexHull,
    PhysicsShapeCylinder,
    PhysicsShapeMesh,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IPart } from "../../scatter/parts.js";
import type { IScatterCollider } from "../../scatter/touch/collider.js";

/** The shape of an instance of size 1. */
export function createModelCollider(collider: IScatterCollider, parts: readonly IPart[], scene: Scene): PhysicsShape {
    const { shape: kind, friction = 0.5, restitution = 0 } = collider;
    if (typeof kind === "object") {
        return kind;
    }
    const shape =
        kind === "cylinder"
            ? createCylinder(collider, parts, scene)
            : createFromTriangles(kind === "hull", parts, scene);
    shape.material = { friction, restitution };
    return shape;
}

function createCylinder(collider: IScatterCollider, parts: readonly IPart[], scene: Scene): PhysicsShape {
    const heights = parts.flatMap(({ vertexData }) =>
        Array.from(vertexData.positions!).filter((_, at) => at % 3 === 1),
    );
    const {
        radius = Math.max(...parts.map(({ width }) => width)),
        height = heights.reduce((a, b) => Math.max(a, b), 0),
    } = collider;
    // It reaches into the ground, so that a slope leaves no gap under it.
    return new PhysicsShapeCylinder(new Vector3(0, -radius, 0), new Vector3(0, height, 0), radius, scene);
}

function createFromTriangles(isHull: boolean, parts: readonly IPart[], scene: Scene): PhysicsShape {
    const [positions, indices]: number[][] = [[], []];
    for (const { vertexData } of parts) {
        vertexData.indices!.forEach((index: number) => indices.push(positions.length / 3 + index));
        vertexData.positions!.forEach((value: number) => positions.push(value));
    }
    const mesh = new Mesh("instance collider", scene);
    mesh.setVerticesData("position", positions);
    mesh.setIndices(indices);
    const shape = isHull ? new PhysicsShapeConvexHull(mesh, scene) : new PhysicsShapeMesh(mesh, scene);
    mesh.dispose();
    return shape;
}
