import type { IPatch } from "../patch.js";
import { coverAt, nearestTurn, type IChart } from "./chart.js";
import type { IWindow } from "./chartLevel.js";
import { interpolateMesh, type IMesh } from "./mesh.js";
import { WindowSampler } from "./windowSampler.js";

/** What a worker needs of one source to draw it on a patch. */
export interface IDrape {
    readonly chart: IChart;
    readonly windows: IWindow[];
}

export interface IMeshDrape extends IDrape {
    readonly mesh: IMesh;
}

/** Adds a source's channels at one of a patch's samples to `sum`, and returns how much the source shows there. */
export type Painter = (column: number, row: number, sum: Float64Array) => number;

export function meshPainter({ chart, windows, mesh }: IMeshDrape, { left, bottom }: IPatch): Painter {
    const sampler = new WindowSampler(chart, windows[0]);
    const position = new Float64Array(2);
    return (column, row, sum) => {
        interpolateMesh(mesh, left + column, bottom + row, position);
        const u = nearestTurn(chart, position[0]);
        const cover = coverAt(chart, u, position[1]);
        if (cover > 0) {
            sampler.add(u, position[1], 1, sum);
        }
        return cover;
    };
}
