// GeoJSON should be cut at the date line, but tracks, and shapes that were drawn on a globe, often are not.
import type { CutTest } from "../features/featurePacker.js";

/** A step between two places this near to the date line, in degrees, goes over it and not round the globe. */
const nearLine = 30;
/** Files round the ends of a cut, as to 179.99999 or −89.999. */
const [onLine, onPole] = [1e-4, 2e-3];

const fromLine = (longitude: number): number => Math.abs((Math.abs(longitude) % 360) - 180);
const isAtPole = (latitude: number): boolean => Math.abs(latitude) > 90 - onPole;

/** Makes a path's longitudes continuous where it steps over the date line. Gives the degrees added to its last. */
export function unwrapInPlace(path: number[], isRing: boolean): number {
    const { length } = path;
    const isBeside = (at: number): boolean => fromLine(path[at]) >= onLine && fromLine(path[at]) <= nearLine;
    let shift = 0;
    for (let at = 2; at < length; at += 2) {
        const step = path[at] + shift - path[at - 2];
        if (Math.abs(step) >= 360 - 2 * nearLine && !(isAtPole(path[at - 1]) && isAtPole(path[at + 1]))) {
            // From −180 to 180 is the side of a band round the globe, unless the path comes from beside it and goes on so.
            const isFullTurn = Math.abs(step) > 360 - 2 * onLine;
            const [before, after] = [
                isRing && at === 2 ? length - 4 : at - 4,
                isRing && at === length - 2 ? 2 : at + 2,
            ];
            const isOver = isFullTurn
                ? isBeside(before) && isBeside(after)
                : fromLine(path[at]) <= nearLine && fromLine(path[at - 2]) <= nearLine;
            shift -= isOver ? 360 * Math.sign(step) : 0;
        }
        path[at] += shift;
    }
    return shift;
}

/** Unwraps a closed ring, and takes one that goes round the globe over the nearer pole. Says which edges are only cuts. */
export function layRingInPlace(ring: number[]): CutTest {
    if (!unwrapInPlace(ring, true)) {
        return isCut;
    }
    const [start, end, latitude] = [ring[0], ring.at(-2)!, ring[1]];
    const pole = ring.reduce((sum, value, at) => sum + (at % 2) * value, 0) < 0 ? -90 : 90;
    ring.push(end, pole, start, pole, start, latitude);
    return (x0, y0, x1, y1) => isCut(x0, y0, x1, y1) || (x0 === x1 && (y0 === pole || y1 === pole));
}

const isCut: CutTest = (x0, y0, x1, y1) =>
    (Math.abs(x0 - x1) < 2 * onLine && fromLine(x0) < onLine) || (isAtPole(y0) && isAtPole(y1));
