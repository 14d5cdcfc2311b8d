import fs from "node:fs";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { VectorMergerBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorMergerBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialBlockConnectionPointTypes as Types } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialModes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialModes.js";
import { AnimatedInputBlockTypes } from "@babylonjs/core/Materials/Node/Blocks/Input/animatedInputBlockTypes.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Vector2, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import * as library from "../../../src/index.js";
import { nullScene, whenBuiltAsync } from "../../support/nullScene.js";

const languages = { GLSL: 0, WGSL: 1 };

function input(name, value) {
    return Object.assign(new InputBlock(name), { value }).output;
}

/** A block with an input block, named after the port, on each required input, and on `uv`. */
function fed(className, name = "block") {
    const block = new library[className](name);
    for (const port of block.inputs.filter((each) => !each.isOptional || each.name === "uv")) {
        input(`the_${port.name}`, port.type === Types.Float ? 1 : new Vector2(1, 2)).connectTo(port);
    }
    return block;
}

/** A material in which the first outputs of `blocks` feed one stage's output. */
function materialOf(blocks, language, stage, scene = nullScene()) {
    const material = new NodeMaterial("material", scene);
    material.shaderLanguage = languages[language];
    const merger = new VectorMergerBlock("merger");
    blocks.forEach(({ outputs }, index) => {
        const output = outputs.find(({ type }) => type !== Types.Matrix);
        const ports = { [Types.Float]: ["x", "z"], [Types.Vector2]: ["xyIn", "zwIn"], [Types.Vector4]: ["xyzwIn"] };
        output.connectTo(merger[ports[output.type][index]]);
    });
    const [vertex, fragment] = [new VertexOutputBlock("vertex"), new FragmentOutputBlock("fragment")];
    const other = input("other", new Vector4());
    (stage === "vertex" ? merger.xyzw : other).connectTo(vertex.vector);
    (stage === "vertex" ? other : merger.xyzw).connectTo(fragment.rgba);
    material.addOutputNode(vertex);
    material.addOutputNode(fragment);
    return material;
}

/** The code with WGSL's spelling of uniforms, types and declarations turned into GLSL's. */
const asGlsl = (code) =>
    code
        .replaceAll("uniforms.", "")
        .replace(/\bvec(\d)f\b/g, "vec$1")
        .replace(/\bi32\b/g, "int")
        .replace(/var (\w+): (\w+) =/g, (_, name, type) => `${type === "f32" ? "float" : type} ${name} =`);
const count = (text, pattern) => text.split(pattern).length - 1;

/** What each block writes, and the stage that it is bound to, if any. */
const statements = {
    ClipmapLevelBlock: [
        "vec2 unwrappedUV = clipmapUnwrapUV(u_the_uv, u_the_center, vec2(1.0));",
        "float level = clipmapLevel(unwrappedUV, u_the_center, vec2(u_the_ratio), 0.0);",
    ],
    ClipmapStackUVBlock: ["vec2 stackUV = clipmapStackUV(u_the_uv, u_the_level, vec2(u_the_ratio));"],
    ClipmapMorphFactorBlock: [
        "float factor = clipmapMorphFactor(u_the_position, u_the_center, u_the_radius, 0.7, 1.0);",
    ],
    ClipmapVertexMorphBlock: ["vec2 morphed = clipmapVertexMorph(u_the_position, vec2(u_the_spacing), u_the_factor);"],
    ClipmapInfoBlock: ["vec2 ratio = clipmapDataState[0].xy / clipmapDataState[3].x;"],
    ClipmapFetchBlock: [
        "clipmapDataSample(clipmapDataFromStackUV(u_the_stackUV, u_the_uv, int(clipmapLod), 0.5), clipmapLod,",
    ],
    ClipmapTextureBlock: [
        "clipmapPoint = clipmapDataFromUV(u_the_uv);",
        "vec4 rgba = clipmapDataSample(clipmapPoint, ",
    ],
    ClipmapRingBlock: ["clipmapVertex = clipmapRingsVertex();", "vec2 center = clipmapRingsCenter(level);"],
    ClipmapRingPositionBlock: ["vec4 worldPosition = clipmapRingsWorldPosition(clipmapPoint, 0.0);"],
    ClipmapTerrainBlock: ["vec4 worldPosition = clipmapRingsWorldPosition("],
};
const classNames = Object.keys(statements);

