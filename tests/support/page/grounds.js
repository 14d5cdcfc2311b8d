// Height functions for tests.

/** A number in [0, 1) for a pair of whole numbers. */
export function hash(x, z) {
    const mixed = Math.imul(Math.imul(x, 0x27d4eb2d) ^ Math.imul(z, 0x165667b1) ^ 0x5bd1e995, 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0) / 2 ** 32;
}

export const grounds = {
    /** Every level differs from the next at every sample, and heights cross 0: the worst case for cracks. */
    rough: (x, z, spacing) =>
        (hash(Math.round(x * 10), Math.round(z * 10) + Math.round(spacing * 10)) - 0.5) * 3 * spacing,
    cliff: (x, z) => (x + 0.37 * z > 3 ? 1000 : 0) + hash(Math.round(x * 10), Math.round(z * 10)),
    /** Each level leaves out the waves that it cannot carry. */
    hills(x, z, spacing) {
        let height = 0;
        for (let length = 256; length >= 4 * spacing; length /= 2) {
            const turn = (2 * Math.PI) / length;
            height += 0.05 * length * Math.sin(x * turn + length) * Math.sin(z * turn + 2 * length);
        }
        return height;
    },
};
