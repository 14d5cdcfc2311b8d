import { encode } from "fast-png";
import { growTree } from "../../playground/showcase/trees/growTree.js";
import { paintBark, paintLeaves } from "../../playground/showcase/trees/treeImages.js";

const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
const chunk = (type, bytes) => [Buffer.from(Uint32Array.of(bytes.length, type).buffer), bytes];

/**
 * An oak as an exporter writes one: in centimetres with z up, under a node that mends both. Its bark has a normal map with
 * tangents, and its metal comes from a texture. Its leaves are masked and two-sided, and the upper ones are red.
 */
export function oakGlb(triangles) {
    const [buffers, bufferViews, accessors, images] = [[], [], [], []];
    const view = (bytes) => {
        const byteOffset = buffers.reduce((sum, { length }) => sum + length, 0);
        buffers.push(padded(bytes, 0));
        return bufferViews.push({ buffer: 0, byteOffset, byteLength: bytes.length }) - 1;
    };
    const accessor = (values, size, Type = Float32Array) => {
        const ends = (pick) =>
            [0, 1, 2].map((axis) => values.filter((_, at) => at % 3 === axis).reduce((a, b) => pick(a, b)));
        const componentType = Type === Float32Array ? 5126 : 5123;
        const bounds = size === 3 && { min: ends(Math.min), max: ends(Math.max) };
        const bufferView = view(Buffer.from(Type.from(values).buffer));
        return (
            accessors.push({
                bufferView,
                componentType,
                count: values.length / size,
                type: size > 1 ? `VEC${size}` : "SCALAR",
                ...bounds,
            }) - 1
        );
    };
    const texture = ({ data, size }) => {
        const bufferView = view(Buffer.from(encode({ width: size, height: size, data: new Uint8Array(data) })));
        return { index: images.push({ bufferView, mimeType: "image/png" }) - 1 };
    };
    const zUp = (values, scale) => values.map((_, at) => scale * [values[at], -values[at + 1], values[at - 1]][at % 3]);
    const attributesOf = ({ positions, normals, uvs, colors }) => ({
        POSITION: accessor(zUp(positions, 100), 3),
        NORMAL: accessor(zUp(normals, 1), 3),
        TEXCOORD_0: accessor(uvs, 2),
        COLOR_0: accessor(colors, 4),
    });
    const primitive = (attributes, indices, material) => ({
        attributes,
        material,
        indices: accessor(indices.toReversed(), 1, Uint16Array),
    });

    const { wood, leaves } = growTree("oak", triangles);
    const tangents = wood.uvs.flatMap((_, at) => (at % 2 ? [0, 1] : [0.6, 0.8]));
    const leafAttributes = attributesOf(leaves);
    const cardsWhere = (isHigh) =>
        leaves.indices.filter((index) => leaves.positions[3 * (index & ~3) + 1] > 9 === isHigh);
    const primitives = [
        primitive({ ...attributesOf(wood), TANGENT: accessor(tangents, 4) }, wood.indices, 0),
        primitive(leafAttributes, cardsWhere(false), 1),
        primitive(leafAttributes, cardsWhere(true), 2),
    ];
    const plain = (...rgba) => texture({ size: 1, data: rgba });
    const [baseColorTexture, metallicRoughnessTexture] = [texture(paintLeaves("oak")), plain(255, 230, 0, 255)];
    const leaf = (baseColorFactor) => ({
        alphaMode: "MASK",
        doubleSided: true,
        pbrMetallicRoughness: { baseColorTexture, metallicRoughnessTexture, baseColorFactor },
    });
    const bark = {
        normalTexture: plain(160, 128, 250, 255),
        pbrMetallicRoughness: { baseColorTexture: texture(paintBark("oak")), metallicRoughnessTexture },
    };
    const materials = [bark, leaf([1, 1, 1, 1]), leaf([1, 0.3, 0.3, 1])];
    const binary = Buffer.concat(buffers);
    const json = {
        asset: { version: "2.0" },
        scene: 0,
        scenes: [{ nodes: [0] }],
        nodes: [
            { children: [1], scale: [0.01, 0.01, 0.01], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
            { mesh: 0 },
        ],
        meshes: [{ primitives }],
        textures: images.map((_, source) => ({ source })),
        buffers: [{ byteLength: binary.length }],
        ...{ materials, images, accessors, bufferViews },
    };
    const body = Buffer.concat([
        ...chunk(0x4e4f534a, padded(Buffer.from(JSON.stringify(json)), 32)),
        ...chunk(0x004e4942, binary),
    ]);
    return Buffer.concat([Buffer.from(Uint32Array.of(0x46546c67, 2, 12 + body.length).buffer), body]);
}
