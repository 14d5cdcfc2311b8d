import { metresIn } from "../geo/mapSystem.js";
import { checkSides } from "./limits.js";
import { cornerGeoreference } from "./asc.js";
import { gridThrough, withGuessedSystem } from "./mapGrid.js";
import { parseValue } from "./numbers.js";
import { arrayTypes, type IRasterGeoreference, type SampleType } from "./raster.js";

/** How a file of bare values is laid out. */
export interface IRawLayout {
    readonly width: number;
    readonly height: number;
    readonly bands: number;
    readonly sampleType: SampleType;
    readonly isBigEndian: boolean;
    /** Bytes before the first value, and from one to the next along each of the three axes. */
    readonly start: number;
    readonly strides: { readonly column: number; readonly row: number; readonly band: number };
}

/** What a `.hdr` file says. */
export interface IRawHeader extends IRawLayout {
    readonly noData: number | null;
    readonly georeference: IRasterGeoreference | null;
    readonly scale?: number;
    readonly offset?: number;
    /** Its coordinate system, as a `.prj` file would give it. */
    readonly system?: string;
    readonly isSrtm?: boolean;
}

const enviTypes: Record<number, SampleType | undefined> = {
    1: "uint8",
    2: "int16",
    3: "int32",
    4: "float32",
    5: "float64",
    12: "uint16",
    13: "uint32",
};

/** A header's values by their keys, in lower case. */
class Fields {
    private readonly texts = new Map<string, string>();

    public constructor(text: string, pattern: RegExp) {
        for (const [, key, value] of text.matchAll(pattern)) {
            this.texts.set(key.trim().toLowerCase(), value.replace(/^[\s{"]+|[\s}",;]+$/g, ""));
        }
    }

    public text(key: string): string {
        return this.texts.get(key) ?? "";
    }

    /** Refuses a key that is absent, unless it has a default. */
    public number<T extends number | null | undefined = number>(key: string, ...fallback: [T] | []): number | T {
        const value = this.texts.has(key) ? parseValue(this.text(key).split(/,?\s/)[0]) : fallback[0];
        if (value === undefined && (this.texts.has(key) || !fallback.length)) {
            throw new Error(`Its .hdr file needs a number for ${key}.`);
        }
        return value as number | T;
    }
}

/** Reads ESRI's header of a `.bil` or `.flt` file, or ENVI's. `size` is that of the values' file. */
export function parseRawHeader(text: string, extension: string, size: number): IRawHeader {
    const header = /^\s*ENVI/i.test(text)
        ? parseEnvi(new Fields(text, /^([^=\r\n]+)=[ \t]*(\{[^}]*\}|.*)/gm))
        : parseEsri(new Fields(text, /^[ \t"]*([a-z_]+)[ \t",;:=]+(.*)/gim), extension, size);
    const { width, height, bands, start, strides, sampleType } = header;
    checkSides(width, height);
    const valueBytes = arrayTypes[sampleType].BYTES_PER_ELEMENT;
    const end =
        start + (width - 1) * strides.column + (height - 1) * strides.row + (bands - 1) * strides.band + valueBytes;
    const isSound = [bands - 1, start, strides.band, strides.row - width * valueBytes].every(
        (each) => Number.isInteger(each) && each >= 0,
    );
    // A file may be padded, but one of twice the length has wider values than its header says.
    if (!isSound || size < end || size - start >= 2 * (end - start)) {
        throw new Error(
            `Its .hdr file describes ${end} bytes, ${width} × ${height} of ${sampleType}, but it has ${size}.`,
        );
    }
    return header;
}

function stridesOf(
    interleave: string,
    width: number,
    height: number,
    bands: number,
    sampleType: SampleType,
): IRawLayout["strides"] {
    const size = arrayTypes[sampleType].BYTES_PER_ELEMENT;
    const strides = {
        bil: { column: size, row: size * width * bands, band: size * width },
        bip: { column: size * bands, row: size * width * bands, band: size },
        bsq: { column: size, row: size * width, band: size * width * height },
    }[interleave.toLowerCase()];
    if (!strides) {
        throw new Error("Its .hdr file needs a layout of BIL, BIP or BSQ.");
    }
    return strides;
}

