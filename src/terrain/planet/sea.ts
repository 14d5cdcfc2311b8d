import { DivideBlock } from "@babylonjs/core/Materials/Node/Blocks/divideBlock.js";
import { constant, gradient, wire } from "../graph.js";
import { ramp } from "../groundColor.js";
import type { Sea } from "../terrainGraph.js";

/** By the share of the way down to `deep` metres. */
const colors = { 0: "#4b8088", 0.02: "#2c6076", 0.2: "#1c4464", 1: "#142f52" };
const deep = 2000;

/** Clear for its first metre, and darker with depth. */
export const sea: Sea = ({ seaDepth }) => {
    const share = wire(new DivideBlock("depth share"), { left: seaDepth, right: constant("deep", deep) });
    return { color: gradient("sea", colors, share.output), cover: ramp("sea cover", seaDepth, 0, 1) };
};
