import fs from "node:fs";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import "@babylonjs/core/Physics/v2/physicsEngineComponent.js";
import { PhysicsShapeBox, PhysicsShapeSphere } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import HavokPhysics from "@babylonjs/havok";
import { CreateHeightsFromFunction } from "../../src/index.js";
import { terrainOf } from "./ground.js";

export const havok = await HavokPhysics({
    wasmBinary: fs.readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"),
});
export const gravity = new Vector3(0, -9.81, 0);
export const flat = () => CreateHeightsFromFunction(() => 0);
export const heightOf = (body) => body.transformNode.position.y;

export const world = (heights, { physics, ...options } = {}) => worldOf(terrainOf(heights, options), physics);

/** Gives a terrain's or a planet's scene Havok, and short ways to fill and step it. */
export function worldOf(terrain, physics) {
    const scene = terrain.getScene();
    scene.enablePhysics(gravity, new HavokPlugin(true, havok, physics));
    const addBody = (node, shape, motion = PhysicsMotionType.DYNAMIC, startsAsleep = false) =>
        Object.assign(new PhysicsBody(node, motion, startsAsleep, scene), { shape });
    const nodeAt = (...position) =>
        Object.assign(new TransformNode("node", scene), { position: new Vector3(...position) });
    const boxShape = (size, center = [0, 0, 0]) =>
        new PhysicsShapeBox(new Vector3(...center), undefined, new Vector3(...size), scene);
    const ballShape = (radius = 0.5) => new PhysicsShapeSphere(Vector3.Zero(), radius, scene);
    const characters = [];
    return {
        terrain,
        scene,
        nodeAt,
        addBody,
        boxShape,
        ballShape,
        ball: (...position) => addBody(nodeAt(...position), ballShape()),
        box: (size, ...position) => addBody(nodeAt(...position), boxShape(size)),
        /** Balls that are thin instances of one body. */
        crowd(...positions) {
            const mesh = CreateSphere("crowd", { segments: 2 }, scene);
            const matrices = positions.flatMap((position) => [...Matrix.Translation(...position).m]);
            mesh.thinInstanceSetBuffer("matrix", Float32Array.from(matrices));
            return addBody(mesh, ballShape());
        },
        /** A character 2 high, which `run` lets fall, and walk along x at its `pace`, if it has one. */
        character(...position) {
            characters.push(new PhysicsCharacterController(new Vector3(...position), { capsuleHeight: 2 }, scene));
            return characters.at(-1);
        },
        run(steps, afterStep = () => {}) {
            for (let step = 0; step < steps; step++) {
                scene._advancePhysicsEngineStep(1000 / 60);
                for (const character of characters) {
                    const velocity = character.getVelocity().add(gravity.scale(1 / 60));
                    character.setVelocity(
                        character.pace === undefined ? velocity : velocity.set(character.pace, velocity.y, 0),
                    );
                    character.integrate(1 / 60, character.checkSupport(1 / 60, Vector3.Down()), gravity);
                }
                afterStep();
            }
        },
        castDown(x, z) {
            const result = scene.getPhysicsEngine().raycast(new Vector3(x, 30, z), new Vector3(x, -30, z));
            return result.hasHit ? result.hitPointWorld.y : null;
        },
    };
}
