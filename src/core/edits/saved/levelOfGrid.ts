import type { Source } from "../../source.js";
import { gridOf, gridsOf, type SavedGrid } from "./savedGrid.js";

const describe = ([width, height, x, z]: SavedGrid): string =>
    `${width < Infinity ? `${width} × ${height} samples,` : "endless extent, with samples"} ${x} × ${z} apart`;

const isSame = (ours: SavedGrid, theirs: SavedGrid): boolean =>
    ours.every((value, at) => value === theirs[at] || Math.abs(value / theirs[at] - 1) < 1e-9);

/**
 * The level of `heights` whose samples are those of a saved grid: above 0 if it was saved with less detail.
 * @param radius that of the planet which the grid was saved on, if any
 */
export function levelOfGrid(saved: SavedGrid, heights: Source, radius?: number): number {
    const isRound = radius !== undefined;
    if (isRound !== !!heights.body) {
        const [theirs, ours] = isRound ? ["Planet", "Terrain"] : ["Terrain", "Planet"];
        throw new Error(`These edits are for a Clipmap${theirs}, not a Clipmap${ours}. Load them into one of those.`);
    }
    for (let level = 0, scale = 1; level <= heights.addedLevels; level++, scale *= 2) {
        const fits = ([width, height, x, z]: SavedGrid): boolean =>
            isSame([(width - 1) / scale + 1, (height - 1) / scale + 1, x * scale, z * scale], saved);
        if (gridsOf(heights).some(fits)) {
            return level;
        }
    }
    if (isRound) {
        const [what, theirs, ours] = isSame([radius], [heights.body!.radius])
            ? ["spacing", +saved[2].toPrecision(3), +heights.spacing.x.toPrecision(3)]
            : ["radius", radius, heights.body!.radius];
        throw new Error(
            `These edits are for heights of a planet with a ${what} of ${theirs} m, but this one's is ${ours} m.`,
        );
    }
    throw new Error(`These edits are for heights of ${describe(saved)}, but these have ${describe(gridOf(heights))}.`);
}
