// Keeps a graph as this version saves it, for tests/unit/blocks/savedGraph.test.ts: every block, with each input connected
// and no editable property at its default. Run it after `npm run build`, before a release.
import fs from "node:fs";
import { GetEditableProperties, PropertyTypeForEdition } from "@babylonjs/core/Decorators/nodeDecorator.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Scene } from "@babylonjs/core/scene.js";
import { blockClasses } from "../dist/blocks/clipmapBlock.js";
import "../dist/index.js";

function otherValue(value, { type, options: { options, min = 0, max = 1 } }) {
    const choices = {
        [PropertyTypeForEdition.Boolean]: () => !value,
        [PropertyTypeForEdition.Int]: () => (value > min ? value - 1 : value + 1),
        [PropertyTypeForEdition.Float]: () => (value + (value > min ? min : max)) / 2,
        [PropertyTypeForEdition.List]: () => options.findLast((option) => option.value !== value).value,
    };
    return choices[type]();
}

const material = new NodeMaterial("every block", new Scene(new NullEngine()));
const feeds = new Map();
for (const [className, Block] of blockClasses) {
    const block = new Block(`a ${className}`);
    for (const property of GetEditableProperties(block)) {
        block[property.propertyName] = otherValue(block[property.propertyName], property);
    }
    Object.assign(block, "clipmapName" in block && { clipmapName: "island" });
    for (const port of block.inputs) {
        if (!feeds.has(port.type)) {
            feeds.set(port.type, new InputBlock(`feed ${port.type}`, undefined, port.type));
        }
        feeds.get(port.type).output.connectTo(port);
    }
    material.attachedBlocks.push(block);
}
material.attachedBlocks.push(...feeds.values());

const { version } = JSON.parse(fs.readFileSync("package.json", "utf8"));
const blocks = material.serialize().blocks.map((block) => JSON.stringify(block));
fs.writeFileSync(`tests/fixtures/graph-${version}.json`, `{"outputNodes":[],"blocks":[\n${blocks.join(",\n")}\n]}\n`);
