// Cuts features into Mapbox vector tiles, as a tile server does.
import { PbfWriter } from "pbf";

export const mercatorSide = 2 * Math.PI * 6378137;
const extent = 4096;

/** What is left of a path on the inner side of one edge: a ring stays one, and a line falls into pieces. */
function cut(path, isRing, axis, edge, sign) {
    const pieces = [[]];
    const isIn = (point) => sign * (point[axis] - edge) >= 0;
    path.forEach((point, at) => {
        const before = isRing ? path.at(at - 1) : path[at - 1];
        if (before && isIn(before) !== isIn(point)) {
            const share = (edge - before[axis]) / (point[axis] - before[axis]);
            pieces.at(-1).push(before.map((from, each) => from + share * (point[each] - from)));
        }
        if (isIn(point)) {
            pieces.at(-1).push(point);
        } else if (!isRing) {
            pieces.push([]);
        }
    });
    return pieces.filter(({ length }) => length > 0);
}

function writeGeometry({ type, paths }, pbf) {
    let last = [0, 0];
    for (const path of paths) {
        path.forEach((point, at) => {
            if (at < 2) {
                pbf.writeVarint(at ? 2 + 8 * (path.length - 1) : 9);
            }
            point.forEach((value, axis) => pbf.writeSVarint(Math.round(value) - Math.round(last[axis])));
            last = point;
        });
        if (type === 3) {
            pbf.writeVarint(15);
        }
    }
}

function writeLayer([name, features], pbf) {
    pbf.writeVarintField(15, 2);
    pbf.writeStringField(1, name);
    let count = 0;
    for (const feature of features) {
        const entries = Object.entries(feature.properties ?? {});
        const tags = entries.flatMap(() => [count, count++]);
        pbf.writeMessage(2, () => {
            void (feature.id !== undefined && pbf.writeVarintField(1, feature.id));
            pbf.writePackedVarint(2, tags);
            pbf.writeVarintField(3, feature.type);
            pbf.writeMessage(4, writeGeometry, feature);
        });
        for (const [key, value] of entries) {
            pbf.writeStringField(3, key);
            pbf.writeMessage(4, () =>
                value === +value ? pbf.writeDoubleField(3, value) : pbf.writeStringField(1, value),
            );
        }
    }
    pbf.writeVarintField(5, extent);
}

/** A tile of GeoJSON features in Web Mercator metres, each with a `layer`, or null if it has none. */
export function vectorTileOf(features, [zoom, x, y], buffer = 64) {
    const scale = (extent * 2 ** zoom) / mercatorSide;
    const layers = new Map();
    for (const { geometry, ...feature } of features) {
        const type = 1 + ["Point", "LineString", "Polygon"].indexOf(geometry.type);
        const given = [[[geometry.coordinates]], [geometry.coordinates], geometry.coordinates][type - 1];
        let paths = [-1, 0, 1].flatMap((turn) =>
            given.map((path) =>
                path
                    .slice(+(type === 3))
                    .map(([east, north]) => [
                        (east + (turn + 0.5) * mercatorSide) * scale - x * extent,
                        (mercatorSide / 2 - north) * scale - y * extent,
                    ]),
            ),
        );
        for (const axis of [0, 1]) {
            paths = paths.flatMap((path) => cut(path, type === 3, axis, -buffer, 1));
            paths = paths.flatMap((path) => cut(path, type === 3, axis, extent + buffer, -1));
        }
        if (paths.length > 0) {
            layers.set(feature.layer, [...(layers.get(feature.layer) ?? []), { ...feature, type, paths }]);
        }
    }
    const pbf = new PbfWriter();
    [...layers].forEach((layer) => pbf.writeMessage(3, writeLayer, layer));
    return layers.size ? pbf.finish() : null;
}
