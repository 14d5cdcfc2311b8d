import fs from "node:fs";
import path from "node:path";

/** Reads the triangles of an OBJ file, or of a GLB file whose nodes are only translated. */
export function readMesh(file) {
    const bytes = fs.readFileSync(file);
    return path.extname(file) === ".obj" ? readObj(bytes.toString()) : readGlb(bytes);
}

function readObj(text) {
    const numbers = (pattern) => [...text.matchAll(pattern)].flatMap(([, line]) => line.split(" ").map(parseFloat));
    return { positions: numbers(/^v (.*)/gm), indices: numbers(/^f (.*)/gm).map((index) => index - 1) };
}

function readGlb(bytes) {
    const jsonEnd = 20 + bytes.readUInt32LE(12);
    const { nodes, meshes, accessors, bufferViews } = JSON.parse(bytes.subarray(20, jsonEnd));
    const read = (index, width) => {
        const { bufferView, componentType, count } = accessors[index];
        const Type = { 5121: Uint8Array, 5123: Uint16Array, 5126: Float32Array }[componentType];
        const start = jsonEnd + 8 + (bufferViews[bufferView].byteOffset ?? 0);
        return [...new Type(Uint8Array.from(bytes.subarray(start)).buffer, 0, count * width)];
    };
    const gather = ({ mesh, children = [], translation = [0, 0, 0] }) => {
        const own = (meshes[mesh]?.primitives ?? []).map(({ attributes, indices }) => ({
            positions: read(attributes.POSITION, 3),
            indices: read(indices, 1),
        }));
        return translate(join(...own, ...children.map((child) => gather(nodes[child]))), translation);
    };
    return gather(nodes[0]);
}

export function translate({ positions, indices }, offset) {
    return { positions: positions.map((value, at) => value + offset[at % 3]), indices };
}

export function join(...meshes) {
    const joined = { positions: [], indices: [] };
    for (const { positions, indices } of meshes) {
        joined.indices.push(...indices.map((index) => index + joined.positions.length / 3));
        joined.positions.push(...positions);
    }
    return joined;
}

/** A box around the origin. Its last two triangles are its top. */
export function boxMesh(halfSize) {
    const positions = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
        halfSize.map((half, axis) => ((corner >> axis) & 1 ? half : -half)),
    );
    const faces = [
        [0, 2, 3, 1],
        [4, 5, 7, 6],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
    ];
    return { positions, indices: faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]) };
}

/** A sphere of radius 1, whose triangles at the poles have no area. */
export function sphereMesh(rings) {
    const mesh = { positions: [], indices: [] };
    const around = 2 * rings;
    for (let at = 0; at < (rings + 1) * around; at++) {
        const [tilt, turn] = [(Math.floor(at / around) * Math.PI) / rings, ((at % around) * Math.PI) / rings];
        mesh.positions.push(Math.sin(tilt) * Math.cos(turn), Math.cos(tilt), Math.sin(tilt) * Math.sin(turn));
        if (at >= around) {
            const next = at - (at % around) + ((at + 1) % around);
            mesh.indices.push(at, at - around, next, next, at - around, next - around);
        }
    }
    return mesh;
}
