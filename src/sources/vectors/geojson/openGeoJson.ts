import { forEachInSlicesAsync, isSliceOver, nextSliceAsync } from "../../../core/slices.js";
import type { Edges } from "../../geo/edges.js";
import { mercatorCodes, plainDegreeCodes } from "../../geo/mapSystem.js";
import { systemOfCodeAsync } from "../../geo/readSystem.js";
import type { IBytes } from "../../io/bytes.js";
import { FeatureSet } from "../features/featureSet.js";
import type { IIndexedFeatures } from "../features/indexFeatures.js";
import { vectorJobs } from "../runner.js";
import { lonLatSystem, mercatorSystem, worldSystem, type IFeatureSupply, type IVectorSystem } from "../supply.js";
import type { IOpenVectorsOptions, IVectorFeature } from "../vectorOptions.js";
import { geoJsonLimits, GeoJsonReader, useTiles, type CoordinateSystem, type FeatureRecord } from "./geoJsonReader.js";

const newline = 10;

class GeoJsonFeature implements IVectorFeature {
    public readonly id: string | number | undefined;
    public readonly properties: Record<string, unknown>;
    public readonly geometry: { type: string } | null;
    /** Private at run time too, so that a feature can be logged or turned into JSON. */
    readonly #set: FeatureSet;

    public constructor(
        public readonly index: number,
        [type, properties, id]: FeatureRecord,
        set: FeatureSet,
    ) {
        this.id = id;
        this.properties = properties;
        this.geometry = type === null ? null : { type };
        this.#set = set;
    }

    public get bbox(): Edges | undefined {
        return this.#set.boundsOf(this.index);
    }
}

/** Opens a file, which a worker parses. */
export async function openGeoJsonFileAsync(file: IBytes, options: IOpenVectorsOptions): Promise<IFeatureSupply> {
    const { signal } = options;
    checkSize(file.size ?? 0);
    // A download's last task has already copied all of it once.
    await nextSliceAsync(signal);
    const bytes = await file.readAllAsync(signal);
    checkSize(bytes.length);
    const job = { bytes, system: statedSystem(options) };
    const parsed = await vectorJobs.runAsync("parseGeoJson", job, { signal, transfer: [bytes.buffer] });
    const { records: lines, system, ...geometry } = parsed;
    const records: FeatureRecord[] = [];
    for (let start = 0, end; (end = lines.indexOf(newline, start)) >= 0; start = end + 1) {
        records.push(...JSON.parse(new TextDecoder().decode(lines.subarray(start, end))));
        if (isSliceOver()) {
            await nextSliceAsync(signal);
        }
    }
    return supplyOfAsync(geometry, records, system, signal);
}

/** Opens GeoJSON that is parsed already. Sending it to a worker would take one long task, so it is packed here. */
export async function openGeoJsonObjectAsync(root: object, options: IOpenVectorsOptions): Promise<IFeatureSupply> {
    const { signal } = options;
    const reader = new GeoJsonReader(root, statedSystem(options));
    const records: FeatureRecord[] = [];
    await forEachInSlicesAsync(reader.count, (index) => records.push(reader.read(index)), signal);
    const packed = reader.packer.finish();
    const transfer = Object.values(packed).map(({ buffer }) => buffer);
    const geometry = await vectorJobs.runAsync("indexFeatures", packed, { signal, transfer });
    return supplyOfAsync(geometry, records, reader.system, signal);
}

function checkSize(bytes: number): void {
    if (bytes > geoJsonLimits.bytes) {
        const [size, limit] = [bytes, geoJsonLimits.bytes].map((count) => `${Math.ceil(count / 2 ** 20)} MiB`);
        throw new RangeError(`It takes ${size}, and the limit for GeoJSON is ${limit}. ${useTiles}`);
    }
}

const statedSystem = ({ coordinates }: IOpenVectorsOptions): CoordinateSystem | undefined =>
    coordinates && (coordinates === "world" ? coordinates : Number(coordinates.slice("EPSG:".length)));

async function supplyOfAsync(
    geometry: IIndexedFeatures,
    records: FeatureRecord[],
    system: CoordinateSystem,
    signal?: AbortSignal,
): Promise<IFeatureSupply> {
    const features: IVectorFeature[] = [];
    const whole = new FeatureSet(geometry, features);
    await forEachInSlicesAsync(
        records.length,
        (at) => features.push(new GeoJsonFeature(at, records[at], whole)),
        signal,
        256,
    );
    return {
        system: await systemOfAsync(system),
        whole,
        findAsync: async () => [whole],
        keyOf: (feature) => (features[feature.index] === feature ? feature : undefined),
        footprintOf: ({ index }) => whole.footprintOf(index),
        dispose() {},
    };
}

async function systemOfAsync(code: CoordinateSystem): Promise<IVectorSystem> {
    if (code === "world") {
        return worldSystem;
    }
    if (plainDegreeCodes.includes(code) || mercatorCodes.includes(code)) {
        return mercatorCodes.includes(code) ? mercatorSystem : lonLatSystem;
    }
    // A code alone does not say whether it is in degrees.
    for (const isDegrees of [false, true]) {
        const { projection, metresPerUnit, degreesPerUnit = 1 } = await systemOfCodeAsync(code, isDegrees);
        if (projection) {
            const units = metresPerUnit ? { period: 0, metresPerUnit } : { period: 360 / degreesPerUnit };
            return { crs: `EPSG:${code}`, projection, ...units };
        }
    }
    throw new Error(
        `It is in EPSG:${code}, which is not built in. Convert it with \`ogr2ogr -t_srs EPSG:4326 out.geojson FILE\`.`,
    );
}
