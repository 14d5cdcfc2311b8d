const [steps, halvings] = [24, 36];

/**
 * The x at which a projection jumps from one side of its map to the other, or null if it goes all round.
 * @param toTexels along one parallel
 */
export function findCut(period: number, toTexels: (x: number) => number[]): number | null {
    const gapOf = (from: number, to: number): number => {
        const [a, b] = [toTexels(from), toTexels(to)];
        return Math.hypot(a[0] - b[0], a[1] - b[1]) || 0;
    };
    let width = period / steps;
    const gaps = Array.from({ length: steps }, (_, step) => gapOf(step * width, (step + 1) * width));
    const widest = Math.max(...gaps);
    let start = gaps.indexOf(widest) * width;
    for (let turn = 0; turn < halvings; turn++) {
        width /= 2;
        start += gapOf(start, start + width) < gapOf(start + width, start + 2 * width) ? width : 0;
    }
    return gapOf(start, start + width) > widest / 2 ? start : null;
}
