import { guessSystem } from "../geo/mapSystem.js";
import { checkBytes, checkSides } from "./limits.js";
import { parseValue } from "./numbers.js";
import type { IDecoded, IRasterGeoreference } from "./raster.js";
import { decodeText } from "./sniff.js";

/** ESRI's keys, and then GRASS's. */
const keyPattern =
    /^[\s"]*(ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|cellsize|d[xy]|nodata(?:_value)?|byteorder|north|south|east|west|rows|cols|null(?=\s*:)|multiplier|type)["\s,;:=]+(.*)/i;
const synonyms: Record<string, string | undefined> = { rows: "nrows", cols: "ncols", null: "nodata" };

/** GRASS writes angles as 45:30:15N. */
function parseAngle(word: string): number | undefined {
    const [, degrees, minutes = 0, seconds = 0, side] =
        /^([\d.]+)(?::([\d.]+))?(?::([\d.]+))?([NSEW])$/i.exec(word) ?? [];
    return side ? (/[SW]/i.test(side) ? -1 : 1) * (+degrees + +minutes / 60 + +seconds / 3600) : undefined;
}

interface IHeader {
    readonly fields: Record<string, number | undefined>;
    readonly width: number;
    readonly height: number;
    /** Where the values start in the text. */
    readonly end: number;
}

/** Reads the header from the start of the text, and refuses a grid that is too large. */
export function parseAscHeader(text: string, maxBytes: number): IHeader {
    const fields: IHeader["fields"] = {};
    let end = 0;
    for (const { 0: line, index } of text.slice(0, 4096).matchAll(/[^\r\n]+/g)) {
        const [, key, rest] = keyPattern.exec(line) ?? [];
        if (key) {
            const word = rest.replace(/["\s,;]+$/, "");
            const name = key.toLowerCase().replace("centre", "center").replace("_value", "");
            const value = parseValue(word) ?? parseAngle(word);
            if (value === undefined && name !== "byteorder" && name !== "type") {
                throw new Error(`${key} must be a number, but it is "${word.slice(0, 40)}".`);
            }
            fields[synonyms[name] ?? name] = value;
            end = index + line.length;
        }
    }
    const { ncols: width, nrows: height } = fields;
    if (width === undefined || height === undefined) {
        throw new Error("The header needs both ncols and nrows.");
    }
    checkSides(width, height);
    checkBytes(`A grid of ${width} × ${height}`, 4 * width * height, maxBytes);
    return { fields, width, height, end };
}

export function decodeAsc(bytes: Uint8Array, maxBytes: number): IDecoded {
    const text = decodeText(bytes);
    const header = parseAscHeader(text, maxBytes);
    const { width, height } = header;
    const pixels = new Float32Array(width * height);
    // A comma is a decimal mark, unless a word has two of them, or one and a point, or the count says otherwise.
    const start = text.slice(header.end, header.end + 4096);
    const hasCommaSeparators = /,[^\s;]*[,.]|\.[^\s;]*,|,\s/.test(start);
    // eslint-disable-next-line no-control-regex
    const words = hasCommaSeparators ? /[^\s;",\x1a]+/g : /[^\s;"\x1a]+/g;
    words.lastIndex = header.end;
    let count = 0;
    let isWhole = true;
    for (let match; (match = words.exec(text)); count++) {
        const value = parseValue(match[0]);
        if (value === undefined) {
            const line = text.slice(0, match.index).split(/\r\n?|\n/).length;
            throw new Error(`Line ${line} has "${match[0].slice(0, 40)}" where a number should be.`);
        }
        pixels[count] = value;
        isWhole &&= Number.isInteger(value) && Math.abs(value) < 2 ** 24;
    }
    if (count !== pixels.length) {
        throw new Error(`ncols × nrows is ${pixels.length}, but the file has ${count} values.`);
    }
    const { nodata = null, multiplier } = header.fields;
    return {
        width,
        height,
        pixels: isWhole ? Int32Array.from(pixels) : pixels,
        sampleType: isWhole ? "int32" : "float32",
        bitDepth: 32,
        bands: 1,
        hasAlpha: false,
        noData: nodata,
        scale: multiplier,
        georeference: cornerGeoreference(header.fields, width, height),
    };
}

/** The place of a grid from its lower left corner and its cell size, or from its four edges. */
export function cornerGeoreference(fields: IHeader["fields"], width: number, height: number): IRasterGeoreference {
    const { north = NaN, east = NaN, south, west, cellsize } = fields;
    const { dx = cellsize ?? (east - west!) / width, dy = cellsize ?? (north - south!) / height } = fields;
    if (!(dx > 0 && dy > 0)) {
        throw new Error("The header needs a cellsize above 0, or north, south, east and west.");
    }
    const edgeOf = (corner?: number, centre?: number, step = 0): number | undefined =>
        corner ?? (centre === undefined ? undefined : centre - step / 2);
    const [x, y] = [
        edgeOf(fields.xllcorner ?? west, fields.xllcenter, dx),
        edgeOf(fields.yllcorner ?? south, fields.yllcenter, dy),
    ];
    if ((x === undefined) !== (y === undefined)) {
        const [has, lacks] = x === undefined ? "yx" : "xy";
        throw new Error(`The header gives the grid's ${has}, but has no ${lacks}llcorner or ${lacks}llcenter.`);
    }
    const [left, bottom] = [x ?? 0, y ?? 0];
    const top = bottom + height * dy;
    return { origin: [left, top], pixelSize: [dx, -dy], ...guessSystem([left, bottom, left + width * dx, top], dx) };
}
