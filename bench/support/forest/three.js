// Runs in the page, once bundled: the same forest in three.js, as an InstancedMesh2 with a BVH and levels of detail.
import { InstancedMesh2 } from "@three.ez/instanced-mesh";
import * as THREE from "three";

/** Babylon's z is three's −z, which also turns the triangles round. */
function geometryOf(...shapes) {
    const geometry = new THREE.BufferGeometry();
    const indices = [];
    let first = 0;
    shapes.forEach((shape, material) => {
        geometry.addGroup(indices.length, shape.indices.length, material);
        indices.push(...Array.from(shape.indices, (index) => first + index));
        first += shape.positions.length / 3;
    });
    for (const [name, kind, size] of [
        ["position", "positions", 3],
        ["normal", "normals", 3],
        ["uv", "uvs", 2],
        ["color", "colors", 4],
    ]) {
        const values = shapes.flatMap((shape) => [...shape[kind]]);
        const mirrored = values.map((value, at) => (size === 3 && at % 3 === 2 ? -value : value));
        geometry.setAttribute(name, new THREE.Float32BufferAttribute(mirrored, size));
    }
    return geometry.setIndex(indices);
}

function materialOf({ data, size }, isCutOut) {
    const map = new THREE.DataTexture(new Uint8Array(data.buffer), size, size);
    Object.assign(map, {
        generateMipmaps: true,
        minFilter: THREE.LinearMipmapLinearFilter,
        magFilter: THREE.LinearFilter,
    });
    Object.assign(map, { colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
    map.wrapS = map.wrapT = isCutOut ? THREE.ClampToEdgeWrapping : THREE.RepeatWrapping;
    const cutOut = isCutOut && { alphaTest: 0.4, side: THREE.DoubleSide };
    return new THREE.MeshLambertMaterial({ map, vertexColors: true, ...cutOut });
}

/** Two triangles as large as the tree, with its leaves' picture: the least that any impostor could cost. */
function cardOf(tree) {
    tree.computeBoundingBox();
    const { min, max } = tree.boundingBox;
    const card = new THREE.PlaneGeometry(max.x - min.x, max.y).translate(0, max.y / 2, 0);
    return card.setAttribute("color", new THREE.Float32BufferAttribute(Array(16).fill(1), 4));
}

function createGround(heightAt, triangles) {
    const cells = Math.round(Math.sqrt(triangles / 2));
    const geometry = new THREE.PlaneGeometry(3000, 3000, cells, cells).rotateX(-Math.PI / 2).translate(1400, 0, -1400);
    const { position } = geometry.attributes;
    for (let at = 0; at < position.count; at++) {
        position.setY(at, heightAt(Math.round(position.getX(at)), Math.round(-position.getZ(at))));
    }
    geometry.computeVertexNormals();
    return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color: 0x546938 }));
}

export function createForest({ model, view, heightAt }, matrices, groundTriangles, hasCard) {
    const renderer = new THREE.WebGLRenderer({ antialias: false });
    renderer.setSize(view.width, view.height);
    const camera = new THREE.PerspectiveCamera((0.8 * 180) / Math.PI, view.width / view.height, 2, 20_000);
    const mirror = ([x, y, z]) => new THREE.Vector3(x, y, -z);
    camera.position.copy(mirror(view.from));
    camera.lookAt(mirror(view.at));
    const sun = new THREE.DirectionalLight(0xffffff, 3);
    sun.position.set(-1, 1, 0.3);

    const levels = model.triangles.map((count) => TREES.growTree(model.kind, count));
    const [finest, ...coarser] = levels.map(({ wood, leaves }) => geometryOf(wood, leaves));
    const materials = () => [
        materialOf(TREES.paintBark(model.kind), false),
        materialOf(TREES.paintLeaves(model.kind), true),
    ];
    const trees = new InstancedMesh2(finest, materials(), { capacity: matrices.length / 16, renderer });
    coarser.forEach((geometry, at) => trees.addLOD(geometry, materials(), model.distances[at]));
    if (hasCard) {
        trees.addLOD(cardOf(finest), materials()[1], model.cardFrom);
    }
    const [matrix, flip] = [new THREE.Matrix4(), new THREE.Matrix4().makeScale(1, 1, -1)];
    trees.addInstances(matrices.length / 16, (tree, at) => {
        matrix
            .fromArray(matrices, 16 * at)
            .premultiply(flip)
            .multiply(flip);
        matrix.decompose(tree.position, tree.quaternion, tree.scale);
    });
    trees.computeBVH();
    const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight(0xffffff, 0, 1.2), trees);
    scene.add(createGround(heightAt, groundTriangles));

    const gl = renderer.getContext();
    return {
        countTrees: () => trees.LODinfo.objects.reduce((sum, { count }) => sum + count, 0),
        picture: () => (renderer.render(scene, camera), renderer.domElement.toDataURL()),
        async timeAsync() {
            const start = performance.now();
            camera.position.add(mirror(view.step));
            renderer.render(scene, camera);
            gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
            return performance.now() - start;
        },
    };
}
