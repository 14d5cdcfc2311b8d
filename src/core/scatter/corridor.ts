import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { createMapPoint, type MapPoint } from "../mapping.js";
import { isIn, stretchOf } from "./ground.js";
import { purposes } from "./lattice.js";
import type { Placement } from "./placement.js";
import type { Placer } from "./placer.js";
import { random, stir } from "./random.js";

const { floor, max, min } = Math;

/** A candidate that the ground has yet to be asked about. */
export interface ICandidate {
    readonly column: number;
    readonly row: number;
    readonly index: number;
    /** With no height. */
    readonly point: MapPoint;
}

const candidate = { column: 0, row: 0, index: 0, point: createMapPoint() };
const spot = new Box();

/**
 * Visits the candidates that chance keeps within a distance of a line on a face. It takes time for those alone, where
 * `Placer.visit` looks through whole cells. The candidate is reused.
 * @param reach in world units
 */
export function forEachCandidateAlong(
    { lattice, side, ground }: Placer,
    face: Box,
    line: readonly MapPoint[],
    reach: number,
    visit: (candidate: ICandidate) => void,
): void {
    const { squaresPerSide: count, cellSize } = lattice;
    const { point } = candidate;
    // All in squares.
    const [[fromX, fromY], [toX, toY]] = line.map(([x, y]) => [(x / side[0]) * count, (y / side[1]) * count]);
    const [wayX, wayY] = [toX - fromX, toY - fromY];
    const radius = (reach * stretchOf(ground.options.mapping) * count) / cellSize;
    for (let y = floor(min(fromY, toY) - radius); y <= max(fromY, toY) + radius; y++) {
        const start = fromX + wayX * (wayY ? clamp((y - radius - fromY) / wayY, 0, 1) : 0);
        const end = fromX + wayX * (wayY ? clamp((y + 1 + radius - fromY) / wayY, 0, 1) : 1);
        const row = floor(y / count);
        for (let x = floor(min(start, end) - radius); x <= max(start, end) + radius; x++) {
            const column = floor(x / count);
            const shuffle = lattice.shuffleOf(column, row, 0);
            const index = shuffle.indexOf((y - row * count) * count + x - column * count);
            const bits = stir(shuffle.bits, index);
            const cellX = column + lattice.offsetOf(bits, x - column * count, purposes.x);
            const cellY = row + lattice.offsetOf(bits, y - row * count, purposes.y);
            const offsetX = cellX * count - fromX;
            const offsetY = cellY * count - fromY;
            const share = clamp((offsetX * wayX + offsetY * wayY) / (wayX * wayX + wayY * wayY || 1), 0, 1);
            point[0] = cellX * side[0];
            point[1] = cellY * side[1];
            if (
                (offsetX - share * wayX) ** 2 + (offsetY - share * wayY) ** 2 <= radius * radius &&
                isIn(face, point) &&
                random(bits, purposes.chance) < lattice.chanceAt(cellX, cellY)
            ) {
                candidate.column = column;
                candidate.row = row;
                candidate.index = index;
                visit(candidate);
            }
        }
    }
}

/** A candidate's instance, if it is one by the finest data that is at hand there, as a distant one is drawn. */
export function judge(placer: Placer, face: Box, { column, row, index, point }: ICandidate): Placement | null {
    const { needs, ground } = placer;
    let result: Placement | null = null;
    spot.set(point[0], point[1], floor(point[0]) + 1, floor(point[1]) + 1);
    for (let level = min(needs.exactLevel, 0); level < ground.options.query.levelCount; level++) {
        if (needs.has(level, spot, true)) {
            placer.visitCell(column, row, index, index + 1, face, level, (found) => (result = found));
            break;
        }
    }
    return result;
}
