import { checkFinite, checkOptions, checkPositive } from "../../core/checks.js";
import type { IBody } from "../../core/planet/body.js";
import type { Cube } from "../../core/planet/cube.js";
import type { IClipmapSource, Samples } from "../../core/source.js";
import { Cache } from "../cache.js";
import type { IFacePatch } from "./facePatch.js";
import type { IPlanetHeightsOptions } from "./planetFunction.js";
import { cubeFor, toBody } from "./radius.js";
import { reliefJobs } from "./relief/runner.js";
import { TiledAtlas } from "./tiledAtlas.js";

/** Options of `CreatePlanetNoiseHeights`. */
export interface IPlanetNoiseOptions extends IPlanetHeightsOptions {
    /** Chooses the world. The default is 0. */
    seed?: number;
    /** The most metres between the finest samples. By default 2, or a ten-millionth of the radius if that is more. */
    spacing?: number;
}

class PlanetNoise extends TiledAtlas {
    public constructor(
        private readonly seed: number,
        body: IBody,
        cube: Cube,
    ) {
        super({ ...cube.shapeOn(body, "heights"), tileSize: 64 }, new Cache(), { loads: 32 });
    }

    protected makeAsync(patch: IFacePatch, signal: AbortSignal): Promise<Samples> {
        return reliefJobs.runAsync("world", { patch, radius: this.body!.radius, seed: this.seed }, { signal });
    }
}

/** A planet's heights, made off the main thread: seas below 0, and continents with plains and belts of mountains. */
export function CreatePlanetNoiseHeights(options: IPlanetNoiseOptions = {}): IClipmapSource {
    const body = toBody(checkOptions(options).radius);
    const { seed = 0, spacing = Math.max(2, body.radius / 1e7) } = options;
    checkFinite("seed", seed);
    checkPositive("spacing", spacing);
    return new PlanetNoise(seed, body, cubeFor(body, spacing));
}
