import type { Source } from "../../core/source.js";

const mosaics = new WeakMap<Source, readonly Source[]>();

export function rememberParts(mosaic: Source, parts: readonly Source[]): Source {
    mosaics.set(mosaic, parts);
    return mosaic;
}

/** What a mosaic is made of, lowest first, so that a planet resamples each only once. Any other source is its one part. */
export const partsOf = (source: Source): readonly Source[] => mosaics.get(source) ?? [source];