describe.each(Object.keys(languages))("in %s", (language) => {
    describe.each(["vertex", "fragment"])("feeding the %s stage", (stage) => {
        test.each(classNames)("%s writes its formula", async (className) => {
            const shaders = await whenBuiltAsync(materialOf([fed(className)], language, stage));
            const code = shaders[className.startsWith("ClipmapRing") ? "vertex" : stage];
            for (const statement of statements[className]) {
                expect(asGlsl(code)).toContain(statement);
            }
            expect(code).not.toContain("$");
            expect(code).not.toMatch(language === "WGSL" ? /\b(float|vec[234]|texelFetch)[ (]/ : /\bfn |vec\df/);
        });

        test.each(classNames.slice(0, -1))("two of %s share their functions and uniforms", async (className) => {
            const shaders = await whenBuiltAsync(
                materialOf([fed(className, "a"), fed(className, "b")], language, stage),
            );
            for (const code of Object.values(shaders)) {
                const functions = /^(?:fn|float|vec\d) (clipmap\w+)\(/gm;
                const globals = /^(?:uniform (?:\w+ )*|var )(clipmap\w+)(?:\[|: (?:array|texture)|;$)/gm;
                const locals = /^(?:float|vec\d|var|let) (\w+)(?:: \w+)? =/gm;
                const names = [functions, globals, locals].flatMap((kind) =>
                    [...code.matchAll(kind)].map(([, name]) => name),
                );
                expect(names).toEqual([...new Set(names)]);
            }
        });
    });

    test("the functions that the manual lets a test rely on are written", async () => {
        const rows = [...fs.readFileSync("docs/setup.md", "utf8").matchAll(/^\| `(Clipmap\w+)` +\|(.*)/gm)];
        expect(rows).toHaveLength(5);
        for (const [, block, names] of rows) {
            const { vertex } = await whenBuiltAsync(materialOf([fed(`${block}Block`)], language, "vertex"));
            names.match(/clipmap\w+/g).forEach((name) => expect(vertex).toContain(`${name}(`));
        }
    });

    test("the contour block writes its lines over its index lines, with defaults for what is unconnected", async () => {
        const build = async (block) => (await whenBuiltAsync(materialOf([block], language, "fragment"))).fragment;
        const plain = await build(fed("ClipmapContourBlock"));
        expect(plain).toContain(language === "WGSL" ? "dpdx(" : "dFdx(");
        expect(asGlsl(plain)).toContain(
            "float indexCoverage = clipmapContour(u_the_value, u_the_interval * round(5.0), 2.0 * 1.0, 0.0);\n" +
                "float coverage = clipmapContour(u_the_value, u_the_interval, 1.0, indexCoverage);",
        );
        const block = fed("ClipmapContourBlock");
        ["width", "indexEvery", "indexWidth"].forEach((name) => input(name, 1).connectTo(block[name]));
        expect(asGlsl(await build(block))).toMatch(/round\(u_indexEvery\), u_indexWidth, 0.0\);\n.*, u_width, index/);
    });

    test("scatter instance blocks read what a scatter grafts on, or else their own mesh, and bring no code", async () => {
        const blocks = ["a", "b"].map((name) => fed("ScatterInstanceBlock", name));
        const { vertex, fragment } = await whenBuiltAsync(materialOf(blocks, language, "fragment"));
        expect(asGlsl(vertex)).toMatch(
            /#ifdef CLIPMAP_DISPLACED\n.* world = clipmapMatrix;\nfloat random = clipmapTraits.x;/,
        );
        expect(asGlsl(vertex)).toMatch(/#else\n.* world = u_worldOfMesh;\nfloat random = 0.5;\nfloat fade = 1.0;/);
        expect(count(vertex, /uniform .*u_worldOfMesh/)).toBe(1);
        expect(vertex).not.toMatch(/clipmap\w+\(/);
        expect(fragment).toContain("v_random");
    });

    test("only a pixel takes derivatives, and heights are never filtered", async () => {
        const build = (stage) => whenBuiltAsync(materialOf([fed("ClipmapTextureBlock")], language, stage));
        const [{ vertex }, { fragment }] = [await build("vertex"), await build("fragment")];
        expect([vertex, fragment].map((code) => /dFdx|dpdx/.test(code))).toEqual([false, true]);
        expect(fragment).toMatch(/texelFetch|textureLoad/);
        expect(fragment).not.toMatch(/textureLod|textureSample/);
    });

    test("blocks that read different clipmaps get their own textures", async () => {
        const scene = nullScene();
        const source = library.CreateImageryFromFunction(() => [0, 0, 0, 0], { spacing: 1 });
        new library.TextureClipmap("photo", scene, { source, stackSize: 16 });
        const blocks = [fed("ClipmapTextureBlock", "photo"), fed("ClipmapTextureBlock", "ground")];
        const { fragment } = await whenBuiltAsync(materialOf(blocks, language, "fragment", scene));
        expect(count(fragment, /sampler2DArray clipmap|texture_2d_array/)).toBe(2);
        expect(fragment).toMatch(/(textureLod|textureSampleLevel)\(clipmapDataStack/);
        expect(fragment).toMatch(/(texelFetch|textureLoad)\(clipmapData1Stack/);
    });
});

test.each(
    classNames.flatMap((name) =>
        fed(name)
            .inputs.filter((port) => !port.isOptional)
            .map((port) => [name, port.name]),
    ),
)("%s without its %s fails to build, and says so", async (className, name) => {
    const block = fed(className, "lonely");
    block[name].connectedPoint.disconnectFrom(block[name]);
    await expect(whenBuiltAsync(materialOf([block], "GLSL", "vertex"))).rejects.toThrow(
        `input ${name} from block lonely[${className}] is not connected`,
    );
});

test("a texture block with no input, and a blend band that runs backwards, fail to build", async () => {
    const build = (block) => whenBuiltAsync(materialOf([block], "GLSL", "fragment"));
    await expect(build(new library.ClipmapTextureBlock("a"))).rejects.toThrow("uv or worldPosition");
    await expect(build(Object.assign(fed("ClipmapMorphFactorBlock"), { blendEnd: 0.5 }))).rejects.toThrow(
        "0.7 and 0.5",
    );
});

describe.each([...classNames, "ClipmapContourBlock", "ScatterInstanceBlock"])("%s", (className) => {
    const createMaterial = () => {
        const block = fed(className);
        const changes = "blendStart" in block ? { blendStart: 0, blendEnd: 0.875 } : {};
        Object.assign(block, changes, "clipmap" in block && { clipmapName: 'a "quoted" name' });
        return materialOf([block], "GLSL", "coverage" in block ? "fragment" : "vertex");
    };
    const copies = {
        "saved and loaded": (material) =>
            NodeMaterial.Parse(JSON.parse(JSON.stringify(material.serialize())), nullScene()),
        cloned: (material) => material.clone("clone"),
        "exported as code": (material) => {
            const stock = { InputBlock, VectorMergerBlock, VertexOutputBlock, FragmentOutputBlock, Vector2, Vector4 };
            const BABYLON = { ...library, ...stock, NodeMaterial, NodeMaterialModes, AnimatedInputBlockTypes };
            return new Function("BABYLON", `${material.generateCode()}; return nodeMaterial;`)(BABYLON);
        },
    };

    test.each(Object.keys(copies))("is the same when %s", async (way) => {
        const original = createMaterial();
        const shaders = await whenBuiltAsync(original);
        const copy = copies[way](original);
        expect(await whenBuiltAsync(copy)).toEqual(shaders);
        const [before, after] = [original, copy].map((material) => material.getBlockByName("block"));
        expect(after).toBeInstanceOf(library[className]);
        expect([after.blendStart, after.clipmapName]).toEqual([before.blendStart, before.clipmapName]);
    });
});

test("a saved block keeps the name of its assigned clipmap, until it is renamed", () => {
    const scene = nullScene();
    const source = library.CreateHeightsFromFunction(() => 0, { spacing: 1 });
    const block = new library.ClipmapInfoBlock("info");
    block.clipmap = new library.TextureClipmap("island", scene, { source, stackSize: 16 });
    const copy = block.clone(scene);
    expect(copy.clipmapName).toBe("island");
    copy.name = "mainland";
    expect(copy.clipmapName).toBeNull();
});
