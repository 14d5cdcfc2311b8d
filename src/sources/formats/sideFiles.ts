// World files, `.prj` files and GDAL's `.aux.xml`.
import { metresIn } from "../geo/mapSystem.js";
import { systemOfTextAsync } from "../geo/readSystem.js";
import type { IBytes } from "../io/bytes.js";
import { extensionOf } from "../io/names.js";
import { gridThrough, withGuessedSystem, type IMapGrid } from "./mapGrid.js";
import { parseValue } from "./numbers.js";
import type { IRaster } from "./raster.js";
import { decodeText } from "./sniff.js";

/** The text of the first of these side files that there is. All are asked for at once. */
export async function firstSideFileAsync(
    bytes: IBytes,
    endings: string[],
    signal?: AbortSignal,
): Promise<string | null> {
    const found = await Promise.all([...new Set(endings)].map((ending) => bytes.besideAsync?.(ending, signal)));
    const first = found.find(Boolean);
    return first ? decodeText(first) : null;
}

/**
 * Adds what side files say to a raster that does not say it itself. One that names its own system has none read.
 * @param ownSystem The system that a header has spelt out.
 */
export async function withSideFilesAsync(
    raster: IRaster,
    bytes: IBytes,
    signal?: AbortSignal,
    ownSystem?: string,
): Promise<IRaster> {
    const { georeference: own, width, height } = raster;
    // A GeoTIFF with no keys that is centred on 0, as `bake` writes with a spacing, is on no map.
    const isLocal = raster.format === "GeoTIFF" && own?.origin[0] === (-width * (own?.pixelSize[0] ?? 0)) / 2;
    if (!bytes.besideAsync || (own && (!own.isGuessed || isLocal))) {
        return raster;
    }
    const extension = extensionOf(bytes.name.replace(/\.gz$/i, ""));
    const worldEndings = extension ? [`.${extension[0]}${extension.at(-1)}w`, `.${extension}w`, ".wld"] : [];
    const [world, notes] = await Promise.all([
        firstSideFileAsync(bytes, own ? [] : worldEndings, signal),
        firstSideFileAsync(bytes, [`.${extension}.aux.xml`], signal),
    ]);
    const note = (tag: string): string | undefined =>
        new RegExp(`<${tag}\\b[^>]*>([^<]+)`).exec(notes ?? "")?.[1].trim();
    const noted = (tag: string): number | undefined => parseValue(note(tag) ?? "");
    const grid = own ?? (world === null ? gridOfTransform(note("GeoTransform")) : gridOfWorldFile(world));
    const systemText =
        grid &&
        ((await firstSideFileAsync(bytes, [".prj"], signal)) ?? note("SRS")?.replaceAll("&quot;", '"') ?? ownSystem);
    const read = systemText ? await systemOfTextAsync(systemText) : { system: null };
    if (!read) {
        throw new Error("Its .prj file is not a coordinate system in WKT. Mend it, or set sideFiles to false.");
    }
    const isScaled = (raster.scale ?? 1) !== 1 || Boolean(raster.offset);
    const unit = isScaled && raster.format === "GeoTIFF" ? 1 : (metresIn(note("UnitType")) ?? read.heightUnit ?? 1);
    const [scale, offset] = isScaled ? [raster.scale, raster.offset] : [noted("Scale"), noted("Offset")];
    const placed = own ?? (grid && withGuessedSystem(grid, width, height));
    return {
        ...raster,
        georeference: placed && read.system ? { ...placed, isGuessed: false, ...read.system } : placed,
        geoKeys: read.system ? undefined : raster.geoKeys,
        isPlacedBeside: raster.isPlacedBeside || (!own && Boolean(grid)),
        scale: (scale ?? 1) * unit,
        offset: (offset ?? 0) * unit,
        noData: raster.noData ?? noted("NoDataValue") ?? null,
    };
}

function gridOfWorldFile(text: string): IMapGrid {
    // eslint-disable-next-line no-control-regex
    const numbers = (text.match(/[^\s;"\x1a]+/g) ?? []).map((word) => parseValue(word.replace(/,+$/, "")));
    const [stepX, columnY, rowX, stepY, x, y] = numbers as number[];
    const grid =
        numbers.length === 6 &&
        numbers.every(Number.isFinite) &&
        gridThrough([x, y], [0.5, 0.5], [stepX, rowX, columnY, stepY]);
    if (!grid) {
        throw new Error(
            "Its world file is not six numbers that give pixels a size. Mend it, or set sideFiles to false.",
        );
    }
    return grid;
}

function gridOfTransform(text: string | undefined): IMapGrid | null {
    const [x, stepX, rowX, y, columnY, stepY] = text?.split(",").map(Number) ?? [];
    return text ? gridThrough([x, y], [0, 0], [stepX, rowX, columnY, stepY]) : null;
}
