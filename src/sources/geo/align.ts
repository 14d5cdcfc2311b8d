import type { Box } from "../../core/box.js";
import {
    Source,
    type ILease,
    type ILeaseListener,
    type IPlacement,
    type ISpacing,
    type Samples,
} from "../../core/source.js";
import type { TiledSource } from "../tiles/tiledSource.js";
import type { Georeference } from "./georeference.js";
import { edgesOf, overlap, type Edges } from "./edges.js";
import { warpOnto } from "./warpedSource.js";

export type MapSource = TiledSource & { readonly georeference: Georeference };

const isOnMap = (source: Source): source is MapSource => Boolean((source as MapSource).georeference);

/**
 * Gives imagery or data that lies where it belongs in the world of `heights`: by georeference where both have one, and
 * otherwise stretched from the first sample of the heights to the last. If either is endless, it stays where it is.
 * The caller disposes the result, which leaves `source` open.
 */
export function alignSource(source: Source, heights: Source): Source {
    if (source.width === Infinity || heights.width === Infinity) {
        return new PlacedSource(source, source.spacing, source.placement);
    }
    if (isOnMap(source) && isOnMap(heights)) {
        const [from, to] = [source.georeference, heights.georeference];
        const isNamed = from.crs !== null && to.crs !== null;
        if (from.system !== to.system || (from.system === "projected" && isNamed && from.crs !== to.crs)) {
            return warpOnto(source, heights);
        }
        const [left, bottom, right, top] = edgesOf(source);
        const [low, high] = [from.worldToMap(left, bottom), from.worldToMap(right, top)].map(([x, y]) =>
            to.mapToWorld(x, y),
        );
        const edges: Edges = [low.x, low.z, high.x, high.z];
        if (
            overlap(edges, edgesOf(heights)) &&
            (from.system !== "degrees" || from.projection!.forward([...to.origin])[0] === to.origin[0])
        ) {
            return stretch(source, edges);
        }
        if (from.system === "degrees") {
            // One may count longitudes from 0° to 360°.
            return warpOnto(source, heights);
        }
        if (isNamed) {
            throw new Error("The source does not overlap the heights on the map.");
        }
    }
    const { placement, spacing, width, height } = heights;
    return stretch(source, [
        placement.x,
        placement.z,
        placement.x + (width - 1) * spacing.x,
        placement.z + (height - 1) * spacing.z,
    ]);
}

function stretch(source: Source, [left, bottom, right, top]: Edges): Source {
    const spacing = { x: (right - left) / source.width, z: (top - bottom) / source.height };
    return new PlacedSource(source, spacing, { x: left + spacing.x / 2, z: bottom + spacing.z / 2, isMap: true });
}

/** Another source's samples, somewhere else in the world. */
class PlacedSource extends Source {
    public readonly kind;
    public readonly width;
    public readonly height;
    public readonly wraps;
    public readonly tileSize;

    public constructor(
        private readonly source: Source,
        public readonly spacing: ISpacing,
        public readonly placement: IPlacement,
    ) {
        super();
        this.kind = source.kind;
        this.width = source.width;
        this.height = source.height;
        this.wraps = source.wraps;
        this.tileSize = source.tileSize;
    }

    public get pendingTiles(): number {
        return this.source.pendingTiles;
    }

    public lease(level: number, listener: ILeaseListener): ILease {
        return this.source.lease(level, listener);
    }

    public has(level: number, box: Box): boolean {
        return this.source.has(level, box);
    }

    public read(level: number, box: Box, target: Samples): void {
        this.source.read(level, box, target);
    }

    public dispose(): void {}
}
