import type { GeoTIFFImage } from "geotiff";
import { check } from "../../core/checks.js";
import { invert } from "../../core/georeference.js";
import { metresIn, type GeoKeys } from "../geo/mapSystem.js";
import { systemOfKeysAsync } from "../geo/readSystem.js";
import { gridThrough, type IMapGrid } from "./mapGrid.js";
import type { IGeoKeys, IRaster } from "./raster.js";
import { largestValue } from "./samples.js";

type Geography = Pick<IRaster, "georeference" | "system" | "geoKeys" | "scale" | "offset" | "heightUnit" | "isDepth">;

/** Where a TIFF lies on its map, and what turns its values into metres. */
export async function geographyOfAsync(image: GeoTIFFImage): Promise<Geography> {
    const keys = (image.getGeoKeys() ?? {}) as GeoKeys;
    const { system, heightUnit: signedUnit = 1 } = await systemOfKeysAsync(keys);
    const heightUnit = Math.abs(signedUnit);
    const grid = gridOf(image, keys);
    return {
        georeference: grid && { ...grid, ...(system ?? { epsg: null, metresPerUnit: 1, isGuessed: true }) },
        system: system ?? undefined,
        isDepth: signedUnit < 0,
        geoKeys: geoKeysOf(image, keys, heightUnit),
        ...(await heightScaleOfAsync(image, keys, heightUnit)),
    };
}

async function heightScaleOfAsync(
    image: GeoTIFFImage,
    keys: GeoKeys,
    heightUnit: number,
): Promise<Pick<IRaster, "scale" | "offset" | "heightUnit">> {
    const tags = image.fileDirectory;
    const metadata = await image.getGDALMetadata(0);
    // Beside a vertical system, GDAL keeps them in the third numbers of the pixel scale and the tie point.
    const isVertical = keys.VerticalCSTypeGeoKey || keys.VerticalDatumGeoKey || keys.VerticalCitationGeoKey;
    const stepZ = (isVertical && image.getSamplesPerPixel() === 1 && tags.getValue("ModelPixelScale")?.[2]) || 0;
    const [, , value = 0, , , z = 0] = stepZ ? (tags.getValue("ModelTiepoint") ?? []) : [];
    const isStated = metadata?.SCALE !== undefined || metadata?.OFFSET !== undefined;
    const stated = isStated ? [metadata.SCALE ?? 1, metadata.OFFSET ?? 0] : [stepZ || 1, z - value * stepZ];
    const [scale, offset] = stated.map((text, at) => {
        check(Math.abs(Number(text)) < largestValue, `The file's ${["scale", "offset"][at]}`, "a number", text);
        return Number(text);
    });
    // A scale of one foot has made metres already.
    const unit = metresIn(metadata?.UNITTYPE) ?? (scale === 0.3048 && !keys.VerticalUnitsGeoKey ? 1 : heightUnit);
    return { scale: scale * unit, offset: offset * unit, heightUnit: unit };
}

function geoKeysOf(image: GeoTIFFImage, keys: GeoKeys, heightUnit: number): IGeoKeys | undefined {
    const tags = image.fileDirectory;
    const [directory, doubles] = [tags.getValue("GeoKeyDirectory"), tags.getValue("GeoDoubleParams")];
    return (
        directory && {
            directory: [...directory],
            doubles: typeof doubles === "number" ? [doubles] : doubles && [...doubles],
            text: tags.getValue("GeoAsciiParams")?.replace(/\0$/, ""),
            isPoint: keys.GTRasterTypeGeoKey === 2,
            heightUnit,
        }
    );
}

function gridOf(image: GeoTIFFImage, keys: GeoKeys): IMapGrid | null {
    const tags = image.fileDirectory;
    const [matrix, scale] = [tags.getValue("ModelTransformation"), tags.getValue("ModelPixelScale")];
    const toCorner = keys.GTRasterTypeGeoKey === 2 ? 0.5 : 0;
    if (!matrix && !scale) {
        return gridThroughPoints([...(tags.getValue("ModelTiepoint") ?? [])], toCorner);
    }
    const [column = 0, row = 0, , x = matrix?.[3] ?? 0, y = matrix?.[7] ?? 0] = tags.getValue("ModelTiepoint") ?? [];
    const steps = scale ? [scale[0], 0, 0, -scale[1]] : [matrix![0], matrix![1], matrix![4], matrix![5]];
    return gridThrough([x, y], [column + toCorner, row + toCorner], steps);
}

/** The grid that has these control points, of six numbers each. Fewer than three place nothing. */
function gridThroughPoints(numbers: number[], toCorner: number): IMapGrid | null {
    const points = Array.from({ length: Math.floor(numbers.length / 6) }, (_, at) => numbers.slice(6 * at, 6 * at + 6));
    if (points.length < 3) {
        return null;
    }
    const [[column, row, , x, y]] = points;
    const steps = points.map((point) => [point[0] - column, point[1] - row, point[3] - x, point[4] - y]);
    const furthest = (measure: (step: number[]) => number): number[] =>
        steps.reduce((best, step) => (Math.abs(measure(step)) > Math.abs(measure(best)) ? step : best));
    const first = furthest(([u, v]) => Math.hypot(u, v));
    const second = furthest(([u, v]) => u * first[1] - v * first[0]);
    const [a, b, c, d] = invert([first[0], second[0], first[1], second[1]]);
    const matrix = [2, 3].flatMap((axis) => [first[axis] * a + second[axis] * c, first[axis] * b + second[axis] * d]);
    const missOf = ([u, v, east, north]: number[]): number =>
        Math.hypot(matrix[0] * u + matrix[1] * v - east, matrix[2] * u + matrix[3] * v - north);
    if (!steps.every((step) => missOf(step) < Math.hypot(matrix[0], matrix[2]) / 2)) {
        throw new Error("Its control points bend it on the map. Make it regular with gdalwarp.");
    }
    return gridThrough([x, y], [column + toCorner, row + toCorner], matrix);
}
