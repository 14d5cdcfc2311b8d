import { checkBytes, checkSides } from "./limits.js";
import type { IDecoded, IRasterGeoreference } from "./raster.js";
import { decodeText } from "./sniff.js";

const keyPattern =
    /^[\s"]*(ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|cellsize|d[xy]|nodata(?:_value)?)["\s,;:=]+(.*)/i;
const missingPattern = /^([+-]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+)|null|na|n\/a|#n\/a|\*)$/i;
const numberPattern = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A value with a decimal point or comma, NaN for a word that means no data, and undefined for anything else. */
function parseValue(word: string): number | undefined {
    const plain = numberPattern.test(word) ? word : word.replace(",", ".").replace("−", "-");
    return numberPattern.test(plain) ? Number(plain) : missingPattern.test(word) ? NaN : undefined;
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
            fields[name] = parseValue(word);
            if (fields[name] === undefined) {
                throw new Error(`${key} must be a number, but it is "${word.slice(0, 40)}".`);
            }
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
    const { nodata = null } = header.fields;
    return {
        width,
        height,
        pixels: isWhole ? Int32Array.from(pixels) : pixels,
        sampleType: isWhole ? "int32" : "float32",
        bitDepth: 32,
        bands: 1,
        hasAlpha: false,
        noData: nodata,
        georeference: georeferenceOf(header),
    };
}

function georeferenceOf({ fields, width, height }: IHeader): IRasterGeoreference {
    const { cellsize, dx = cellsize, dy = cellsize, xllcenter = NaN, yllcenter = NaN } = fields;
    if (!(dx! > 0 && dy! > 0)) {
        throw new Error("The header needs a cellsize above 0.");
    }
    const left = fields.xllcorner ?? (xllcenter - dx! / 2 || 0);
    const bottom = fields.yllcorner ?? (yllcenter - dy! / 2 || 0);
    const top = bottom + height * dy!;
    // The format has no units. These cells would be too small for metres, or the grid is exactly the globe.
    const fitsGlobe = left >= -181 && left + width * dx! <= 361 && bottom >= -91 && top <= 91;
    const isDegrees =
        fitsGlobe && ((dx! < 0.1 && (left !== 0 || bottom !== 0)) || (bottom <= -89 && width * dx! >= 359));
    return { origin: [left, top], pixelSize: [dx!, -dy!], epsg: null, metresPerUnit: isDegrees ? null : 1 };
}
