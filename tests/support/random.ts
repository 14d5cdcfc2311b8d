/** A repeatable stream of numbers in [0, 1), from a linear congruential generator. */
export function seeded(seed) {
    let state = Math.imul(seed + 1, 0x9e3779b1);
    const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
    next.between = (low, high) => low + next() * (high - low);
    next.integer = (low, high) => Math.floor(next.between(low, high + 1));
    return next;
}
