import { fillHoles } from "../../core/fillHoles.js";
import { resample as resampleGrid } from "../../core/resampleGrid.js";
import type { ITaps } from "../../core/resampleTaps.js";
import type { Samples, SourceKind } from "../../core/source.js";
import { warp as warpGrid, type IWarp } from "../../core/warp.js";
import { toSamples, type IWindow } from "../formats/samples.js";

export const convert = toSamples;

export function resample({ kind, window, x, y }: { kind: SourceKind; window: IWindow; x: ITaps; y: ITaps }): Samples {
    return resampleGrid(kind, toSamples(window), window.width, x, y);
}

export function fill({ heights, width, guess }: { heights: Samples; width: number; guess: Samples }): Samples {
    return fillHoles(heights, width, guess);
}

export function warp({ kind, window, where }: { kind: SourceKind; window: Samples; where: IWarp }): Samples {
    return warpGrid(kind, window, where);
}
