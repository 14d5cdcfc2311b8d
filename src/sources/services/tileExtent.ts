import { Box } from "../../core/box.js";
import { mercator, mercatorSide } from "../geo/mercator.js";
import { originOnMap, unwrapped } from "../geo/place.js";
import type { IOpenOptions } from "../openOptions.js";
import type { ITileSet } from "./tiles.js";

/** Every tile of the coarsest zoom is fetched before the first picture, so their number is limited. */
const mostTiles = { bounded: 512, unbounded: 64 };
/** Tiles to each side of the origin's, where the world has too many. */
const tilesAroundOrigin = 2;

/** A point of Web Mercator as fractions of its square, from the north-west corner. */
const toFractions = ([x, y]: number[]): number[] => [0.5 + x / mercatorSide, 0.5 - y / mercatorSide];

/** It starts within the square, and reaches beyond its east side where the bounds cross the date line. */
function extentOfBounds(bounds: readonly number[]): Box {
    const [west, south, east, north] = unwrapped(bounds);
    const [left, top] = toFractions(mercator.forward([west, north]));
    const [right, bottom] = toFractions(mercator.forward([east, south]));
    const turns = Math.floor(left + 1e-6);
    return right - left >= 1
        ? new Box().set(0, top, 1, bottom)
        : new Box().set(Math.max(0, left - turns), top, right - turns, bottom);
}

/** What two extents share, on whichever turn of the globe that is most. */
function shared(a: Box, b: Box): Box {
    const [top, bottom] = [Math.max(a.min[1], b.min[1]), Math.min(a.max[1], b.max[1])];
    const spans = [0, 1, -1].map((turns) => [
        Math.max(a.min[0], b.min[0] + turns),
        Math.min(a.max[0], b.max[0] + turns),
    ]);
    const [left, right] =
        a.size(0) >= 1
            ? [b.min[0], b.max[0]]
            : b.size(0) >= 1
              ? [a.min[0], a.max[0]]
              : spans.reduce((most, span) => (span[1] - span[0] > most[1] - most[0] ? span : most));
    return new Box().set(left, top, right, bottom);
}

/** The cells that an extent touches, when the world's square is `count` cells wide. */
export function cellsUnder({ min, max }: Box, count: number): Box {
    // Bounds that lie on a tile's edge come rounded to seven decimals of a degree.
    const slack = Math.min(0.01, count * 4e-9);
    const [left, top] = min.map((fraction) => Math.floor(fraction * count + slack));
    const [right, bottom] = max.map((fraction) => Math.ceil(fraction * count - slack));
    return new Box().set(left, top, Math.max(right, left + 1), Math.max(bottom, top + 1));
}

/** Where there are tiles within bounds, as fractions of Web Mercator's square. */
export function extentWithin(tiles: ITileSet, bounds?: readonly number[]): Box {
    let extent = new Box().set(0, 0, 1, 1);
    if (tiles.bounds) {
        // An archive's bounds are those that it was cut with, but it holds whole tiles.
        const count = 2 ** (tiles.maxZoom ?? 22);
        const { min, max } = cellsUnder(extentOfBounds(tiles.bounds), count);
        extent = shared(extent, new Box().set(min[0] / count, min[1] / count, max[0] / count, max[1] / count));
    }
    if (bounds) {
        extent = shared(extent, extentOfBounds(bounds));
    }
    if (extent.isEmpty) {
        throw new RangeError("There are no tiles within bounds.");
    }
    return extent;
}

/** The part of the world to use, and the point of most interest, as fractions of Web Mercator's square. */
export function extentOf(tiles: ITileSet, minZoom: number, options: IOpenOptions): { extent: Box; middle: number[] } {
    const extent = extentWithin(tiles, options.bounds);
    const point = options.origin ?? tiles.center;
    const middle = point
        ? toFractions(originOnMap(point, { kind: "mercator", projection: mercator, crs: null }))
        : [0, 1].map((axis) => (extent.min[axis] + extent.max[axis]) / 2);
    middle[0] += middle[0] + 1 <= extent.max[0] ? 1 : 0;
    const count = cellsUnder(extent, 2 ** minZoom).cellCount;
    if (count <= mostTiles[(tiles.bounds ?? options.bounds) ? "bounded" : "unbounded"]) {
        return { extent, middle };
    }
    if (point && !options.bounds) {
        const [x, y] = middle.map((fraction) => (Math.floor(fraction * 2 ** minZoom) + 0.5) / 2 ** minZoom);
        const reach = (tilesAroundOrigin + 0.5) / 2 ** minZoom;
        const turns = Math.floor(x - reach);
        const around = shared(extent, new Box().set(x - reach - turns, y - reach, x + reach - turns, y + reach));
        if (!around.isEmpty) {
            return { extent: around, middle: [middle[0] - Math.floor(middle[0] - around.min[0]), middle[1]] };
        }
    }
    const cure = options.bounds ? "Lower minZoom, or narrow bounds." : "Set origin or bounds, or lower minZoom.";
    throw new RangeError(`The coarsest zoom, ${minZoom}, has ${count} tiles, which is too many to load. ${cure}`);
}
