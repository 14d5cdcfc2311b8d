import type { Box } from "../../../core/box.js";
import { clamp } from "../../../core/clamp.js";
import { forEachInSlicesAsync } from "../../../core/slices.js";
import { Cache, cached } from "../../cache.js";
import { rephrase } from "../../errors.js";
import type { Edges } from "../../geo/edges.js";
import { mercatorSide } from "../../geo/mercator.js";
import { cellsUnder } from "../../services/tileExtent.js";
import type { ITileSet } from "../../services/tiles.js";
import { featureName } from "../features/featureName.js";
import { FeatureSet } from "../features/featureSet.js";
import { mercatorSystem, type IFeatureQuery, type IFeatureSupply } from "../supply.js";
import type { IOpenVectorsOptions, IVectorFeature } from "../vectorOptions.js";
import type { TileRecord } from "./decodeTile.js";
import { featureKey } from "./featureKey.js";
import { tileJobs } from "./runner.js";
import { Sightings } from "./sightings.js";
import { edgesOfTile, parentOf, tilesIn, type TileAddress } from "./tileAddress.js";

/** Where a store has tiles. */
export interface ITileRange {
    readonly minZoom: number;
    readonly maxZoom: number;
    /** Whether `maxZoom` is only a guess, so that a missing tile may just be too fine. */
    readonly isGuess: boolean;
    /** As fractions of Web Mercator's square. */
    readonly extent: Box;
}

/** A tile is drawn from this many texels wide to twice that, as web maps draw them. */
const tileTexels = 512;
/** The coarsest zoom also serves this many coarser ones, or all where it has few tiles. */
const underZoom = { zooms: 2, fewTiles: 16 };
/** For one query. Only near a pole does a patch of ground reach so many. */
const mostTiles = 64;
/** What a feature's objects take, besides the text of its properties. */
const bytesPerFeature = 200;

class TileFeature implements IVectorFeature {
    public readonly id: string | number | undefined;
    public readonly layer: string;
    public readonly properties: Record<string, unknown>;
    public readonly geometry: { type: string };
    /** Private at run time too, so that a feature can be logged or turned into JSON. */
    readonly #supply: TileSupply;
    #key: string | undefined;

    public constructor(
        public readonly index: number,
        [layer, type, properties, id]: TileRecord,
        supply: TileSupply,
    ) {
        this.id = id ?? undefined;
        this.layer = layer;
        this.properties = properties;
        this.geometry = { type };
        this.#supply = supply;
    }

    public keyIn(supply: TileSupply): unknown {
        const key = this.id === undefined ? this : (this.#key ??= featureKey(this.layer, this.id));
        return supply === this.#supply ? key : undefined;
    }
}

/** The features of vector tiles, from the zoom that suits each level. */
export class TileSupply implements IFeatureSupply {
    public readonly system = mercatorSystem;
    private readonly cache: Cache;
    private readonly sightings = new Sightings();
    private readonly getAsync: (name: string, signal?: AbortSignal) => Promise<{ set: FeatureSet } | null>;

    public constructor(
        private readonly tiles: ITileSet,
        private readonly range: ITileRange,
        private readonly choice: Pick<IOpenVectorsOptions, "layers" | "idProperty">,
        cacheBytes?: number,
    ) {
        this.cache = new Cache(cacheBytes);
        this.getAsync = cached(this.cache, (name: string, signal) => this.loadAsync(name, signal));
    }

    public async findAsync({ edges, unitsPerTexel }: IFeatureQuery, signal?: AbortSignal): Promise<FeatureSet[]> {
        const { minZoom, maxZoom, extent } = this.range;
        const wanted = Math.floor(Math.log2(mercatorSide / (tileTexels * unitsPerTexel)) + 1e-6);
        if (wanted < minZoom - underZoom.zooms && cellsUnder(extent, 2 ** minZoom).cellCount > underZoom.fewTiles) {
            return [];
        }
        let addresses: TileAddress[] | null = null;
        for (let zoom = clamp(wanted, minZoom, maxZoom); !addresses && zoom >= minZoom; zoom--) {
            addresses = tilesIn(edges, zoom, extent, mostTiles);
        }
        const found = await Promise.all((addresses ?? []).map((address) => this.setForAsync(address, signal)));
        const sets = [...new Set(found.filter((set) => set !== null))];
        if (sets.every(({ clip }) => sets.every((other) => other.clip === clip || !holds(clip!, other.clip!)))) {
            return sets;
        }
        // A coarser tile stands in for some, and has to leave the others their squares.
        return found.flatMap((set, at) =>
            set ? new FeatureSet(set.geometry, set.features, edgesOfTile(addresses![at])) : [],
        );
    }

    /** Whether the store has a tile. It rejects if that cannot be read. */
    public async hasAsync(address: TileAddress, signal?: AbortSignal): Promise<boolean> {
        return (await this.getAsync(address.join("/"), signal)) !== null;
    }

    public keyOf(feature: IVectorFeature): unknown {
        return feature instanceof TileFeature ? feature.keyIn(this) : undefined;
    }

    public footprintOf(feature: IVectorFeature): Edges[] | null {
        if (feature.id === undefined) {
            const cure = "Give OpenVectorsAsync an idProperty, which names a property that tells features apart.";
            throw new Error(
                `Cannot restyle ${featureName(feature)}, as it has no id to find it by in other tiles. ${cure}`,
            );
        }
        return this.sightings.footprintOf(featureKey(feature.layer!, feature.id));
    }

    public dispose(): void {
        this.cache.dispose();
    }

    /** Stores leave out tiles that are empty, so a coarser one stands in only where their finest zoom is not known. */
    private async setForAsync(address: TileAddress, signal?: AbortSignal): Promise<FeatureSet | null> {
        const tile = await this.getAsync(address.join("/"), signal);
        const { isGuess, minZoom } = this.range;
        return tile?.set ?? (isGuess && address[0] > minZoom ? this.setForAsync(parentOf(address), signal) : null);
    }

    private async loadAsync(
        name: string,
        signal: AbortSignal,
    ): Promise<{ set: FeatureSet; byteLength: number } | null> {
        const [zoom, x, y] = name.split("/").map(Number);
        const bytes = await this.tiles.getAsync(zoom, x, y, signal);
        if (!bytes) {
            return null;
        }
        const edges = edgesOfTile([zoom, x, y]);
        const { records, hashes, ...geometry } = await tileJobs
            .runAsync("decodeTile", { bytes, edges, ...this.choice }, { signal })
            .catch((error) => Promise.reject(rephrase(error, (message) => `Tile ${name}: ${message}`)));
        const features: TileFeature[] = [];
        const add = (record: TileRecord): number => features.push(new TileFeature(features.length, record, this));
        await forEachInSlicesAsync(records.length, (list) => JSON.parse(records[list]).forEach(add), signal, 1);
        const set = new FeatureSet(geometry, features, edges);
        this.sightings.add(name, set, hashes);
        const text = records.reduce((sum, { length }) => sum + length, 0);
        return { set, byteLength: set.bytes + text + bytesPerFeature * features.length };
    }
}

const holds = (outer: Edges, inner: Edges): boolean =>
    outer.every((edge, side) => (side < 2 ? edge <= inner[side] : edge >= inner[side]));
