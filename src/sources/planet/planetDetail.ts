import { Box } from "../../core/box.js";
import type { DerivedSource } from "../../core/derivedSource.js";
import type { Samples, Source } from "../../core/source.js";
import { Cache } from "../cache.js";
import type { IDetailOptions } from "../detail/detailedHeights.js";
import { RefinedSource } from "../detail/refinedSource.js";
import { readBoxAsync } from "../readBox.js";
import { supportOf, type IFacePatch } from "./facePatch.js";
import { reliefJobs } from "./relief/runner.js";
import { patchesSharing, surveyReach } from "./relief/sharedNodes.js";
import { TiledAtlas } from "./tiledAtlas.js";

/** Interpolation reads three samples beyond a cell, and the large octaves' sparse patch can need one more. */
const nodeReach = 4;

/** An atlas with finer levels than `original`, which is disposed with it. */
export function withPlanetDetail(original: Source, options: Required<IDetailOptions>): Source {
    const refinement = { levels: options.levels, reach: nodeReach + surveyReach };
    return new RefinedSource(original, refinement, (whole) => new FineFaces(whole, options));
}

class FineFaces extends TiledAtlas {
    private readonly original: Source;
    private readonly stopListening: () => void;

    public constructor(
        whole: DerivedSource,
        private readonly options: Required<IDetailOptions>,
    ) {
        super(whole, new Cache(), { loads: whole.base.preload === "view" ? 64 : 16 });
        this.original = whole.base;
        this.stopListening = whole.base.onChange((box) => this.forget(whole.fromBase(box)));
    }

    public override dispose(): void {
        this.stopListening();
        super.dispose();
        this.original.dispose();
    }

    protected async makeAsync(patch: IFacePatch, signal: AbortSignal): Promise<Samples> {
        const { levels, seed, strength } = this.options;
        const nodes = supportOf(patch, levels - patch.level, 1);
        const known = await Promise.all(
            patchesSharing(nodes, surveyReach).map(async (part) => {
                const box = new Box().set(part.left, part.bottom, part.left + part.columns, part.bottom + part.rows);
                return { patch: part, heights: (await readBoxAsync(this.original, 0, box, signal)) as Float32Array };
            }),
        );
        const job = { patch, nodes, known, radius: this.body!.radius, seed, strength };
        return reliefJobs.runAsync("detail", job, { signal, transfer: known.map(({ heights }) => heights.buffer) });
    }
}
