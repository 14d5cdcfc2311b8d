import type { Box } from "../../core/box.js";
import { check } from "../../core/checks.js";
import { DerivedSource } from "../../core/derivedSource.js";
import { asSource, type IClipmapSource, type Samples, type Source, type SourceShape } from "../../core/source.js";
import { Cache } from "../cache.js";
import {
    drapeAsync,
    drapedCacheBytes,
    followLayers,
    loadLimitOver,
    shapeOver,
    type ILayer,
} from "../drape/drapeAsync.js";
import { scaledLayer } from "../drape/scaledLayer.js";
import { alignMaps } from "../geo/alignMaps.js";
import { onMap } from "../geo/onMap.js";
import type { IFileSource } from "../openOptions.js";
import { patchOf } from "../patch.js";
import { TiledSource } from "../tiles/tiledSource.js";
import { FinerLayer } from "./finerLayer.js";
import { checkOrder } from "./order.js";
import { partsOf, rememberParts } from "./parts.js";

const longestSide = 2 ** 30;

/** A mosaic on the flat map of its base. */
class FlatMosaic extends TiledSource {
    private readonly layers: readonly ILayer[];
    private readonly stopListening: () => void;

    public constructor(parts: readonly Source[]) {
        const [base, ...others] = parts.map((part, at) => onMap(nameAt(at), part));
        const finer = others.map((source) => new FinerLayer(source, base));
        const wanted = Math.ceil(Math.log2(Math.max(1, ...finer.map(({ ratio }) => ratio))) - 0.01);
        const levels = Math.max(
            0,
            Math.min(wanted, Math.floor(Math.log2(longestSide / Math.max(base.width, base.height)))),
        );
        super(
            { ...finerShape(base, 2 ** levels), ...shapeOver(parts) },
            new Cache(drapedCacheBytes),
            loadLimitOver(parts),
        );
        this.layers = [scaledLayer(base, levels), ...finer.map((each) => each.layerOn(levels))];
        this.stopListening = followLayers(this.layers, (box, reach) => this.forget(box, reach));
    }

    public override alignByMap(heights: Source): Source | null {
        return alignMaps(this, heights);
    }

    public override dispose(): void {
        this.stopListening();
        super.dispose();
    }

    protected loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        return drapeAsync(this.layers, patchOf(level, box), signal);
    }
}

/** The same ground, with `scale` samples for each of the base's along each axis. */
function finerShape(base: Source, scale: number): Omit<SourceShape, "tileSize"> {
    const { kind, wraps, georeference, placement, format } = base;
    const [width, height] = [base.width, base.height].map(
        (size) => (size - +format.hasPoints) * scale + +format.hasPoints,
    );
    const spacing = { x: base.spacing.x / scale, z: base.spacing.z / scale };
    const shift = format.hasPoints ? 0 : (1 - scale) / 2;
    const corner = { ...placement, x: placement.x + shift * spacing.x, z: placement.z + shift * spacing.z };
    return {
        kind,
        width,
        height,
        spacing,
        placement: corner,
        wraps,
        georeference,
        spacingAliases: base.spacingAliases,
    };
}

const nameAt = (index: number): string => `Source ${index} of the mosaic`;

/**
 * Sources of one kind over each other, as one: each fades into those before it at its edges. On a flat terrain it has
 * the base's map and extent, at the finest spacing. The base may also be a planet's function or noise.
 * It follows their changes. Disposing it leaves them open.
 */
export function CreateMosaic(sources: readonly IClipmapSource[]): IFileSource {
    check(Array.isArray(sources) && sources.length > 0, "The first argument", "an array: [base, ...finer]", sources);
    const given = sources.map((source, at) => asSource(nameAt(at), source));
    given.forEach((source, at) => {
        check(source.kind === given[0].kind, nameAt(at), `${given[0].kind}, as the base is`, source.kind);
        check(!source.body || !at, nameAt(at), "a map, as only the base can be a generated planet", "a planet's");
        if (!source.body) {
            onMap(nameAt(at), source);
        }
    });
    checkOrder(given);
    const parts = given.flatMap(partsOf);
    // Only a planet can take the first kind, and it draws the parts itself.
    return rememberParts(parts[0].body ? new DerivedSource(parts[0]) : new FlatMosaic(parts), parts);
}
