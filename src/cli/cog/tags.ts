import { arrayTypes } from "../../sources/formats/raster.js";
import type { IMapSystem } from "../../sources/geo/mapSystem.js";
import type { IPicture } from "../picture.js";
import type { Tags } from "./directory.js";
import { tileSize } from "./tileRows.js";

const userDefined = 32767;
const shorts = (...values: number[]): Uint16Array => Uint16Array.from(values);

/** The tags of the full image or of an overview, but for where its tiles are. */
export function imageTags(picture: IPicture, width: number, height: number, isOverview: boolean): Tags {
    const { bands, sampleType, hasAlpha, noData } = picture;
    const isFloat = sampleType.startsWith("float");
    const colorBands = bands - Number(hasAlpha) >= 3 ? 3 : 1;
    const extraBands = new Uint16Array(bands - colorBands).fill(hasAlpha ? 2 : 0, -1);
    return {
        254: Uint32Array.of(Number(isOverview)), // NewSubfileType
        256: Uint32Array.of(width),
        257: Uint32Array.of(height),
        258: new Uint16Array(bands).fill(8 * arrayTypes[sampleType].BYTES_PER_ELEMENT),
        259: shorts(8), // Compression: deflate
        262: shorts(colorBands === 3 ? 2 : 1), // PhotometricInterpretation: RGB or grey
        277: shorts(bands),
        284: shorts(1), // PlanarConfiguration: the bands of a pixel side by side
        317: shorts(isFloat ? 3 : 2), // Predictor
        322: shorts(tileSize),
        323: shorts(tileSize),
        338: extraBands.length ? extraBands : undefined,
        339: new Uint16Array(bands).fill(isFloat ? 3 : sampleType.startsWith("int") ? 2 : 1), // SampleFormat
        42113: noData === null ? undefined : String(noData).replace("Infinity", "inf").toLowerCase(), // GDAL_NODATA
        ...(isOverview ? {} : { ...georeferenceTags(picture), 42112: heightScale(picture) }),
    };
}

function georeferenceTags({ georeference, geoKeys }: IPicture): Tags {
    if (!georeference) {
        return {};
    }
    const [[stepX, stepY], [rowX, columnY] = [0, 0]] = [georeference.pixelSize, georeference.rotation];
    const toCentre = geoKeys?.isPoint ? 0.5 : 0;
    const [x, y] = [stepX + rowX, stepY + columnY].map((step, axis) => georeference.origin[axis] + toCentre * step);
    const position =
        stepX > 0 && stepY < 0 && !georeference.rotation
            ? { 33550: Float64Array.of(stepX, -stepY, 0), 33922: Float64Array.of(0, 0, 0, x, y, 0) }
            : { 34264: Float64Array.of(stepX, rowX, 0, x, columnY, stepY, 0, y, 0, 0, 0, 0, 0, 0, 0, 1) };
    if (geoKeys) {
        const { directory, doubles, text } = geoKeys;
        return { ...position, 34735: shorts(...directory), 34736: doubles && Float64Array.from(doubles), 34737: text };
    }
    return { ...position, ...keyTags(georeference) };
}

/** The keys of a system that did not come from a GeoTIFF. */
function keyTags({ epsg, wkt, metresPerUnit, degreesPerUnit }: IMapSystem): Tags {
    const directory = (keys: number[][]): Uint16Array =>
        shorts(1, 1, 0, keys.length + 1, ...keys[0], 1025, 0, 1, 1, ...keys.slice(1).flat());
    const key = (id: number, value: number): number[] => [id, 0, 1, value];
    if (wkt) {
        // As ArcGIS and GDAL write a system that has no code.
        const text = `ESRI PE String = ${wkt.replace(/[^ -{}~]/g, "_")}|`;
        return { 34735: directory([key(1024, userDefined), [3073, 34737, text.length, 0]]), 34737: text };
    }
    if (metresPerUnit === null) {
        return {
            34735: directory([
                key(1024, 2),
                key(2048, epsg ?? userDefined),
                key(2054, degreesPerUnit === 0.9 ? 9105 : 9102),
            ]),
        };
    }
    // Linear units of a stated size, which is the first of the doubles.
    const unit = [key(3076, userDefined), [3077, 34736, 1, 0]];
    if (metresPerUnit !== 1) {
        return {
            34735: directory([key(1024, 1), key(3072, epsg ?? userDefined), ...unit]),
            34736: Float64Array.of(metresPerUnit),
        };
    }
    return epsg ? { 34735: directory([key(1024, 1), key(3072, epsg)]) } : {};
}

/** GDAL_METADATA, where GIS programs look for what turns a value into a height. */
function heightScale({ scale = 1, offset = 0, bands, hasAlpha, geoKeys }: IPicture): string | undefined {
    if (scale === 1 && offset === 0 && (geoKeys?.heightUnit ?? 1) === 1) {
        return undefined;
    }
    // The keys that are copied may name a unit of height, which readers apply after these.
    const unit = geoKeys?.heightUnit ?? 1;
    const items = Object.entries({ offset: offset / unit, scale: scale / unit }).flatMap(([role, value]) =>
        Array.from(
            { length: bands - Number(hasAlpha) },
            (_, band) => `<Item name="${role.toUpperCase()}" sample="${band}" role="${role}">${value}</Item>`,
        ),
    );
    return `<GDALMetadata>${items.join("")}</GDALMetadata>`;
}
