import { VectorTile } from "@mapbox/vector-tile";
import { PbfReader } from "pbf";
import { check } from "../../../core/checks.js";
import { orDamagedAsync } from "../../errors.js";
import { gunzip } from "../../formats/archives.js";
import { limits } from "../../formats/limits.js";
import { sniff } from "../../formats/sniff.js";
import type { Edges } from "../../geo/edges.js";
import { FeaturePacker } from "../features/featurePacker.js";
import { indexFeatures, type IIndexedFeatures } from "../features/indexFeatures.js";
import { featureKey, hashOfKey } from "./featureKey.js";
import { LayerPacker } from "./tileGeometry.js";

export interface ITileJob {
    readonly bytes: Uint8Array;
    /** In Web Mercator, without the buffer. */
    readonly edges: Edges;
    readonly layers?: readonly string[];
    readonly idProperty?: string;
}

export type TileRecord = [layer: string, type: string, properties: Record<string, unknown>, id: string | number | null];

export interface IDecodedTile extends IIndexedFeatures {
    /** Lists of `TileRecord`s as JSON, each short enough to parse between two frames. */
    readonly records: string[];
    /** Of each feature's key, or 0 where it has no id. */
    readonly hashes: Uint32Array;
}

const recordsPerList = 500;
const layerTag = 0x1a;

/** The stock reader takes what lies beyond the end for zeros. */
class StrictReader extends PbfReader {
    public override readVarint(isSigned?: boolean): number {
        const value = super.readVarint(isSigned);
        this.checkEnd();
        return value;
    }

    public checkEnd(): void {
        if (this.pos > this.length) {
            throw new Error("it ends too soon");
        }
    }
}

/** Reads a Mapbox vector tile, which may be gzipped. */
export async function decodeTile(job: ITileJob): Promise<IDecodedTile> {
    let { bytes } = job;
    if (sniff(bytes) === "gzip") {
        const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(Math.max(bytes.length - 4, 0), true);
        check(size <= limits.tileBytes, "Its unpacked size, unless it is truncated,", "at most 32 MiB", size);
        bytes = await orDamagedAsync("It", Promise.resolve(bytes).then(gunzip));
    }
    if (bytes.length > 0 && bytes[0] !== layerTag) {
        const format = sniff(bytes) ?? "";
        const isImage = /PNG|JPEG|WebP|GeoTIFF/.test(format);
        throw new Error(`It is not a Mapbox vector tile${isImage ? `, but ${format}. Use OpenImageryAsync` : ""}.`);
    }
    return orDamagedAsync("It", Promise.resolve({ ...job, bytes }).then(readTile));
}

function readTile({ bytes, edges, layers, idProperty }: ITileJob): IDecodedTile {
    const reader = new StrictReader(bytes);
    const tile = new VectorTile(reader);
    reader.checkEnd();
    const packer = new FeaturePacker();
    const all: TileRecord[] = [];
    for (const name of (layers ?? Object.keys(tile.layers)).filter((each) => tile.layers[each])) {
        const layer = tile.layers[name];
        check(layer.extent > 0, "a layer's extent", "above 0", layer.extent);
        const features = Array.from({ length: layer.length }, (_, at) => layer.feature(at)).filter(
            // There is nothing to draw of a feature of an unknown type, or with no geometry, for which the reader would throw.
            (feature) => feature.type >= 1 && feature.type <= 3 && feature["_geometry"] >= 0,
        );
        const shapes = features.map((feature) => ({ type: feature.type, paths: feature.loadGeometry() }));
        const layerPacker = new LayerPacker(packer, edges, layer.extent, shapes);
        features.forEach(({ id, properties }, at) => {
            const own = idProperty === undefined ? id : properties[idProperty];
            const type = layerPacker.add(all.length, shapes[at]);
            all.push([name, type, properties, typeof own === "boolean" ? null : (own ?? null)]);
        });
    }
    const records = Array.from({ length: Math.ceil(all.length / recordsPerList) }, (_, list) =>
        JSON.stringify(all.slice(list * recordsPerList, (list + 1) * recordsPerList)),
    );
    const hashes = Uint32Array.from(all, ([layer, , , id]) => (id === null ? 0 : hashOfKey(featureKey(layer, id))));
    return { ...indexFeatures(packer.finish()), records, hashes };
}
