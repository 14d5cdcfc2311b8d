import { bytesToHeader, TileType } from "pmtiles";
import { orDamagedAsync } from "../sources/errors.js";
import { conversionOf } from "../sources/formats/conversion.js";
import type { IRaster } from "../sources/formats/raster.js";
import { sniff } from "../sources/formats/sniff.js";
import { place } from "../sources/geo/place.js";
import type { IInfoOptions } from "./arguments.js";
import { bytesOf, openFileAsync } from "./files.js";
import { aboutFile } from "./messages.js";
import { asHeights } from "./picture.js";
import { statisticsOfAsync, Values, type Statistics } from "./statistics.js";

/** A number for one band, and a list for several. What is not finite is no data, which JSON writes as null. */
type PerBand = number | number[];

interface IReport {
    readonly json: object;
    /** Labels and their text. Those with no text are left out. */
    readonly lines: [string, string | false | null][];
}

const perBand = (values: number[]): PerBand => (values.length === 1 || values.every(Number.isNaN) ? values[0] : values);
const showOne = (value: number): string => (Number.isFinite(value) ? String(+value.toPrecision(9)) : "no data");
const show = (values: PerBand | readonly number[], between = ", "): string =>
    [values].flat().map(showOne).join(between);

/** The `info` command. Resolves to what it prints. */
export async function infoAsync(file: string, options: IInfoOptions): Promise<string> {
    const { json, lines } = await aboutFile(file, async () => {
        const { head } = bytesOf(file);
        return sniff(head) === "PMTiles"
            ? describeArchiveAsync(head, options)
            : describeRasterAsync(await openFileAsync(file, options), options);
    });
    return options.json
        ? JSON.stringify(json, null, 2)
        : lines.flatMap(([label, text]) => (text ? `${label.padEnd(12)} ${text}` : [])).join("\n");
}

async function describeRasterAsync(raster: IRaster, options: IInfoOptions): Promise<IReport> {
    const { format, width, height, bands, sampleType, georeference } = raster;
    const { scale, offset } = conversionOf("heights", raster, { encoding: options.encoding });
    const values = new Values(raster, options);
    const read = bands === 1 ? asHeights(raster, options.noData) : raster;
    const samples = [];
    for (const { col, row } of options.at) {
        if (col >= width || row >= height) {
            throw new Error(`--at ${col},${row} is outside it. The last sample is ${width - 1},${height - 1}.`);
        }
        const [pixel, mask] = await Promise.all([read, raster.mask].map((each) => each?.readAsync(col, row, 1, 1)));
        samples.push({ col, row, value: perBand([...values.read(pixel!, mask, new Float64Array(values.bands))]) });
    }
    const statistics = await statisticsOfAsync(read, values);
    const ofBands = (pick: (band: Statistics) => number): PerBand =>
        perBand(statistics.map((band) => (band.count ? pick(band) : NaN)));
    const noData = options.noData ?? raster.noData;
    const json = {
        ...{ format, width, height, bands, sampleType },
        spacing: georeference && place(raster, {}).spacing,
        crs: georeference?.epsg ? `EPSG:${georeference.epsg}` : null,
        origin: georeference?.origin ?? null,
        pixelSize: georeference?.pixelSize ?? null,
        rotation: georeference?.rotation,
        overviews: raster.overviews.length,
        ...{ scale, offset },
        noData: noData === null || Number.isFinite(noData) ? noData : String(noData),
        noDataCount: width * height - statistics[0].count,
        min: ofBands((band) => band.min),
        max: ofBands((band) => band.max),
        mean: ofBands((band) => band.mean),
        samples,
    };
    const { spacing, crs, origin, pixelSize, overviews, noDataCount } = json;
    const kind = raster.palette ? "palette indices" : bands === 1 ? sampleType : `${bands} bands of ${sampleType}`;
    const lines: IReport["lines"] = [
        ["Format", `${format}, ${kind}${options.encoding ? `, read as ${options.encoding}` : ""}`],
        ["Size", `${width} × ${height}`],
        ["Spacing", spacing ? `${show([spacing.x, spacing.z], " × ")} m` : "not in the file"],
        [
            "Map",
            origin &&
                `${crs ?? "no EPSG code"}, corner ${show(origin)}, pixel size ${show(pixelSize!)}${json.rotation ? ", rotated" : ""}`,
        ],
        ["Overviews", String(overviews || "none")],
        ["Heights", (scale !== 1 || offset !== 0) && `value × ${show(scale)} + ${show(offset)} m`],
        ["No data", `${noDataCount} samples${noData === null ? "" : `, marked ${noData}`}`],
        ["Minimum", show(json.min)],
        ["Maximum", show(json.max)],
        ["Mean", show(json.mean)],
        ...samples.map(({ col, row, value }): [string, string] => [`At ${col},${row}`, show(value)]),
    ];
    return { json, lines };
}

async function describeArchiveAsync(head: Uint8Array, { at }: IInfoOptions): Promise<IReport> {
    if (at.length) {
        throw new Error("It is an archive of map tiles, which has no single grid for --at.");
    }
    const parseAsync = async (): Promise<ReturnType<typeof bytesToHeader>> => bytesToHeader(head.slice().buffer);
    const header = await orDamagedAsync("The PMTiles header", parseAsync());
    const { minZoom, maxZoom, numAddressedTiles: tiles } = header;
    const tileType = TileType[header.tileType]?.toLowerCase() ?? "unknown";
    const bounds = [header.minLon, header.minLat, header.maxLon, header.maxLat];
    return {
        json: { format: "PMTiles", tileType, tiles, minZoom, maxZoom, bounds },
        lines: [
            ["Format", `PMTiles, ${tiles} ${tileType} tiles`],
            ["Zooms", `${minZoom} to ${maxZoom}`],
            ["Bounds", show(bounds)],
        ],
    };
}
