import { latitudeOf, longitudeOf } from "../../core/planet/ellipsoid.js";
import { isSpeck, type IChart } from "../drape/chart.js";
import { planOfMesh, type IPlan } from "../drape/drapeAsync.js";
import { meshOver } from "../drape/mesh.js";
import { positionAt } from "../geo/onMap.js";
import type { MapSource } from "../geo/warpedSource.js";
import { cellAngleOf, upAt, type IFacePatch } from "./facePatch.js";
import { angleBetween, type IRegion } from "./region.js";

const { floor, log2, max, min, round } = Math;

/** The most samples between two nodes of a mesh. A face's edges lie on nodes. */
const longestStep = 16;

/** Finds what a patch reads of a regional source in any projection. */
export class ProjectedPlanner {
    /**
     * @param region All that the source shows in. Far from there, a projection gives nonsense.
     * @param sampleAngle Between two of its samples.
     */
    public constructor(
        private readonly source: MapSource,
        private readonly chart: IChart,
        private readonly region: IRegion,
        private readonly sampleAngle: number,
    ) {}

    public plan(patch: IFacePatch): IPlan | null {
        const { source, chart, region } = this;
        const angle = cellAngleOf(patch);
        const level = log2(angle / this.sampleAngle);
        // A straight line between two nodes then strays by about a sixteenth of a sample.
        const step = max(1, min(2 ** floor(log2(0.5 / angle) / 2), longestStep));
        const upOf = (column: number, row: number): Float64Array => upAt(patch, chart.hasPoints, column, row);
        const isNear = (up: Float64Array, samples: number): boolean =>
            angleBetween(up, region.middle) < region.angle + samples * angle;
        const { left, bottom, columns, rows } = patch;
        if (isSpeck(chart, level) || !isNear(upOf(left, bottom), 2 * (columns + rows))) {
            return null;
        }
        const mesh = meshOver(patch, step, (column, row) => {
            const up = upOf(column, row);
            return isNear(up, 2 * step) ? positionAt(source, longitudeOf(up), latitudeOf(up)) : [NaN, NaN];
        });
        return planOfMesh(chart, max(0, round(level)), mesh);
    }
}
