import * as grids from "../../core/resampleGrid.js";
import type { ITaps } from "../../core/resampleTaps.js";
import type { Samples, SourceKind } from "../../core/source.js";
import { toSamples, type IWindow } from "../formats/samples.js";

export const convert = toSamples;

export function resample({ kind, window, x, y }: { kind: SourceKind; window: IWindow; x: ITaps; y: ITaps }): Samples {
    return grids.resample(kind, toSamples(window), window.width, x, y);
}

export function fill({ heights, width, guess }: { heights: Samples; width: number; guess: Samples }): Samples {
    return grids.fillHoles(heights, width, guess);
}

export function warp({ kind, window, where }: { kind: SourceKind; window: Samples; where: grids.IWarp }): Samples {
    return grids.warp(kind, window, where);
}
