/** How far a flat looks for the step that shows it to be a rounded-off slope. */
const terraceReach = 4;

/** Samples that `findLand` reads around each that it judges. */
export const waterReach = terraceReach + 1;

/**
 * 0 for each sample of water and 1 for the rest. Water is any 3 × 3 samples of one height, unless ground just one
 * whole metre lower lies near: that is a gentle slope in a file of integers.
 */
export function findLand(heights: Float64Array, width: number): Uint8Array {
    const land = new Uint8Array(heights.length).fill(1);
    const countNear = (at: number, reach: number, height: number): number => {
        let count = 0;
        for (let row = at - reach * width; row <= at + reach * width; row += width) {
            for (let other = row - reach; other <= row + reach; other++) {
                count += +(heights[other] === height);
            }
        }
        return count;
    };
    for (let y = terraceReach; y < heights.length / width - terraceReach; y++) {
        for (let at = y * width + terraceReach; at < (y + 1) * width - terraceReach; at++) {
            const height = heights[at];
            const isFlat = height === heights[at + 1] && countNear(at, 1, height) === 9;
            if (isFlat && !(Number.isInteger(height) && countNear(at, terraceReach, height - 1) > 0)) {
                for (let row = at - width; row <= at + width; row += width) {
                    land[row - 1] = land[row] = land[row + 1] = 0;
                }
            }
        }
    }
    return land;
}
