import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { expect, test } from "@jest/globals";
import { MeshShape } from "../../../src/core/meshShape.js";
import { ClipmapTextureBlock, CreateSourceFromTiles, TextureClipmap } from "../../../src/index.js";
import { nullScene, whenBuiltAsync } from "../../support/nullScene.js";
import { seeded } from "../../support/random.js";

async function paintAsync(mesh, input = "uv") {
    const scene = mesh.getScene();
    const source = CreateSourceFromTiles(({ size }) => new Uint8Array(4 * size ** 2), {
        width: 1000,
        height: 1000,
        channels: 4,
    });
    const clipmap = new TextureClipmap("picture", scene, { source, stackSize: 16 });
    const [picture, project] = [new ClipmapTextureBlock("picture"), new TransformBlock("project")];
    const [vertex, fragment] = [new VertexOutputBlock("vertex"), new FragmentOutputBlock("fragment")];
    const position = new InputBlock("position").setAsAttribute("position").output;
    position.connectTo(project.vector);
    (input === "uv" ? new InputBlock("uv").setAsAttribute("uv").output : position).connectTo(picture[input]);
    const matrix = new InputBlock("matrix").setAsSystemValue(NodeMaterialSystemValues.WorldViewProjection);
    matrix.output.connectTo(project.transform);
    project.output.connectTo(vertex.vector);
    picture.rgb.connectTo(fragment.rgb);
    mesh.material = new NodeMaterial("material", scene).addOutputNode(vertex).addOutputNode(fragment);
    await whenBuiltAsync(mesh.material);
    await scene.whenReadyAsync();
    return { clipmap, centerAsync: async () => (await clipmap.whenSettledAsync(), clipmap.center) };
}

const near = (x, y, digits = 2) => ({ x: expect.closeTo(x, digits), y: expect.closeTo(y, digits) });

test("a shape's nearest points and rays agree with Babylon's", () => {
    const random = seeded(2);
    const mesh = CreateSphere("egg", { diameterX: 2, diameterY: 3, diameterZ: 5, segments: 5 }, nullScene());
    const [positions, indices] = [mesh.getVerticesData("position"), mesh.getIndices()];
    const shape = new MeshShape(positions, indices);
    const corner = (at) => Vector3.FromArray(positions, 3 * indices[at]);
    const triangles = Array.from({ length: indices.length / 3 }, (_, at) => [0, 1, 2].map((k) => corner(3 * at + k)));
    const somewhere = (reach) => Vector3.FromArray([0, 1, 2].map(() => random.between(-reach, reach)));
    for (let round = 0; round < 50; round++) {
        const point = somewhere(5);
        shape.approach(point.asArray());
        const found = Vector3.FromArray([0, 1, 2].map((axis) => shape.valueAt(axis)));
        const distances = triangles.map((each) => Vector3.ProjectOnTriangleToRef(point, ...each, new Vector3()));
        expect(Vector3.Distance(point, found)).toBeLessThan(Math.min(...distances.filter(Number.isFinite)) + 1e-4);
        expect(Math.abs(found.divide(new Vector3(1, 1.5, 2.5)).length() - 0.97)).toBeLessThan(0.04);
        const ray = new Ray(point, somewhere(2).subtract(point).normalize());
        ray.epsilon = 0;
        const hits = triangles
            .map((each) => ray.intersectsTriangle(...each)?.distance)
            .filter((distance) => distance >= 0);
        expect(shape.cast(point.asArray(), ray.direction.asArray(), 0, 99)).toBeCloseTo(Math.min(...hits, 99), 4);
    }
});

test("a clipmap on a globe is centred under the camera as either turns, unless it is given a focus", async () => {
    const scene = nullScene({ hasCamera: false });
    const camera = new ArcRotateCamera("camera", 1, 1.2, 3, Vector3.Zero(), scene);
    const globe = CreateSphere("globe", { diameter: 2, segments: 48 }, scene);
    globe.rotation.x = Math.PI;
    const { clipmap, centerAsync } = await paintAsync(globe);
    expect(await centerAsync()).toMatchObject(near(1 / (2 * Math.PI), 1 - 1.2 / Math.PI, 1.7));
    camera.beta = 2;
    globe.rotation.y = 1;
    expect(await centerAsync()).toMatchObject(near(2 / (2 * Math.PI), 1 - 2 / Math.PI, 1.7));
    clipmap.uvFocus = new Vector2(0.1, 0.2);
    expect(await centerAsync()).toMatchObject(near(0.1, 0.2, 9));
});

test("on a wall, it is where an orthographic camera looks, on whichever instance that is", async () => {
    const scene = nullScene();
    const wall = CreateGround("wall", { width: 10, height: 10 }, scene);
    wall.rotation.x = -Math.PI / 2;
    wall.createInstance("far wall").position.x = 100;
    const edges = { orthoLeft: -1, orthoRight: 1, orthoBottom: -1, orthoTop: 1 };
    const camera = Object.assign(scene.activeCamera, { mode: Camera.ORTHOGRAPHIC_CAMERA, ...edges });
    const { centerAsync } = await paintAsync(wall);
    camera.position.set(0, 0, -200);
    camera.setTarget(new Vector3(102, -3, 0));
    expect(await centerAsync()).toMatchObject(near(0.7, 0.2));
});

test("of two walls, it is on the one in view, though the other is nearer", async () => {
    const scene = nullScene();
    const wall = CreateGround("wall", { width: 10, height: 10 }, scene);
    wall.rotation.x = -Math.PI / 2;
    wall.position.set(2, 0, 18);
    wall.createInstance("behind").position.set(-3, 0, -10);
    const { centerAsync } = await paintAsync(wall);
    expect(await centerAsync()).toMatchObject(near(0.3, 0.5));
    scene.activeCamera.rotation.y = Math.PI;
    expect(await centerAsync()).toMatchObject(near(0.8, 0.5));
});

test("read by position, it is under a plain lens, and where a long one looks", async () => {
    const scene = nullScene();
    const camera = scene.activeCamera;
    const { centerAsync } = await paintAsync(
        CreateGround("ground", { width: 1000, height: 1000 }, scene),
        "worldPosition",
    );
    camera.position.set(-400, 500, 0);
    camera.setTarget(new Vector3(300, 0, 100));
    expect(await centerAsync()).toMatchObject(near(0.1, 0.5));
    camera.fov = 0.01;
    expect(await centerAsync()).toMatchObject(near(0.8, 0.6));
});
