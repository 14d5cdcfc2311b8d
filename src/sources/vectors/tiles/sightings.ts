import type { Edges } from "../../geo/edges.js";
import type { FeatureSet } from "../features/featureSet.js";
import { hashOfKey } from "./featureKey.js";

const mostBytes = 2 ** 23;
const bytesPerTile = 512;

/** Knows which tiles each feature was in. What was drawn from a tile can outlive it, so a few bytes of each are kept. */
export class Sightings {
    private tiles: Map<string, { hashes: Uint32Array; clip: Edges; set: WeakRef<FeatureSet> }> | null = new Map();
    private bytes = 0;

    public add(name: string, set: FeatureSet, hashes: Uint32Array): void {
        if (this.tiles && hashes.some(Boolean)) {
            this.bytes += this.tiles.has(name) ? 0 : bytesPerTile + hashes.byteLength;
            this.tiles.set(name, { hashes, clip: set.clip!, set: new WeakRef(set) });
            this.tiles = this.bytes > mostBytes ? null : this.tiles;
        }
    }

    /** Rectangles around each piece of a feature so far, or null once there have been too many tiles to remember. */
    public footprintOf(key: string): Edges[] | null {
        const hash = hashOfKey(key);
        const footprint: Edges[] = [];
        this.tiles?.forEach(({ hashes, clip, set }) => {
            for (let at = -1; (at = hashes.indexOf(hash, at + 1)) >= 0;) {
                footprint.push(...(set.deref()?.footprintOf(at) ?? [clip]));
            }
        });
        return this.tiles && footprint;
    }
}
