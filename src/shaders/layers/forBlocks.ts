import { blendLayers } from "./generated/blend.js";
import { coveringLayers, coverPixel } from "./generated/cover.js";
import { groundNoise, noiseFrame, patternFrame } from "./generated/pattern.js";
import { ruledLayers } from "./generated/weights.js";

export const layerFunctions = {
    blendLayers,
    coveringLayers,
    coverPixel,
    groundNoise,
    noiseFrame,
    patternFrame,
    ruledLayers,
};
