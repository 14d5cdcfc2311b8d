import { Box, copyBox } from "../../core/box.js";
import { callAll } from "../../core/listen.js";
import { createSamples, type Samples, type Source } from "../../core/source.js";
import { edgesAround } from "../geo/edges.js";
import type { IPatch } from "../patch.js";
import { readBoxAsync } from "../readBox.js";
import { ResidentSource } from "../residentSource.js";
import type { ILoadLimit } from "../tiles/tileStore.js";
import { JobRunner } from "../workers/jobRunner.js";
import { covers, type IChart } from "./chart.js";
import { ChartLevel, type IWindow } from "./chartLevel.js";
import type { IDrapeJob } from "./drape.jobs.js";
import type { IMesh } from "./mesh.js";

/** What a patch takes from one source. */
export interface IPlan {
    readonly drape: IDrapeJob["drapes"][number];
    /** Whether the source shows fully in all of the patch. */
    readonly isWhole: boolean;
}

/** A source, and where it lies on another grid. */
export interface ILayer<Patch extends IPatch = IPatch> {
    readonly source: Source;
    /** Null where the source does not show. */
    plan(patch: Patch): IPlan | null;
    /** Boxes around the grid's samples of level 0 that some of the source's have a part in. */
    reachOf(changed: Box): Box[];
}

/** A job takes a millisecond or two. */
const jobsAhead = 24;

const runner = /* @__PURE__ */ new JobRunner(
    () => import("./generated/drape.worker.js"),
    () => import("./drape.jobs.js"),
    jobsAhead,
);

/** How far a change reaches at a coarse level, in its samples: through the source's filter, and then interpolation. */
const filterReach = 10;
/** Draped tiles are quickly made again from the sources' caches, so few are kept unused. */
export const drapedCacheBytes = 2 ** 24;

/** Many tiles wait for the same download. A user's function, though, is called as a load starts. */
export const loadLimitOver = (sources: readonly Source[]): ILoadLimit => ({
    loads: sources.some((source) => source instanceof ResidentSource) ? 32 : 192,
});

/** A tile loads all that lies under it, so small ones download less. */
export const shapeOver = (sources: readonly Source[]): Pick<Source, "tileSize" | "preload"> => ({
    tileSize: sources[0].kind === "heights" ? 64 : 128,
    preload: sources.some(({ preload }) => preload === "view") ? "view" : "around",
});

/** Has the tiles forgotten that a change to a layer reaches. Returns what stops that. */
export function followLayers<Patch extends IPatch>(
    layers: readonly ILayer<Patch>[],
    forget: (box: Box, filterReach: number) => void,
): () => void {
    const follow = ({ source, reachOf }: ILayer<Patch>): (() => void) =>
        source.onChange((changed) => reachOf(changed).forEach((box) => forget(box, filterReach)));
    return callAll(layers.map(follow));
}

/** @param edges Around the positions of the patch's samples. */
export function planOfMesh(chart: IChart, level: number, mesh: IMesh, edges = edgesAround(mesh.points)): IPlan | null {
    const window = edges[0] <= edges[2] && new ChartLevel(chart, level).windowUnder(edges);
    const isPlaced = (): boolean => mesh.points.every(([u, v]) => Number.isFinite(u + v));
    return window ? { drape: { chart, windows: [window], mesh }, isWhole: covers(chart, edges) && isPlaced() } : null;
}

/** Draws layers of one kind, lowest first, on a patch. Those that are hidden there are not loaded. */
export async function drapeAsync<Patch extends IPatch>(
    layers: readonly ILayer<Patch>[],
    patch: Patch,
    signal: AbortSignal,
): Promise<Samples> {
    const { kind } = layers[0].source;
    const drapes: IDrapeJob["drapes"] = [];
    const reads: Promise<Samples>[] = [];
    for (const layer of [...layers].reverse()) {
        const plan = layer.plan(patch);
        if (plan) {
            const { chart, windows } = plan.drape;
            drapes.unshift(plan.drape);
            reads.push(...windows.map((window) => fillAsync(window, layer.source, chart, signal)));
        }
        // Imagery can be clear anywhere.
        if (plan?.isWhole && kind !== "imagery") {
            break;
        }
    }
    if (!drapes.length) {
        return createSamples(kind, patch.columns * patch.rows);
    }
    runner.preload();
    const transfer = (await Promise.all(reads)).map(({ buffer }) => buffer);
    return runner.runAsync("drape", { kind, patch, drapes }, { signal, transfer });
}

async function fillAsync(window: IWindow, source: Source, chart: IChart, signal: AbortSignal): Promise<Samples> {
    const { level, left, bottom, columns, rows } = window;
    const turn = new ChartLevel(chart, level).columns;
    const boxAt = (first: number): Box => new Box().set(first, bottom, first + columns, bottom + rows);
    if (left + columns <= turn) {
        return (window.samples = await readBoxAsync(source, level, boxAt(left), signal));
    }
    const samples = createSamples(source.kind, columns * rows);
    const copyAsync = async (whole: Box): Promise<void> => {
        const part = new Box().set(0, bottom, turn, bottom + rows).intersectInPlace(whole);
        copyBox(await readBoxAsync(source, level, part, signal), part, samples, whole);
    };
    await Promise.all([copyAsync(boxAt(left)), copyAsync(boxAt(left - turn))]);
    return (window.samples = samples);
}
