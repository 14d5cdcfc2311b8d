import Flatbush from "flatbush";
import type { IPackedFeatures } from "./featurePacker.js";

export interface IIndexedFeatures extends IPackedFeatures {
    /**
     * A part is halved again and again by its positions' indices. For the position in the middle of each run, this is
     * how far the run strays from its chord. So a run that is straight enough, or far enough away, is never visited.
     */
    readonly strays: Float32Array;
    /** A `Flatbush` of the parts, or empty if there are none. */
    readonly tree: Uint8Array;
}

export function indexFeatures(packed: IPackedFeatures): IIndexedFeatures {
    const { starts, kinds } = packed;
    const coordinates = packed.coordinates.slice();
    const strays = new Float32Array(coordinates.length / 2);
    const tree = kinds.length ? new Flatbush(kinds.length) : null;
    for (let part = 0; part < kinds.length; part++) {
        let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
        for (let at = 2 * starts[part]; at < 2 * starts[part + 1]; at += 2) {
            left = Math.min(left, coordinates[at]);
            right = Math.max(right, coordinates[at]);
            bottom = Math.min(bottom, coordinates[at + 1]);
            top = Math.max(top, coordinates[at + 1]);
        }
        tree!.add(left, bottom, right, top);
        measure(coordinates, strays, starts[part], starts[part + 1] - 1);
    }
    tree?.finish();
    return { ...packed, coordinates, strays, tree: new Uint8Array(tree?.data ?? new ArrayBuffer(0)) };
}

function measure(coordinates: Float64Array, strays: Float32Array, first: number, last: number): void {
    if (last - first < 2) {
        return;
    }
    const x = coordinates[2 * first];
    const y = coordinates[2 * first + 1];
    const alongX = coordinates[2 * last] - x;
    const alongY = coordinates[2 * last + 1] - y;
    const squared = alongX * alongX + alongY * alongY || 1;
    let furthest = 0;
    for (let at = 2 * first + 2; at < 2 * last; at += 2) {
        const toX = coordinates[at] - x;
        const toY = coordinates[at + 1] - y;
        const share = Math.max(0, Math.min(1, (toX * alongX + toY * alongY) / squared));
        furthest = Math.max(furthest, (toX - share * alongX) ** 2 + (toY - share * alongY) ** 2);
    }
    const middle = (first + last) >> 1;
    // Rounded up, or a long run could be passed over where it just reaches a small tile.
    strays[middle] = Math.sqrt(furthest) * (1 + 2 ** -22);
    measure(coordinates, strays, first, middle);
    measure(coordinates, strays, middle, last);
}
