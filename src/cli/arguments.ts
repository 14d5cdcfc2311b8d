import { parseArgs } from "node:util";
import { check } from "../core/checks.js";
import type { ISpacing } from "../core/source.js";
import type { IRasterOptions, SampleType } from "../sources/formats/raster.js";
import { heightEncodings, type HeightEncoding } from "../sources/formats/samples.js";

export const usage = `Usage:
  babylon-clipmaps info FILE [options]               Print a raster's format, size, spacing and statistics
  babylon-clipmaps bake INPUT... -o OUT.tif [options]
      Write a Cloud-Optimized GeoTIFF from a heightmap, an image, or a grid of tiles (files, a folder or a zip)

Options of info:
  --json                 Print JSON
  --at COL,ROW           Also print this sample; 0,0 is the top left. Can be repeated

Options of bake:
  -o, --output FILE      The file to write
  -f, --force            Replace it if it exists
  -q, --quiet            Print only warnings and errors
  --spacing X[xZ]        Metres from one sample to the next, such as 2 or 2x3.5
  --min-height METRES    The height of value 0
  --max-height METRES    The height of the largest integer, or of the float 1
  --flip-y               Tiles named _y0 are the southern row, not the northern
  --shared-edges         Neighbouring named tiles repeat their border samples
  --ignore-seams         Join named tiles as the options say, however badly their borders fit
  --allow-missing        Leave the place of a missing tile without data
  --data                 Channels are independent data, such as splat weights, and not a colour
  --imagery              Colours are a picture, however much they look like encoded heights

Options of both:
  --encoding E           Colours are heights: terrarium, terrain-rgb, gsi or luminance
  --channel C            Read one channel: R, G, B, A, a band from 0, or a name in an EXR
  --no-side-files        Leave out any header, world file or .prj beside the input
  --no-data VALUE        The value that means no data
  --width N, --height N  The size of a RAW file that is not square
  --sample-type T        The values of a RAW file: uint8, uint16, int16, float32 and so on
  --big-endian, --little-endian   The byte order of a RAW file
  -h, --help             Print this
  -v, --version          Print the version`;

export interface IReadOptions extends IRasterOptions {
    encoding?: HeightEncoding;
    noData?: number;
}

export interface IInfoOptions extends IReadOptions {
    json?: boolean;
    at: { col: number; row: number }[];
}

export interface IBakeOptions extends IReadOptions {
    output: string;
    force?: boolean;
    quiet?: boolean;
    spacing?: ISpacing;
    minHeight?: number;
    maxHeight?: number;
    flipY?: boolean;
    sharedEdges?: boolean;
    ignoreSeams?: boolean;
    allowMissing?: boolean;
    data?: boolean;
    imagery?: boolean;
}

const flag = { type: "boolean" } as const;
const text = { type: "string" } as const;
const readFlags = {
    encoding: text,
    channel: text,
    "no-side-files": flag,
    "no-data": text,
    width: text,
    height: text,
    "sample-type": text,
    "big-endian": flag,
    "little-endian": flag,
};
const infoFlags = { ...readFlags, json: flag, at: { ...text, multiple: true } } as const;
const bakeFlags = {
    ...readFlags,
    output: { ...text, short: "o" },
    force: { ...flag, short: "f" },
    quiet: { ...flag, short: "q" },
    spacing: text,
    "min-height": text,
    "max-height": text,
    "flip-y": flag,
    "shared-edges": flag,
    "allow-missing": flag,
    "ignore-seams": flag,
    data: flag,
    imagery: flag,
};

/** parseArgs takes a negative number after a flag for another flag. */
function joinNegatives(args: string[]): string[] {
    return args
        .join("\0")
        .replace(/(?<=(?:^|\0)--[a-z-]+)\0(?=-[\d.])/g, "=")
        .split("\0")
        .filter(Boolean);
}

