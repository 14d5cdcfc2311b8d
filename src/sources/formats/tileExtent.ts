import { Box } from "../../core/box.js";
import { mercator, mercatorSide } from "../geo/mercator.js";
import { originOnMap } from "../geo/place.js";
import type { IOpenOptions } from "../openOptions.js";
import type { ITileSet } from "./tileSet.js";

/** Every tile of the coarsest zoom is fetched before the first picture, so their number is limited. */
const mostTiles = { bounded: 512, unbounded: 64 };
/** Tiles to each side of the origin's, where the world has too many. */
const tilesAroundOrigin = 2;

/** A point of Web Mercator as fractions of its square, from the north-west corner. */
const toFractions = ([x, y]: number[]): number[] => [0.5 + x / mercatorSide, 0.5 - y / mercatorSide];

function extentOfBounds([west, south, east, north]: readonly number[]): Box {
    const [left, top] = toFractions(mercator.forward([west, north]));
    const [right, bottom] = toFractions(mercator.forward([east, south]));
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

/** The part of the world to use, and the point of most interest, as fractions of Web Mercator's square. */
export function extentOf(tiles: ITileSet, minZoom: number, options: IOpenOptions): { extent: Box; middle: number[] } {
    const extent = new Box().set(0, 0, 1, 1);
    if (tiles.bounds && tiles.zooms) {
        // An archive's bounds are those that it was cut with, but it holds whole tiles.
        const count = 2 ** tiles.zooms[1];
        const { min, max } = cellsUnder(extentOfBounds(tiles.bounds), count);
        extent.intersectInPlace(new Box().set(min[0] / count, min[1] / count, max[0] / count, max[1] / count));
    }
    if (options.bounds) {
        extent.intersectInPlace(extentOfBounds(options.bounds));
    }
    if (extent.isEmpty) {
        throw new RangeError("There are no tiles within bounds.");
    }
    const point = options.origin ?? tiles.center;
    const middle = point
        ? toFractions(originOnMap(point, { system: "mercator", projection: mercator, crs: null }))
        : [0, 1].map((axis) => (extent.min[axis] + extent.max[axis]) / 2);
    const count = cellsUnder(extent, 2 ** minZoom).cellCount;
    if (count <= mostTiles[(tiles.bounds ?? options.bounds) ? "bounded" : "unbounded"]) {
        return { extent, middle };
    }
    if (point && !options.bounds) {
        const [x, y] = middle.map((fraction) => (Math.floor(fraction * 2 ** minZoom) + 0.5) / 2 ** minZoom);
        const reach = (tilesAroundOrigin + 0.5) / 2 ** minZoom;
        if (!extent.intersectInPlace(new Box().set(x - reach, y - reach, x + reach, y + reach)).isEmpty) {
            return { extent, middle };
        }
    }
    const cure = options.bounds ? "Lower minZoom, or narrow bounds." : "Set origin or bounds, or lower minZoom.";
    throw new RangeError(`The coarsest zoom, ${minZoom}, has ${count} tiles, which is too many to load. ${cure}`);
}
