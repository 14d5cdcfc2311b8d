import { beforeEach, expect, test } from "@jest/globals";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Type } from "../../../src/blocks/blockCode.js";
import { blockClasses, ClipmapBlock, registerBlock } from "../../../src/blocks/clipmapBlock.js";
import { createDrop } from "../../../src/editor/drop.js";
import { InstallEditorBlocks } from "../../../src/editor/index.js";
import { ClipmapLevelBlock, ClipmapTerrainBlock } from "../../../src/index.js";
import { nullScene } from "../../support/nullScene.js";

let stored;
const palette = () => JSON.parse(stored.get("Custom-Frame-List"));

beforeEach(() => {
    stored = new Map();
    globalThis.localStorage = {
        getItem: (key) => stored.get(key) ?? null,
        setItem: (key, value) => stored.set(key, value),
        removeItem: (key) => stored.delete(key),
    };
});

/** Parses a palette entry as the editor does, and gives its blocks. */
function parse(key) {
    const material = new NodeMaterial("graph", nullScene());
    material.parseSerializedObject(JSON.parse(stored.get(key)), "", true);
    return material.attachedBlocks;
}

test("every block is stored under its name, with a tooltip and its required inputs connected", () => {
    InstallEditorBlocks();
    expect(Object.keys(palette())).toEqual([...blockClasses.keys()].map((name) => name.replace(/Block$/, "Custom")));
    for (const [key, tooltip] of Object.entries(palette())) {
        const blocks = parse(key);
        const loose = blocks.flatMap(({ inputs }) => inputs).filter((input) => !input.isOptional && !input.isConnected);
        expect([key, tooltip]).toEqual([`${blocks[0].name}Custom`, expect.stringMatching(/\w+ \w+/)]);
        expect([key, loose.map(({ name }) => name)]).toEqual([key, []]);
    }
});

test("the user's frames survive, even under a block's name, and a second call adds nothing", () => {
    stored.set("Custom-Frame-List", JSON.stringify({ MineCustom: "mine", ClipmapLevelCustom: "my own level" }));
    stored.set("MineCustom", "{}").set("ClipmapLevelCustom", "{ }");
    InstallEditorBlocks();
    const once = palette();
    InstallEditorBlocks();
    expect(palette()).toEqual(once);
    expect(Object.keys(once)).toHaveLength(blockClasses.size + 2);
    expect(once).toMatchObject({ MineCustom: "mine", ClipmapLevelCustom: "my own level" });
    expect([stored.get("MineCustom"), stored.get("ClipmapLevelCustom")]).toEqual(["{}", "{ }"]);
    expect(parse("ClipmapLevel Custom")[0]).toBeInstanceOf(ClipmapLevelBlock);
});

test("a new block appears with no further work, and leaves when its class does", () => {
    class NewBlock extends ClipmapBlock {
        worldPosition = this._input("worldPosition", [Type.Vector4]);
        amount = this._input("amount", [Type.Float]);
        result = this._output("result", Type.Float);
        constructor(name = "New") {
            super(name);
        }
        getClassName = () => "NewBlock";
    }
    registerBlock("NewBlock", NewBlock);
    InstallEditorBlocks();
    const [block] = parse("NewCustom");
    expect(palette().NewCustom).toBe("Outputs result");
    expect(block.inputs.map(({ sourceBlock }) => sourceBlock.getClassName())).toEqual(["TransformBlock", "InputBlock"]);
    blockClasses.delete("NewBlock");
    InstallEditorBlocks();
    expect([palette().NewCustom, stored.get("NewCustom")]).toEqual([undefined, undefined]);
});

test("in a terrain's graph, no dropped block reads a mesh attribute, or a value that the terrain has", () => {
    for (const blockClass of blockClasses.values()) {
        const { blocks } = createDrop(blockClass, [new ClipmapTerrainBlock()], 0, 0);
        const inputs = blocks.filter((block) => block.isInput && !block.isSystemValue).map(({ name }) => name);
        const standIns = inputs.filter((name) => !["spacing", "interval", "lightDirection"].includes(name));
        expect([blockClass.name, standIns]).toEqual([blockClass.name, []]);
    }
});
