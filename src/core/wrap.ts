/** The floored modulo, which is never negative. */
export function wrap(index: number, size: number): number {
    return index - Math.floor(index / size) * size;
}
