// What colliders cost for 500 bodies that lie apart, beside Havok's own step.
import fs from "node:fs";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import "@babylonjs/core/Physics/v2/physicsEngineComponent.js";
import { PhysicsShapeBox } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { Scene } from "@babylonjs/core/scene.js";
import HavokPhysics from "@babylonjs/havok";
import { ClipmapTerrain, CreateHeightsFromFunction, TerrainColliders } from "../dist/index.js";

const hills = (x, z) => Math.sin(x / 9) * Math.cos(z / 7);

export default async function () {
    const wasm = new URL("../node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm", import.meta.url);
    const scene = new Scene(new NullEngine());
    const havok = await HavokPhysics({ wasmBinary: fs.readFileSync(wasm) });
    scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));
    const terrain = new ClipmapTerrain("terrain", scene, { heights: CreateHeightsFromFunction(hills) });
    const shape = new PhysicsShapeBox(Vector3.Zero(), undefined, Vector3.One(), scene);
    for (let at = 0; at < 500; at++) {
        const node = new TransformNode("crate", scene);
        node.position.set(37 * (at % 25), 2, 37 * Math.floor(at / 25));
        new PhysicsBody(node, PhysicsMotionType.DYNAMIC, false, scene).shape = shape;
    }
    const colliders = new TerrainColliders(terrain);

    /** Median milliseconds of an update after a change, and of the step after that. */
    function measure(change, rounds) {
        const times = Array.from({ length: rounds }, (_, round) => {
            change(round);
            const start = performance.now();
            colliders.update();
            const updated = performance.now();
            scene.getPhysicsEngine()._step(1 / 60);
            return [updated - start, performance.now() - updated];
        });
        return [0, 1].map((at) => times.map((pair) => pair[at]).toSorted((a, b) => a - b)[rounds >> 1]);
    }

    const [still] = measure(() => {}, 201);
    const [moved, step] = measure(() => terrain.position.addInPlaceFromFloats(0.01, 0.05, 0), 15);
    const [scaled] = measure(() => (terrain.scaling.y += 0.01), 5);
    scene.getEngine().dispose();
    return [
        { name: "Colliders of 500 bodies, at rest", value: still, unit: "ms" },
        { name: "The same after a move of the terrain", value: moved, unit: "ms" },
        { name: "Havok's step after that", value: step, unit: "ms" },
        { name: "A move, speed against making them anew", value: scaled / moved, unit: "×" },
    ];
}
