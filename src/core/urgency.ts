// The abort signal is all that goes along with a load through every layer, so it also tells how urgent the load is.
const ranks = new WeakMap<AbortSignal, () => number>();

/**
 * A load's place in any queue, lowest first. The whole part is one of `priorities`, and the fraction puts coarse and near
 * tiles first. It changes as those who wait for the load come and go. Opening a source comes before all else.
 */
export function rankOf(signal?: AbortSignal): number {
    return (signal && ranks.get(signal)?.()) ?? 0;
}

/** A controller for a load whose rank is, at any moment, what `rank` gives. */
export function rankedController(rank: () => number): AbortController {
    const controller = new AbortController();
    ranks.set(controller.signal, rank);
    return controller;
}
