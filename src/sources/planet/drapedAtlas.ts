import type { IBody } from "../../core/planet/body.js";
import type { Cube } from "../../core/planet/cube.js";
import type { Samples, Source } from "../../core/source.js";
import { Cache } from "../cache.js";
import {
    drapeAsync,
    drapedCacheBytes,
    followLayers,
    loadLimitOver,
    shapeOver,
    type ILayer,
} from "../drape/drapeAsync.js";
import type { IFacePatch } from "./facePatch.js";
import { TiledAtlas } from "./tiledAtlas.js";

/** Sources over each other, redrawn on a cube. */
export class DrapedAtlas extends TiledAtlas {
    private readonly stopListening: () => void;

    /** @param owned Sources that were made for it, and are disposed with it. */
    public constructor(
        private readonly layers: readonly ILayer<IFacePatch>[],
        body: IBody,
        cube: Cube,
        private readonly owned: readonly Source[] = [],
        addedLevels = 0,
    ) {
        const sources = layers.map(({ source }) => source);
        const shape = { ...cube.shapeOn(body, sources[0].kind), ...shapeOver(sources), addedLevels };
        super(shape, new Cache(drapedCacheBytes), loadLimitOver(sources));
        this.stopListening = followLayers(layers, (box, reach) => this.forget(box, reach));
    }

    public override dispose(): void {
        this.stopListening();
        super.dispose();
        this.owned.forEach((source) => source.dispose());
    }

    protected makeAsync(patch: IFacePatch, signal: AbortSignal): Promise<Samples> {
        return drapeAsync(this.layers, patch, signal);
    }
}
