// The world and the flight that every contender gets. Places are metres east (x) and north (z) of the world's middle.
const earthRadius = 6378137;
const side = (2 * Math.PI * earthRadius) / 2 ** 7;

const toLonLat = ({ x, z }) =>
    [(x + side / 2) / earthRadius, Math.atan(Math.sinh((z + side / 2) / earthRadius))].map(
        (radians) => (radians * 180) / Math.PI,
    );

/** One tile of zoom 7 at the equator, where Mercator's metres are true: 32,768² samples, 9.6 m apart. */
export const world = {
    side,
    minZoom: 7,
    maxZoom: 14,
    /** Imagery has four texels to a sample each way, as aerial photographs over such heights do. */
    imageryZoom: 16,
    toLonLat,
    bounds: [0, 0, ...toLonLat({ x: side / 2, z: side / 2 })],
};

/** Angles are in radians: the field of view is vertical, and the dip is below the horizon. */
export const view = { width: 1280, height: 720, fov: Math.PI / 3, dip: 0.35, altitude: 2200, near: 10, far: 150000 };

export const flightFrames = 600;

/** A quarter of a circle, at two samples a frame. The bearing is clockwise from north. */
export function placeAt(frame) {
    const bearing = (Math.PI / 2) * (frame / flightFrames);
    const radius = (2 * (side / 32768) * flightFrames) / (Math.PI / 2);
    return { x: -30000 - radius * Math.cos(bearing), z: -20000 + radius * Math.sin(bearing), bearing };
}

export const farAway = { x: 41000, z: 52000, bearing: 4 };
