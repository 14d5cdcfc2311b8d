import fs from "node:fs";
import path from "node:path";
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import {
    BakeDistanceField,
    CreateBoxShape,
    CreateCapsuleShape,
    CreateSphereShape,
    GlobalDistanceField,
} from "../dist/core/index.js";

/** The manager's default budget for a frame, in milliseconds. */
const frameBudget = 1.5;
const cellSize = 0.25;

function time(work) {
    const start = performance.now();
    work();
    return performance.now() - start;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The way of three-mesh-bvh's own example: the closest point, then one ray to see which side it is on. */
function bakeWithPeer(positions, { resolution, origin, spacing }) {
    const tree = new MeshBVH(new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3)));
    const ray = new Ray(new Vector3(), new Vector3(0, 0, 1));
    const closest = {};
    return new Float32Array(resolution ** 3).map((_, at) => {
        const along = (axis) => origin[axis] + (Math.floor(at / resolution ** axis) % resolution) * spacing[axis];
        const { distance } = tree.closestPointToPoint(ray.origin.set(along(0), along(1), along(2)), closest);
        return tree.raycastFirst(ray, DoubleSide)?.face.normal.z > 0 ? -distance : distance;
    });
}

function measureBake(positions) {
    let shape, theirs;
    const bake = () => time(() => (shape = BakeDistanceField(positions, null, { resolution: 64 })));
    const before = bake();
    const peer = time(() => (theirs = bakeWithPeer(positions, shape)));
    const ours = (before + bake()) / 2;
    const difference = theirs.reduce((most, value, at) => Math.max(most, Math.abs(value - shape.distances[at])), 0);
    if (difference > 1e-5) {
        throw new Error(`The two bakes differ by ${difference}.`);
    }
    return [
        { name: "Bake spot.obj at 64³", value: ours, unit: "ms" },
        { name: "The same grid by three-mesh-bvh", value: peer, unit: "ms" },
        { name: "Bake, speed against three-mesh-bvh", value: peer / ours, unit: "×", target: "≥ 3" },
    ];
}

/** 1,000 props, 1 to 3 units wide, on 128 × 128 units of ground, and `farCount` more from 200 to 2,000 units away. */
function makeScene(shapes, farCount) {
    let seed = 1;
    const between = (low, high) => low + ((seed = (seed * 16807) % 2147483647) / 2147483647) * (high - low);
    const field = new GlobalDistanceField({ levels: 4, resolution: 64, cellSize });
    for (let index = 0; index < 1000 + farCount; index++) {
        const [angle, far] = [between(0, 2 * Math.PI), between(200, 2000)];
        const [x, z] =
            index < 1000 ? [between(-64, 64), between(-64, 64)] : [far * Math.cos(angle), far * Math.sin(angle)];
        const rotation = [0, 0, 0, 0].map(() => between(-1, 1));
        field.add(shapes[index % shapes.length], {
            position: [x, between(-4, 4), z],
            rotation,
            scale: between(0.6, 1.8),
        });
    }
    const mover = field.add(shapes[0], { scale: 0.6 });
    return { field, mover, times: { rebuild: [], step: [], move: [] } };
}

function measureRound({ field, mover, times }, round) {
    field.update(1e5, 0, 0, 0);
    times.rebuild.push(time(() => field.update(0, 0, 0)));
    // The worst step of one finest cell: across 0, where every level moves, and along x, where rows are shortest.
    for (let turn = 0; turn < 10; turn++) {
        times.step.push(time(() => field.update(turn % 2 ? 0 : -cellSize, 0, 0)));
    }
    for (let turn = 0; turn < 10; turn++) {
        const position = [Math.sin(round + turn / 4), 0, Math.cos(round + turn / 4)];
        times.move.push(time(() => (field.move(mover, { position }), field.update(0, 0, 0))));
    }
}

function measureUpdates(mesh) {
    const shapes = [mesh, CreateSphereShape(0.8), CreateBoxShape(1.6, 1, 1.2), CreateCapsuleShape(0.4, 1.7)];
    const scenes = [makeScene(shapes, 0), makeScene(shapes, 9000)];
    for (let round = 0; round < 21; round++) {
        scenes.forEach((scene) => measureRound(scene, round));
    }
    const [near, crowded] = scenes.map(
        ({ times }) =>
            (name) =>
                median(times[name]),
    );
    const labels = { rebuild: "Field rebuild", step: "Field step of one cell", move: "Field move of one instance" };
    return Object.entries(labels).flatMap(([name, label]) => [
        ...(name === "rebuild"
            ? [{ name: `${label}, 1,000 instances in 4 × 64³`, value: near(name), unit: "ms" }]
            : [
                  { name: label, value: near(name), unit: "ms", target: `≤ ${frameBudget}` },
                  {
                      name: `${label}, speed against a rebuild`,
                      value: near("rebuild") / near(name),
                      unit: "×",
                      target: "≥ 20",
                  },
              ]),
        {
            name: `${label}, cost with 9,000 more far away`,
            value: crowded(name) / near(name),
            unit: "×",
            target: "≤ 1.2",
        },
    ]);
}

export default async function () {
    const file = path.resolve(process.env.CLIPMAPS_TEST_DATA ?? "../shared/data", "mesh/spot.obj");
    const positions = new OBJLoader().parse(fs.readFileSync(file, "utf8")).children[0].geometry.attributes.position
        .array;
    return [...measureUpdates(BakeDistanceField(positions, null)), ...measureBake(positions)];
}
