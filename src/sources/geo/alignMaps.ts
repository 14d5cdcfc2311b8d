import { reproject } from "../../core/georeference.js";
import type { Source } from "../../core/source.js";
import type { TiledSource } from "../tiles/tiledSource.js";
import { stretch } from "./align.js";
import { edgesAround, edgesOf, mapMesh, overlap, type Edges } from "./edges.js";
import { warpOnto, type MapSource } from "./warpedSource.js";

const isOnMap = (source: Source): source is MapSource => source.georeference !== null;

/** A source where its georeference puts it in the world of `heights`, or null if the two have no map in common. */
export function alignMaps(source: TiledSource, heights: Source): Source | null {
    if (!isOnMap(source) || !isOnMap(heights)) {
        return null;
    }
    const [from, to] = [source.georeference, heights.georeference];
    if (!isSameSystem(source, heights)) {
        return warpOnto(source, heights, false);
    }
    const shared = (shift: number): Edges | null => overlap(edgesOn(source, heights, shift), edgesOf(heights));
    // Less than a sample's overlap is that of two maps of the whole globe.
    const reach = Math.max(heights.spacing.x, source.spacing.x * 1.5);
    const meetsAround = [-to.period, to.period].map(shared).some((edges) => edges && edges[2] - edges[0] > reach);
    if (to.period && meetsAround) {
        return warpOnto(source, heights, false);
    }
    if (shared(0)) {
        const isRotated = from.isRotated || to.isRotated;
        return isRotated ? warpOnto(source, heights, true) : stretch(source, edgesOn(source, heights, 0));
    }
    if (to.period || (from.crs !== null && to.crs !== null)) {
        throw new Error("The source does not overlap the heights on the map.");
    }
    return null;
}

/** A projected map that does not say which it is, is taken to be the other's. */
export function isSameSystem(source: MapSource, heights: MapSource): boolean {
    const [from, to] = [source.georeference, heights.georeference];
    if (from.kind !== to.kind || (from.crs && from.crs === to.crs)) {
        return from.kind === to.kind;
    }
    if (!from.projection || !to.projection) {
        return !from.crs || !to.crs;
    }
    // Systems have many names, so they are compared by where they put the corners of the heights.
    return mapMesh(edgesOf(heights), 2, (x, z) => {
        const point = to.worldToMap(x, z);
        const [east, north] = reproject(point, to, from);
        const turns = to.period && Math.round((east - point[0]) / to.period);
        const there = to.mapToWorld(east - turns * to.period, north);
        return [there.x - x, there.z - z];
    }).every((step) => Math.hypot(...step) < 0.01);
}

/** The rectangle around a source in the world of heights of the same system, after a shift along the map's x. */
function edgesOn(source: MapSource, heights: MapSource, shift: number): Edges {
    return edgesAround(
        mapMesh(edgesOf(source), 2, (x, z) => {
            const [east, north] = source.georeference.worldToMap(x, z);
            return Object.values(heights.georeference.mapToWorld(east + shift, north));
        }),
    );
}
