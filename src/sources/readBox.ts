import type { Box } from "../core/box.js";
import { withBoxLoadedAsync } from "../core/loadBox.js";
import { createSamples, type Samples, type Source } from "../core/source.js";

/** A bad function fails in other words at each place, and one report is enough. */
const firstThrown = new WeakMap<Source, unknown>();

/**
 * Reads a box for the load of a tile that is made from it. Fails at a passing fault too, so that the tile's own readers
 * hear of it, and it is tried again.
 */
export function readBoxAsync(source: Source, level: number, box: Box, signal: AbortSignal): Promise<Samples> {
    const read = (): Samples => {
        const samples = createSamples(source.kind, box.cellCount);
        try {
            source.read(level, box, samples);
        } catch (error) {
            firstThrown.set(source, firstThrown.get(source) ?? error);
            throw firstThrown.get(source);
        }
        return samples;
    };
    return new Promise((resolve, reject) =>
        withBoxLoadedAsync(source, level, box, signal, read, reject).then(resolve, reject),
    );
}
