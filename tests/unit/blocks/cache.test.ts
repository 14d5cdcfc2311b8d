import * as BABYLON from "@babylonjs/core";
import { describe, expect, test } from "@jest/globals";
import * as CLIPMAPS from "../../../src/index.js";
import { nullScene, whenBuiltAsync } from "../../support/nullScene.js";
import { add, attribute, input, scale, split, wire } from "../../support/page/graphs.js";

Object.assign(globalThis, { BABYLON, CLIPMAPS });
const { NodeMaterialSystemValues: System } = BABYLON;
const system = (name) => new BABYLON.InputBlock(name).setAsSystemValue(System[name]).output;

/** A terrain's graph whose colour is a cache of what `paint` makes. */
function graphOf(paint, { language = 0, scene = nullScene(), ...properties } = {}) {
    const terrain = new CLIPMAPS.ClipmapTerrainBlock("terrain");
    const cache = Object.assign(wire(new CLIPMAPS.ClipmapCacheBlock("cache"), { input: paint(terrain) }), properties);
    const material = Object.assign(new BABYLON.NodeMaterial("material", scene), { shaderLanguage: language });
    material.addOutputNode(wire(new BABYLON.VertexOutputBlock("vertex"), { vector: terrain.worldPosition }));
    material.addOutputNode(wire(new BABYLON.FragmentOutputBlock("fragment"), { rgb: cache.rgb }));
    return material;
}

function teleported(output) {
    const entry = wire(new BABYLON.NodeMaterialTeleportInBlock("in"), { input: output });
    const exit = new BABYLON.NodeMaterialTeleportOutBlock("out");
    entry.attachToEndpoint(exit);
    return exit.output;
}

describe.each([
    ["GLSL", 0, "gl_FragColor = vec4(vec3(height), 1.0); return;"],
    ["WGSL", 1, "fragmentOutputs.color = vec4f(vec3f(height), 1.0); return fragmentOutputs;"],
])("in %s", (_, language, store) => {
    test("a cache block writes its draw, its read, and its input for a mesh with no cache", async () => {
        const { vertex, fragment } = await whenBuiltAsync(graphOf(({ height }) => height, { language }));
        expect(vertex).toContain("clipmapRingsLatticeVertex()");
        expect(fragment).toContain(store);
        expect(fragment).toMatch(
            /rgba.* = clipmapCache0Sample\(.*\n.*\n#else\n.*rgba.* = vec4f?\(vec3f?\(height\), 1.0\)/,
        );
    });
});

test.each([
    [
        'InputBlock "CameraPosition", which depends on the camera',
        ({ worldPosition }) => add(split({ xyzw: worldPosition }).xyzOut, system("CameraPosition")),
    ],
    ['InputBlock "DeltaTime", which changes with the time', () => system("DeltaTime")],
    [
        'InputBlock "clock value", which changes with the time',
        ({ height }) => {
            const clock = input("clock", 0);
            clock.ownerBlock.animationType = BABYLON.AnimatedInputBlockTypes.Time;
            return scale(height, teleported(clock));
        },
    ],
    ['ClipmapTerrainBlock "terrain", which gives its morphFactor', ({ morphFactor }) => scale(morphFactor, 2)],
    ['FragCoordBlock "pixel", which depends on the camera', () => new BABYLON.FragCoordBlock("pixel").xy],
    [
        'DerivativeBlock "slope", which compares pixels',
        ({ height }) => wire(new BABYLON.DerivativeBlock("slope"), { input: height }).dx,
    ],
    ['ClipmapRingBlock "ring", which follows the camera', () => new CLIPMAPS.ClipmapRingBlock("ring").position],
    ['InputBlock "uv", which is a mesh\'s attribute', () => attribute("uv")],
    [
        'LightBlock "light", which depends on the lights',
        ({ worldPosition, normal }) =>
            wire(new BABYLON.LightBlock("light"), { worldPosition, worldNormal: normal }).diffuseOutput,
    ],
])("a build fails if a cache is fed by %s", async (fault, paint) => {
    await expect(whenBuiltAsync(graphOf(paint))).rejects.toThrow(`Block "cache" cannot cache what comes from ${fault}`);
});

test.each([
    [{ spacing: -1 }, "a spacing of 0 or more, but it is -1"],
    [{ stackSize: 1000 }, "a stackSize that is a power of two from 64 to 4096, but it is 1000"],
    [{ content: "color" }, "COLOR or DATA, but it is color"],
])("%j fails the build", async (properties, message) => {
    await expect(whenBuiltAsync(graphOf(({ height }) => height, properties))).rejects.toThrow(message);
});

test("a cache that moves vertices fails the build", async () => {
    const material = graphOf(({ height }) => height);
    const [{ vector }] = material._vertexOutputNodes;
    const position = vector.connectedPoint;
    position.disconnectFrom(vector);
    scale(position, material._fragmentOutputNodes[0].rgb.sourceBlock.r).connectTo(vector);
    await expect(whenBuiltAsync(material)).rejects.toThrow(
        'Block "cache" gives a value to pixels, and cannot feed a vertex',
    );
});

test("with no GPU a terrain settles, and has no cache", async () => {
    const scene = nullScene();
    const material = graphOf(({ normal }) => normal, { scene });
    const heights = CLIPMAPS.CreateHeightsFromFunction(() => 1);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 15, levels: 2, material });
    material.build();
    await terrain.whenSettledAsync();
    expect(terrain.stats.gpuBytes).toBeLessThan(2 * terrain.heightClipmap.stats.gpuBytes);
});
