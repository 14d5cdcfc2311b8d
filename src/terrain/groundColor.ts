import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { DivideBlock } from "@babylonjs/core/Materials/Node/Blocks/divideBlock.js";
import { DotBlock } from "@babylonjs/core/Materials/Node/Blocks/dotBlock.js";
import { LerpBlock } from "@babylonjs/core/Materials/Node/Blocks/lerpBlock.js";
import { SmoothStepBlock } from "@babylonjs/core/Materials/Node/Blocks/smoothStepBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { ClipmapTerrainBlock } from "../blocks/clipmapTerrainBlock.js";
import { constant, gradient, setting, wire } from "./graph.js";

type Port = NodeMaterialConnectionPoint;

// Colours by the share of the way from sea level to the top of the palette.
const vegetation = { 0: "#55693a", 0.12: "#435735", 0.3: "#666b48", 0.5: "#6e6f4c", 0.72: "#5a6340", 1: "#4a5739" };
const strata = {
    0: "#6f6a62",
    0.26: "#5e5854",
    0.36: "#7f705c",
    0.43: "#8b634b",
    0.5: "#977356",
    0.54: "#855a43",
    0.62: "#8f6248",
    0.66: "#a38f72",
    0.76: "#8c8270",
    1: "#77746f",
};

export function ramp(name: string, value: Port, from: number, to: number): Port {
    const edges = { edge0: constant(`${name} from`, from), edge1: constant(`${name} to`, to) };
    return wire(new SmoothStepBlock(name), { value, ...edges }).output;
}

/** Grass where it is level, banded rock where it is steep, and snow on what is high and not too steep. */
export function groundColor(terrain: ClipmapTerrainBlock): Port {
    const share = wire(new DivideBlock("height share"), { left: terrain.height, right: setting("palette top", 3000) });
    const flatness = wire(new DotBlock("flatness"), { left: terrain.normal, right: terrain.up }).output;
    const ground = wire(new LerpBlock("rock or grass"), {
        left: gradient("rock", strata, share.output),
        right: gradient("grass", vegetation, share.output),
        gradient: ramp("grass cover", flatness, 0.8, 0.99),
    });
    const overLine = wire(new DivideBlock("snow share"), { left: terrain.height, right: setting("snow line", 3000) });
    // Adding the flatness keeps snow off cliffs until far above the snow line.
    const depth = wire(new AddBlock("snow depth"), { left: overLine.output, right: flatness });
    return wire(new LerpBlock("snow"), {
        left: ground.output,
        right: setting("snow color", Color3.FromHexString("#c8ced6")),
        gradient: ramp("snow cover", depth.output, 1.95, 2.0),
    }).output;
}
