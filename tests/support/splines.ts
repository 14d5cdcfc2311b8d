import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Points along a spline's curve, from Babylon's own Hermite curve. */
export function centerLine(points, stepsPerStretch, closed = false) {
    const at = (index) => {
        const { x, z } = closed
            ? points.at(index % points.length)
            : points[Math.min(Math.max(index, 0), points.length - 1)];
        return new Vector3(x, 0, z);
    };
    const line = [at(0)];
    for (let index = 0; index < points.length - +!closed; index++) {
        const chord = Vector3.Distance(at(index), at(index + 1));
        const [leaving, arriving] = [index, index + 1].map((end) =>
            at(end + 1)
                .subtract(at(end - 1))
                .normalize()
                .scale(chord),
        );
        for (let step = 1; step <= stepsPerStretch; step++) {
            line.push(Vector3.Hermite(at(index), leaving, at(index + 1), arriving, step / stepsPerStretch));
        }
    }
    return line;
}

/** The steepest grade between two neighbours in a list of points. */
export function steepestOf(terrain, line) {
    const heights = line.map(({ x, z }) => terrain.getHeightAtCoordinates(x, z));
    const gradeTo = ({ x, z }, at) =>
        Math.abs(heights[at + 1] - heights[at]) / Math.hypot(x - line[at].x, z - line[at].z);
    return Math.max(...line.slice(1).map(gradeTo));
}

export function readBox(ground, level, box) {
    const heights = new Float32Array(box.cellCount);
    ground._surface.source.read(level, box, heights);
    return heights;
}
