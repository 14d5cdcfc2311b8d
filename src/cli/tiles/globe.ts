// What tiles in degrees need before they share one grid.
import type { ILayout } from "./mosaic.js";

type Model = ILayout["model"];

const areInDegrees = (tiles: Model[]): boolean =>
    tiles.every(({ georeference }) => georeference!.metresPerUnit === null);
const westOf = (tile: Model): number => tile.georeference!.origin[0];
const stepOf = (tile: Model): number => tile.georeference!.pixelSize[0];

/** Moves the western tiles on by 360°, where they lie nearer to the others that way round. */
export function overDateLine(tiles: Model[]): Model[] {
    const sorted = tiles.toSorted((a, b) => westOf(a) - westOf(b));
    let [east, widest, cut] = [westOf(sorted[0]), 0, -Infinity];
    for (const tile of sorted) {
        [widest, cut] = westOf(tile) - east > widest ? [westOf(tile) - east, westOf(tile)] : [widest, cut];
        east = Math.max(east, westOf(tile) + tile.width * stepOf(tile));
    }
    if (!areInDegrees(tiles) || widest < Math.max(0, westOf(sorted[0]) + 360 - east) + 0.01) {
        return tiles;
    }
    return tiles.map((tile) => {
        const [west, north] = tile.georeference!.origin;
        return west < cut ? { ...tile, georeference: { ...tile.georeference!, origin: [west + 360, north] } } : tile;
    });
}

/** Copernicus, ALOS and SRTM have fewer columns to a degree towards the poles. Such tiles get the finest ones' columns. */
export function withFinestColumns(tiles: Model[]): Model[] {
    const finest = tiles.reduce((best, tile) => (stepOf(tile) < stepOf(best) ? tile : best));
    const step = stepOf(finest);
    return tiles.map((tile) => {
        const ratio = stepOf(tile) / step;
        if (!areInDegrees([tile, finest]) || !(ratio > 1.1 && step > 0)) {
            return tile;
        }
        // Where samples are points, the first lies on a whole degree in every tile, and the corners differ.
        const isOnGrid = (longitude: number): boolean => {
            const columns = (longitude - westOf(finest)) / step;
            return Math.abs(columns - Math.round(columns)) < 0.05;
        };
        const asPoints = westOf(tile) + (stepOf(tile) - step) / 2;
        const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < step / 100;
        const hasPoints = isOnGrid(asPoints) && (isWhole(asPoints + step / 2) || !isOnGrid(westOf(tile)));
        const west = hasPoints ? asPoints : westOf(tile);
        const sharesEdges = hasPoints && isWhole(asPoints + step / 2 + (tile.width - 1) * stepOf(tile));
        const { origin, pixelSize } = tile.georeference!;
        return {
            ...tile,
            width: Math.round(sharesEdges ? (tile.width - 1) * ratio + 1 : tile.width * ratio),
            georeference: { ...tile.georeference!, origin: [west, origin[1]], pixelSize: [step, pixelSize[1]] },
            stretch: { start: (west + step / 2 - westOf(tile)) / stepOf(tile), step: 1 / ratio },
        };
    });
}