function toNumber(name: string, word: string | undefined): number | undefined {
    if (word === undefined) {
        return undefined;
    }
    // 1,500 is one and a half to some, and fifteen hundred to others.
    check(!/^[+-]?[1-9]\d{0,2},\d{3}$/.test(word), `--${name}`, "written with a decimal point or none", word);
    const plain = word.trim().replace(",", ".").replace("−", "-");
    const isNumber = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain) && Number.isFinite(Number(plain));
    check(isNumber, `--${name}`, "a number", word);
    return Number(plain);
}

function toSpacing(word: string): ISpacing {
    const parts = word.split(/[x×]/i).map((part) => toNumber("spacing", part)!);
    const isValid = parts.length <= 2 && parts.every((part) => part > 0 && part < Infinity);
    check(isValid, "--spacing", "a number above 0, or two as in 2x3.5", word);
    return { x: parts[0], z: parts.at(-1)! };
}

type ReadValues = ReturnType<typeof parseArgs<{ options: typeof readFlags }>>["values"];

function readOptionsOf(values: ReadValues): IReadOptions {
    const encoding = values.encoding?.toLowerCase() as HeightEncoding | undefined;
    const isKnown = encoding === undefined || Object.hasOwn(heightEncodings, encoding);
    check(isKnown, "--encoding", "terrarium, terrain-rgb, gsi or luminance", values.encoding);
    if (values["big-endian"] && values["little-endian"]) {
        throw new Error("Pass --big-endian or --little-endian, not both.");
    }
    return {
        encoding,
        channel: /^\d+$/.test(values.channel ?? "") ? Number(values.channel) : values.channel,
        sideFiles: !values["no-side-files"],
        noData: /^nan$/i.test(values["no-data"] ?? "") ? NaN : toNumber("no-data", values["no-data"]),
        width: toNumber("width", values.width),
        height: toNumber("height", values.height),
        sampleType: values["sample-type"]?.toLowerCase() as SampleType | undefined,
        bigEndian: values["little-endian"] ? false : values["big-endian"],
    };
}

export function parseInfo(args: string[]): [file: string, options: IInfoOptions] {
    const { values, positionals } = parseArgs({
        args: joinNegatives(args),
        options: infoFlags,
        allowPositionals: true,
    });
    if (positionals.length !== 1) {
        throw new Error(`info takes one file, but it was given ${positionals.length}.`);
    }
    const at = (values.at ?? []).map((word) => {
        const match = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(word);
        check(match !== null, "--at", "a column and a row, as in 10,20", word);
        return { col: Number(match[1]), row: Number(match[2]) };
    });
    return [positionals[0], { ...readOptionsOf(values), json: values.json, at }];
}

export function parseBake(args: string[]): [inputs: string[], options: IBakeOptions] {
    const { values, positionals } = parseArgs({
        args: joinNegatives(args),
        options: bakeFlags,
        allowPositionals: true,
    });
    const { output, force, quiet, spacing, data, imagery } = values;
    if (!positionals.length || !output) {
        throw new Error("bake needs an input and an output, as in: bake heights.r16 -o heights.tif");
    }
    const options = {
        ...readOptionsOf(values),
        ...{ output, force, quiet, data, imagery },
        spacing: spacing === undefined ? undefined : toSpacing(spacing),
        minHeight: toNumber("min-height", values["min-height"]),
        maxHeight: toNumber("max-height", values["max-height"]),
        flipY: values["flip-y"],
        sharedEdges: values["shared-edges"],
        ignoreSeams: values["ignore-seams"],
        allowMissing: values["allow-missing"],
    };
    const { minHeight = 0, maxHeight } = options;
    check(maxHeight === undefined || maxHeight > minHeight, "--max-height", `above ${minHeight}`, maxHeight);
    const kinds = Object.entries({ data, encoding: options.encoding, imagery }).filter(([, isGiven]) => isGiven);
    if (kinds.length > 1) {
        throw new Error(`Pass --${kinds[0][0]} or --${kinds[1][0]}, not both.`);
    }
    return [positionals, options];
}
