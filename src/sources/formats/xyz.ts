import { checkBytes, checkSides } from "./limits.js";
import { withGuessedSystem } from "./mapGrid.js";
import { parseValue } from "./numbers.js";
import type { IDecoded } from "./raster.js";
import { decodeText, looksLikePoint } from "./sniff.js";

/** What a header calls each of the three columns. */
const columnNames = [
    /^(x|lon|lng|e$|east|rechts)|_(x|lon\w*)$/i,
    /^(y|lat|n$|north|hoch)|_(y|lat\w*)$/i,
    /^(z|h$|height|elev|alt|h[öo]e?he|val|grid_code)|_z$/i,
];
/** How far, in cells, a point may lie off its grid, as its coordinates are rounded. */
const tolerance = 0.15;
/** A grid can lack the points beyond a border. With fewer than this share, it is no grid. */
const leastShare = 0.01;

const noGrid = "Its points do not lie on a regular grid. Make one of them with gdal_grid.";

/** Reads lines of x, y and height, in any order. A point that is left out has no data. */
export function decodeXyz(bytes: Uint8Array, maxBytes: number): IDecoded {
    const [xs, ys, zs] = readColumns(decodeText(bytes));
    const [across, down] = [axisOf(xs), axisOf(ys)];
    const [width, height] = [across.count, down.count];
    if (!(zs.length >= leastShare * width * height)) {
        throw new Error(noGrid);
    }
    checkSides(width, height);
    checkBytes(`A grid of ${width} × ${height}`, 4 * width * height, maxBytes);
    const pixels = new Float32Array(width * height).fill(NaN);
    zs.forEach((z, point) => {
        const at = (height - 1 - down.indexOf(ys[point])) * width + across.indexOf(xs[point]);
        if (pixels[at] === pixels[at] && pixels[at] !== Math.fround(z)) {
            throw new Error(`It has two heights for the point ${xs[point]}, ${ys[point]}.`);
        }
        pixels[at] = z;
    });
    const grid = {
        origin: [across.first - across.step / 2, down.first + (height - 0.5) * down.step],
        pixelSize: [across.step, -down.step],
    } as const;
    const format = { sampleType: "float32", bitDepth: 32, bands: 1, hasAlpha: false, noData: null } as const;
    return { width, height, pixels, ...format, georeference: withGuessedSystem(grid, width, height) };
}

/** A comma is a decimal mark where something else parts the columns. */
function splitterFor(line: string): (line: string) => string[] {
    const byBlanks = line.split(/[\s;|"]+/).filter(Boolean);
    const separators =
        byBlanks.length >= 3 && !byBlanks.some((word) => /,$|^,/.test(word)) ? /[^\s;|"]+/g : /[^\s;|",]+/g;
    return (each) => each.match(separators) ?? [];
}

function readColumns(text: string): number[][] {
    const columns: number[][] = [[], [], []];
    let header = "";
    let layout: { split: (line: string) => string[]; order: number[]; count: number } | undefined;
    // eslint-disable-next-line no-control-regex
    for (const { 0: line, index } of text.matchAll(/[^\r\n\x1a]+/g)) {
        if (/^[\s,;"]*$|^\s*(#|\/\/)/.test(line) || (!layout && !looksLikePoint(line))) {
            // A line of units can follow the names.
            header = namesAxes(line) || !namesAxes(header) ? line : header;
            continue;
        }
        if (!layout) {
            const split = splitterFor(line);
            const count = split(line).length;
            layout = { split, count, order: orderOf(header, count) };
        }
        const words = layout.split(line);
        // A spreadsheet leaves the cell of a missing height empty.
        if (words.length === layout.order[2] && /[\d"][,;\t]\s*$/.test(line) && !/[,;]\s*[,;]/.test(line)) {
            words.push("nan");
        }
        for (let axis = 0; axis < 3; axis++) {
            const value = parseValue(words[layout.order[axis]] ?? "");
            if (value === undefined || words.length !== layout.count || (axis < 2 && !Number.isFinite(value))) {
                const number = text.slice(0, index).split(/\r\n?|\n/).length;
                throw new Error(`Line ${number} has "${line.slice(0, 40)}" where x, y and a height should be.`);
            }
            columns[axis].push(value);
        }
    }
    return columns;
}

const namesIn = (line: string): string[] => line.replace(/\(.*?\)|\[.*?\]/g, "").match(/[\p{L}\d_]+/gu) ?? [];

const namesAxes = (line: string): boolean =>
    columnNames.slice(0, 2).every((pattern) => namesIn(line).some((name) => pattern.test(name)));

/** Which of the columns hold x, y and height. */
function orderOf(header: string, count: number): number[] {
    // pandas leaves its first column, the index, without a name.
    const names = [...(/^("")?[,;\t]/.test(header) && namesIn(header).length < count ? [""] : []), ...namesIn(header)];
    const order = columnNames.map((pattern) => names.findIndex((name) => pattern.test(name)));
    if (names.length === count && !order.slice(0, count === 3 ? 2 : 3).includes(-1)) {
        return count === 3 ? [order[0], order[1], 3 - order[0] - order[1]] : order;
    }
    if (count !== 3) {
        throw new Error(
            `Its first point has ${count} columns, and there is no header that names x, y and z among them.`,
        );
    }
    return [0, 1, 2];
}

function axisOf(values: number[]): { first: number; step: number; count: number; indexOf(value: number): number } {
    const sorted = Float64Array.from(new Set(values)).sort();
    const gaps = sorted.slice(1).map((value, at) => value - sorted[at]);
    if (!gaps.length) {
        throw new Error(noGrid);
    }
    // Rounded coordinates make gaps unequal, so cells are counted gap by gap, and the step comes from the whole span.
    const usual = gaps.slice().sort()[(gaps.length - 1) >> 1];
    const count = gaps.reduce((sum, gap) => sum + Math.round(gap / usual), 1);
    const [first] = sorted;
    const step = (sorted.at(-1)! - first) / (count - 1);
    const indexOf = (value: number): number => Math.round((value - first) / step);
    if (!sorted.every((value) => Math.abs((value - first) / step - indexOf(value)) < tolerance)) {
        throw new Error(noGrid);
    }
    return { first, step, count, indexOf };
}
