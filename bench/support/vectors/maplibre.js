import { Map } from "/bench/node_modules/maplibre-gl/dist/maplibre-gl.mjs";
import { colors, metresPerDegree } from "./course.js";

/** A flat map, which is less work than one with terrain. */
export function createAsync(container, metresPerPixel) {
    const ground = { id: "ground", type: "background", paint: { "background-color": colors.ground } };
    const style = { version: 8, sources: {}, layers: [ground] };
    const zoom = Math.log2((360 * metresPerDegree) / 512 / metresPerPixel);
    const map = new Map({ container, style, center: [0, 0], zoom, fadeDuration: 0, attributionControl: false });
    const layers = {
        Polygon: { type: "fill", paint: { "fill-color": colors.Polygon } },
        LineString: { type: "line", paint: { "line-color": colors.LineString, "line-width": 1 } },
        Point: { type: "circle", paint: { "circle-color": colors.Point, "circle-radius": 1.5 } },
    };
    let isIdle = false;
    map.on("idle", () => (isIdle = true));
    return {
        // MapLibre draws in an animation frame of its own.
        show() {},
        redraw: () => map.redraw(),
        async addAsync(data) {
            isIdle = false;
            map.addSource("features", { type: "geojson", data });
            for (const [id, layer] of Object.entries(layers)) {
                map.addLayer({ id, source: "features", filter: ["==", ["geometry-type"], id], ...layer });
            }
        },
        isDone: () => isIdle,
    };
}
