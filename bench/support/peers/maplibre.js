import { Map } from "/bench/node_modules/maplibre-gl/dist/maplibre-gl.mjs";
import { view, world } from "./course.js";

const degrees = (radians) => (radians * 180) / Math.PI;

/** As in MapLibre's 3D terrain example: one source for the mesh, and a second one for a hillshade layer. */
export function createAsync(container, { hasImagery }) {
    const source = {
        type: "raster-dem",
        encoding: "terrarium",
        tiles: [`${location.origin}/tiles/terrarium/{z}/{x}/{y}.png`],
        bounds: world.bounds,
        minzoom: world.minZoom,
        maxzoom: world.maxZoom,
    };
    const style = {
        version: 8,
        // At 512 the shading is one zoom finer than the mesh, as a clipmap's is. The example's 256 would cost more.
        sources: { mesh: { ...source, tileSize: 256 }, shading: { ...source, tileSize: 512 } },
        layers: [
            { id: "ground", type: "background", paint: { "background-color": "#998877" } },
            { id: "hills", type: "hillshade", source: "shading" },
        ],
        terrain: { source: "mesh" },
    };
    if (hasImagery) {
        const tiles = [`${location.origin}/tiles/photo/{z}/{x}/{y}.jpg`];
        const { bounds, minzoom } = source;
        style.sources.photo = { type: "raster", tiles, bounds, minzoom, maxzoom: world.imageryZoom, tileSize: 256 };
        style.layers[0] = { id: "ground", type: "raster", source: "photo" };
    }
    const map = new Map({ container, style, maxPitch: 85, centerClampedToGround: false, attributionControl: false });
    map.setVerticalFieldOfView(degrees(view.fov));
    const state = { place: null, hasTile: false, hasPicture: false, isIdle: false };
    map.on("sourcedata", ({ sourceId, tile }) => (state.hasTile ||= sourceId === "mesh" && !!tile));
    map.on("render", () => (state.hasPicture = state.hasTile));
    map.on("idle", () => (state.isIdle = true));
    return {
        // MapLibre draws in an animation frame of its own, and only when something has changed.
        show(place) {
            if (place !== state.place) {
                Object.assign(state, { place, isIdle: false });
                const angles = [degrees(place.bearing), 90 - degrees(view.dip)];
                const lonLat = world.toLonLat(place);
                map.jumpTo(map.calculateCameraOptionsFromCameraLngLatAltRotation(lonLat, view.altitude, ...angles, 0));
            }
        },
        redraw: () => map.redraw(),
        hasPicture: () => state.hasPicture,
        isSharp: () => state.isIdle,
    };
}
