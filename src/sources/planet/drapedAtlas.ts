import { callAll } from "../../core/listen.js";
import type { IBody } from "../../core/planet/body.js";
import type { Cube } from "../../core/planet/cube.js";
import type { Samples, SourceShape } from "../../core/source.js";
import { Cache } from "../cache.js";
import { drapeAsync, drapedCacheBytes, filterReach, loadLimitOver, type ILayer } from "../drape/drapeAsync.js";
import type { IFacePatch } from "./facePatch.js";
import { TiledAtlas } from "./tiledAtlas.js";

/** Sources over each other, redrawn on a cube. */
export class DrapedAtlas extends TiledAtlas {
    private readonly stopListening: () => void;

    public constructor(
        private readonly layers: readonly ILayer<IFacePatch>[],
        body: IBody,
        cube: Cube,
        shape: Partial<SourceShape> = {},
    ) {
        const sources = layers.map(({ source }) => source);
        const { kind } = sources[0];
        const preload = sources.some((source) => source.preload === "view") ? "view" : "around";
        // A tile loads all that lies under it, so small ones download less.
        const tileSize = kind === "heights" ? 64 : 128;
        super(
            { ...cube.shapeOn(body, kind), tileSize, preload, ...shape },
            new Cache(drapedCacheBytes),
            loadLimitOver(sources),
        );
        this.stopListening = callAll(
            layers.map(({ source, reachOf }) =>
                source.onChange((changed) => reachOf(changed).forEach((box) => this.forget(box, filterReach))),
            ),
        );
    }

    public override dispose(): void {
        this.stopListening();
        super.dispose();
    }

    protected makeAsync(patch: IFacePatch, signal: AbortSignal): Promise<Samples> {
        return drapeAsync(this.layers, patch, signal);
    }
}
