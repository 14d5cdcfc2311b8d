import path from "node:path";
import type { IBakeOptions } from "../arguments.js";
import { listOf } from "../messages.js";
import { openPictureAsync } from "../openPicture.js";
import { overDateLine, withFinestColumns } from "./globe.js";
import { formatOf, type ILayout, type ITile } from "./mosaic.js";
import { isNamedTile } from "./namedLayout.js";

/** How far, in pixels, a tile may lie off the common grid: headers round their numbers. */
const tolerance = 0.05;
const srtmName = /[NS]\d\d(_?)[EW]\d{3}/i;

type Model = ILayout["model"];

function systemOf({ georeference, geoKeys }: Model): string {
    const { epsg, metresPerUnit, wkt } = georeference!;
    const unit = metresPerUnit === null ? "degrees" : `units of ${metresPerUnit} m`;
    return epsg
        ? `EPSG:${epsg}`
        : (wkt ?? `a system in ${unit}${geoKeys?.doubles ? ` with the parameters ${geoKeys.doubles.join(", ")}` : ""}`);
}

/** Lays out tiles by their georeference. */
export async function mapLayoutAsync(files: string[], options: IBakeOptions): Promise<ILayout> {
    const opened: Model[] = [];
    for (const file of files) {
        opened.push(formatOf(file, await openPictureAsync(file, options)));
        const { georeference } = opened.at(-1)!;
        if (georeference?.rotation) {
            throw new Error(`${file} is rotated, so it cannot be joined to others. Make it north-up with gdalwarp.`);
        }
        if (!georeference) {
            const stray = files.find((each) => !isNamedTile(each) && isNamedTile(file)) ?? file;
            throw new Error(`${stray} has no place in the grid: tiles must all be georeferenced, or all named _x0_y0.`);
        }
    }
    const formats = withFinestColumns(overDateLine(opened));
    const model = formats.find(({ sampleType }) => sampleType.startsWith("float")) ?? formats[0];
    const placed = formats.map((format) => placeOnGrid(format, model));
    const [left, top] = (["left", "top"] as const).map((side) =>
        placed.reduce((least, tile) => Math.min(least, tile[side]), 0),
    );
    const tiles = placed.map((tile) => ({ ...tile, left: tile.left - left, top: tile.top - top }));
    const places = new Map<string, string>();
    for (const { file, left, top, width, height } of tiles) {
        const place = [left, top, width, height].join();
        if (places.has(place)) {
            throw new Error(`${places.get(place)} and ${file} cover the same ground. Leave one out.`);
        }
        places.set(place, file);
    }

    // A tile's own edge is exact, where one counted in pixels from another tile is not.
    const origin = [left, top].map((edge, axis) => {
        const first = formats[placed.findIndex((tile) => [tile.left, tile.top][axis] === edge)];
        return first.georeference!.origin[axis];
    }) as [number, number];
    const whole = {
        ...model,
        georeference: { ...model.georeference!, origin },
        noData: model.noData ?? formats.find(({ noData }) => noData !== null)?.noData ?? null,
        isColored: formats.some(({ isColored }) => isColored),
    };
    const holes = [...new Set(holesOf(tiles).map((hole) => nameHole(hole, whole)))];
    return { tiles, model: whole, gaps: holes.length ? `No tile covers ${listOf(holes)}.` : null };
}

function placeOnGrid(format: Model, model: Model): ITile {
    const { file, width, height } = format;
    const [own, grid] = [format.georeference!, model.georeference!];
    if (systemOf(format) !== systemOf(model)) {
        throw new Error(`${file} is in ${systemOf(format)}, but ${model.file} is in ${systemOf(model)}. Use gdalwarp.`);
    }
    const [left, top] = [width, height].map((size, axis) => {
        const start = (own.origin[axis] - grid.origin[axis]) / grid.pixelSize[axis];
        if (Math.abs(own.pixelSize[axis] / grid.pixelSize[axis] - 1) * size > tolerance) {
            const sizes = `${own.pixelSize.join(" × ")}, but ${model.file} has ${grid.pixelSize.join(" × ")}`;
            throw new Error(`${file} has pixels of ${sizes}. Resample it with gdalwarp.`);
        }
        if (Math.abs(start - Math.round(start)) > tolerance) {
            throw new Error(`${file} lies between the pixels of ${model.file}. Resample it with gdalwarp -tap.`);
        }
        return Math.round(start);
    });
    return { file, left, top, width, height, stretch: format.stretch };
}

/** The rectangles, as left, top, right and bottom, that no tile covers. */
function holesOf(tiles: ITile[]): number[][] {
    const edgesOf = (sides: (tile: ITile) => number[]): number[] =>
        [...new Set(tiles.flatMap(sides))].sort((a, b) => a - b);
    const xs = edgesOf(({ left, width }) => [left, left + width]);
    const ys = edgesOf(({ top, height }) => [top, top + height]);
    return ys.slice(1).flatMap((bottom, row) => {
        const across = tiles.filter(({ top, height }) => top < bottom && bottom <= top + height);
        return xs
            .slice(1)
            .map((right, column) => [xs[column], ys[row], right, bottom])
            .filter(([, , right]) => !across.some(({ left, width }) => left < right && right <= left + width));
    });
}

/** The name of the SRTM tile that belongs there, or else its map coordinates. */
function nameHole([left, top, right, bottom]: number[], { file, width, georeference }: Model): string {
    const { origin, pixelSize } = georeference!;
    const onMap = (pixel: number, axis: number): number => +(origin[axis] + pixel * pixelSize[axis]).toPrecision(12);
    const area = `x ${onMap(left, 0)} to ${onMap(right, 0)}, y ${onMap(bottom, 1)} to ${onMap(top, 1)}`;
    if (!srtmName.test(path.basename(file)) || Math.abs(width * pixelSize[0] - 1) > 0.01 || right - left > width) {
        return `the area ${area}`;
    }
    const degrees = (value: number, digits: number, letters: string): string =>
        letters[Number(value < 0)] + String(Math.abs(Math.floor(value))).padStart(digits, "0");
    const [longitude, latitude] = [((onMap((left + right) / 2, 0) + 180) % 360) - 180, onMap((top + bottom) / 2, 1)];
    return path.basename(file).replace(srtmName, `${degrees(latitude, 2, "NS")}$1${degrees(longitude, 3, "EW")}`);
}
