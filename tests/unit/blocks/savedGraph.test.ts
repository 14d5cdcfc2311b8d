import fs from "node:fs";
import "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { expect, test } from "@jest/globals";
import "../../../src/index.js";
import { nullScene } from "../../support/nullScene.js";

const fixtures = fs.readdirSync("tests/fixtures").filter((name) => name.startsWith("graph-"));

/** The library's blocks and their ports, by name. Ids change at each load, so a wire is known by the block that it comes from. */
function describeBlocks({ blocks }) {
    const byName = (items, describe) => Object.fromEntries(items.map((item) => [item.name, describe(item)]));
    const feederOf = ({ targetBlockId }) => blocks.find(({ id }) => id === targetBlockId)?.name;
    return byName(
        blocks.filter(({ customType }) => customType !== "BABYLON.InputBlock"),
        (block) => ({
            ...block,
            id: 0,
            inputs: byName(block.inputs, feederOf),
            outputs: byName(block.outputs, () => true),
        }),
    );
}

// scripts/saveGraph.js makes the fixtures. Those of released versions never change; later blocks may only gain things.
test.each(fixtures)("%s opens with every block, wire and property as it was saved", (name) => {
    const read = () => JSON.parse(fs.readFileSync(`tests/fixtures/${name}`, "utf8"));
    const saved = describeBlocks(read());
    expect(Object.keys(saved).length).toBeGreaterThan(15);
    expect(describeBlocks(NodeMaterial.Parse(read(), nullScene()).serialize())).toMatchObject(saved);
});