function parseEsri(fields: Fields, extension: string, size: number): IRawHeader {
    const [width, height, bands] = [fields.number("ncols"), fields.number("nrows"), fields.number("nbands", 1)];
    const [start, noData] = [
        fields.number("skipbytes", 0),
        fields.number("nodata", fields.number("nodata_value", null)),
    ];
    const bits = fields.number("nbits", (8 * (size - start)) / (width * height * bands));
    const stated = fields.text("pixeltype").toLowerCase();
    // GTOPO30 and others leave the type out, and give their sign away by a negative value for no data.
    const isFloat = stated ? stated.startsWith("float") : extension === "flt";
    const sampleType =
        `${isFloat ? "float" : (stated ? stated.startsWith("signed") : noData! < 0) ? "int" : "uint"}${bits}` as SampleType;
    if (!Object.hasOwn(arrayTypes, sampleType)) {
        throw new Error(`Its .hdr file and its size make values of ${bits} bits, which are not supported.`);
    }
    const order = fields.text("byteorder").toLowerCase();
    if (!/^($|[ilm]|vms)/.test(order)) {
        throw new Error("Its .hdr file needs a byteorder of I, M, LSBFIRST or MSBFIRST.");
    }
    const layout = fields.text("layout") || (/^(bip|bsq)$/.test(extension) ? extension : "bil");
    const packed = stridesOf(layout, width, height, bands, sampleType);
    const strides = {
        column: packed.column,
        row: /bsq/i.test(layout) ? packed.row : fields.number("totalrowbytes", packed.row),
        band: /bil/i.test(layout)
            ? fields.number("bandrowbytes", packed.band)
            : packed.band + fields.number("bandgapbytes", 0),
    };
    const georeference = esriPlace(fields, width, height);
    return {
        width,
        height,
        bands,
        sampleType,
        isBigEndian: order.startsWith("m"),
        start,
        strides,
        noData,
        georeference,
    };
}

function esriPlace(fields: Fields, width: number, height: number): IRasterGeoreference | null {
    const cellsize = fields.number("cellsize", undefined);
    const [dx, dy] = [fields.number("xdim", cellsize), fields.number("ydim", cellsize)];
    if (fields.text("ulxmap") || fields.text("ulymap")) {
        const grid = gridThrough(
            [fields.number("ulxmap"), fields.number("ulymap")],
            [0.5, 0.5],
            [dx ?? 1, 0, 0, -(dy ?? 1)],
        );
        return grid && withGuessedSystem(grid, width, height);
    }
    const corners = ["xllcorner", "yllcorner", "xllcenter", "yllcenter"].map(
        (key) => [key, fields.number(key, undefined)] as const,
    );
    const isPlaced = dx !== undefined || corners.some(([, value]) => value !== undefined);
    return isPlaced ? cornerGeoreference({ ...Object.fromEntries(corners), dx, dy }, width, height) : null;
}

function parseEnvi(fields: Fields): IRawHeader {
    const [width, height, bands] = [fields.number("samples"), fields.number("lines"), fields.number("bands", 1)];
    const sampleType = enviTypes[fields.number("data type")];
    if (!sampleType) {
        throw new Error(`Its .hdr file has the data type ${fields.number("data type")}, which is not supported.`);
    }
    const [name, ...place] = fields.text("map info").split(/\s*,\s*/);
    const [column, row, x, y, dx, dy, zone] = place.map(Number);
    const angle = (Number(/rotation\s*=\s*([-\d.]+)/i.exec(place.join())?.[1] ?? 0) * Math.PI) / 180;
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    const grid = name
        ? gridThrough([x, y], [column - 1, row - 1], [dx * cosine, dy * sine, dx * sine, -dy * cosine])
        : null;
    const datum = /WGS-?84/i.test(place.join()) ? "WGS84" : /America 1983/i.test(place.join()) ? "NAD83" : "";
    const shift = /south/i.test(place[7]) ? 1e7 : 0;
    const units = /units\s*=\s*(\w+)/i.exec(place.join())?.[1] ?? "";
    const system = `Projection ${name.replace(/^Geographic.*/i, "GEOGRAPHIC")}\nZone ${zone}\nDatum ${datum}\nYshift ${shift}\nUnits ${units.replace(/^feet$/i, "ft")}`;
    return {
        ...{ width, height, bands, sampleType },
        isBigEndian: fields.number("byte order", 0) === 1,
        start: fields.number("header offset", 0),
        strides: stridesOf(fields.text("interleave") || "bsq", width, height, bands, sampleType),
        noData: fields.number("data ignore value", null),
        scale: fields.number("data gain values", undefined),
        offset: fields.number("data offset values", undefined),
        georeference: grid && withGuessedSystem(grid, width, height),
        system:
            fields.text("coordinate system string") ||
            (/^(UTM|Geographic)/i.test(name) || metresIn(units) ? system : undefined),
    };
}
