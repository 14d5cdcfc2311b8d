import { arrayTypes } from "../../sources/formats/raster.js";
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
    const [stepX, stepY] = georeference.pixelSize;
    const [x, y] = georeference.origin.map(
        (corner, axis) => corner + (geoKeys?.isPoint ? georeference.pixelSize[axis] / 2 : 0),
    );
    const position =
        stepX > 0 && stepY < 0
            ? { 33550: Float64Array.of(stepX, -stepY, 0), 33922: Float64Array.of(0, 0, 0, x, y, 0) }
            : { 34264: Float64Array.of(stepX, 0, 0, x, 0, stepY, 0, y, 0, 0, 0, 0, 0, 0, 0, 1) };
    if (geoKeys) {
        const { directory, doubles, text } = geoKeys;
        return { ...position, 34735: shorts(...directory), 34736: doubles && Float64Array.from(doubles), 34737: text };
    }
    if (georeference.metresPerUnit !== null) {
        return position;
    }
    // A geographic model, pixels that are areas, the datum, and angles in degrees.
    const keys = Object.entries({ 1024: 2, 1025: 1, 2048: georeference.epsg ?? userDefined, 2054: 9102 });
    return { ...position, 34735: shorts(1, 1, 0, keys.length, ...keys.flatMap(([key, value]) => [+key, 0, 1, value])) };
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
