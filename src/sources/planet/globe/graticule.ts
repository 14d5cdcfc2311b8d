import { mapMesh } from "../../geo/edges.js";
import { radians } from "../../geo/mercator.js";
import { lonLatAt } from "../../geo/onMap.js";
import { near, type MapSource } from "../../geo/warpedSource.js";
import { northingOf, type IGraticule } from "./globeRule.js";

/** In samples. */
const tolerance = 0.02;

/** How a source lies on the globe, if its columns are evenly spaced meridians, and its rows even in latitude or Mercator's. */
export function graticuleOf(source: MapSource): IGraticule | null {
    const { width, height } = source;
    // Inside the edges, where a pole or the date line would have no single position.
    const [left, right, bottom, top] = [width, height].flatMap((size) => [0.2 * size - 0.5, 0.6 * size - 0.5]);
    const [[west, south], [east, north]] = [lonLatAt(source, left, bottom), lonLatAt(source, right, top)];
    const perLongitude = (right - left) / ((near(east, west + 90, 360) - west) * radians);
    const fit = (isMercator: boolean): IGraticule => {
        const [low, high] = [south, north].map((latitude) => northingAt(isMercator, latitude));
        const perNorthing = (top - bottom) / (high - low);
        const [u, v] = [left - perLongitude * west * radians, bottom - perNorthing * low];
        return { isMercator, u, v, perLongitude, perNorthing };
    };
    const fits = (graticule: IGraticule): boolean =>
        mapMesh([0.05 * width - 0.5, 0.05 * height - 0.5, 0.95 * width - 0.5, 0.95 * height - 0.5], 4, (u, v) => {
            const [longitude, latitude] = lonLatAt(source, u, v);
            return [
                near(graticule.u + perLongitude * longitude * radians, u, 2 * Math.PI * perLongitude) - u,
                graticule.v + graticule.perNorthing * northingAt(graticule.isMercator, latitude) - v,
            ];
        }).every((miss) => Math.hypot(...miss) < tolerance);
    const isMercator = source.georeference.kind === "mercator";
    return (
        [fit(isMercator), fit(!isMercator)].find((each) => perLongitude > 0 && each.perNorthing > 0 && fits(each)) ??
        null
    );
}

const northingAt = (isMercator: boolean, latitude: number): number =>
    northingOf(isMercator, Math.sin(latitude * radians), Math.cos(latitude * radians));
