// The features and the views that every contender gets. The map lies at the equator, where Mercator's metres are true.
export const metresPerDegree = (Math.PI * 6378137) / 180;
export const bounds = [-0.224, -0.126, 0.224, 0.126];
export const colors = { ground: "#606060", Polygon: "#4080ff", LineString: "#ffb000", Point: "#ffffff" };

/** Metres across a pixel, in a view from straight above the middle. */
export const views = { whole: 39, close: 2.5 };

/** 40% buildings of 5 corners, 40% paths of 12 positions, and 20% points, each with a name and a number. */
export function createFeatures(count) {
    let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const features = Array.from({ length: count }, (_, id) => {
        const type = ["Polygon", "LineString", "Point"][Math.floor((2.5 * id) / count)];
        let [x, y] = [0, 1].map((axis) => bounds[axis] + random() * (bounds[axis + 2] - bounds[axis]));
        let heading = 2 * Math.PI * random();
        const step = (20 + 30 * random()) / metresPerDegree;
        const path = Array.from({ length: { Polygon: 5, LineString: 12, Point: 1 }[type] }, () => {
            heading += type === "Polygon" ? 0.4 * Math.PI : random() - 0.5;
            [x, y] = [x + step * Math.cos(heading), y + step * Math.sin(heading)];
            return [+x.toFixed(6), +y.toFixed(6)];
        });
        const coordinates = { Polygon: [[...path, path[0]]], LineString: path, Point: path[0] }[type];
        const properties = { name: `Feature ${id}`, rank: id % 7 };
        return { type: "Feature", id, properties, geometry: { type, coordinates } };
    });
    return { type: "FeatureCollection", features };
}
