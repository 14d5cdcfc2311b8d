import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { DivideBlock } from "@babylonjs/core/Materials/Node/Blocks/divideBlock.js";
import { LerpBlock } from "@babylonjs/core/Materials/Node/Blocks/lerpBlock.js";
import { MultiplyBlock } from "@babylonjs/core/Materials/Node/Blocks/multiplyBlock.js";
import { SmoothStepBlock } from "@babylonjs/core/Materials/Node/Blocks/smoothStepBlock.js";
import { VectorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorSplitterBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { ClipmapTerrainBlock } from "../blocks/clipmapTerrainBlock.js";
import { gradient, setting, wire } from "./graph.js";

type Port = NodeMaterialConnectionPoint;

// Colours by the share of the way from sea level to the snow line.
const vegetation = { 0: "#5f7f3f", 0.25: "#4c6b37", 0.55: "#6b7444", 0.8: "#77734b", 1: "#6c7050" };
const strata = {
    0: "#7a7268",
    0.28: "#5f5550",
    0.36: "#8c7a62",
    0.44: "#9a6a50",
    0.52: "#a87c5c",
    0.58: "#94634b",
    0.66: "#b39c7c",
    0.76: "#968a79",
    1: "#7d7a78",
};

function ramp(name: string, value: Port, from: number, to: number): Port {
    const edges = { edge0: setting(`${name} from`, from), edge1: setting(`${name} to`, to) };
    return wire(new SmoothStepBlock(name), { value, ...edges }).output;
}

/** Grass where it is level, banded rock where it is steep, and snow on what is high and not too steep. */
export function groundColor(terrain: ClipmapTerrainBlock): Port {
    const share = wire(new DivideBlock("height share"), { left: terrain.height, right: setting("snow line", 3000) });
    const flatness = wire(new VectorSplitterBlock("flatness"), { xyzw: terrain.normal }).y;
    const ground = wire(new LerpBlock("rock or grass"), {
        left: gradient("rock", strata, share.output),
        right: gradient("grass", vegetation, share.output),
        gradient: ramp("grass cover", flatness, 0.84, 0.97),
    });
    const lift = wire(new MultiplyBlock("snow lift"), { left: flatness, right: setting("snow on flats", 0.8) });
    const depth = wire(new AddBlock("snow depth"), { left: share.output, right: lift.output });
    return wire(new LerpBlock("snow"), {
        left: ground.output,
        right: setting("snow color", Color3.FromHexString("#eef1f5")),
        gradient: ramp("snow cover", depth.output, 1.74, 1.8),
    }).output;
}
