import type { Demand } from "../demand.js";
import type { PlanetMapping } from "./planetMapping.js";

/** Where the parts of a pose start: the eye and the focus, the ways to two corners of the picture, and what must not differ. */
const [ways, exact, poseLength] = [6, 12, 18];

const spot = { x: 0, y: 0, z: 0 };
const turned = new Float64Array(3);

/** All that decides what one camera sees of a planet, in the body's axes, to tell how much that has changed. */
export class ViewPose {
    private readonly values = new Float64Array(poseLength).fill(NaN);

    /** @param focus on the cube */
    public read(mapping: PlanetMapping, { outlook }: Demand, focus: Float64Array): void {
        const { values } = this;
        if (outlook?.sights.length !== 1) {
            values.fill(NaN);
            return;
        }
        const { center, cellSize } = mapping;
        const sight = outlook.sights[0];
        const { eye } = sight;
        values.set(mapping.turnToBody(eye.x - center[0], eye.y - center[1], eye.z - center[2], turned));
        for (let axis = 0; axis < 3; axis++) {
            values[3 + axis] = focus[axis] * cellSize;
        }
        for (let corner = 0; corner < 2; corner++) {
            const { x, y, z } = sight.pointToRef(2 * corner - 1, 2 * corner - 1, 1, spot);
            values.set(mapping.turnToBody(x - eye.x, y - eye.y, z - eye.z, turned), ways + 3 * corner);
        }
        values[exact] = outlook.heights.min;
        values[exact + 1] = outlook.heights.max;
        values[exact + 2] = mapping.seaLevel;
        values[exact + 3] = sight.rows;
        // A fitted far plane differs in every frame, and is beyond the horizon.
        values[exact + 4] = Math.ceil(64 * Math.log2(sight.far));
        values[exact + 5] = sight.near;
    }

    public copyFrom(other: ViewPose): void {
        this.values.set(other.values);
    }

    /** About how far the edge of what is seen has moved within `reach` of the eye, in metres. NaN if that cannot be told. */
    public distanceTo(other: ViewPose, reach: number): number {
        let most = 0;
        for (let at = 0; at < poseLength; at++) {
            const a = this.values[at];
            const b = other.values[at];
            most = Math.max(most, a === b ? 0 : at < exact ? Math.abs(a - b) * (at < ways ? 1 : reach) : NaN);
        }
        return most;
    }
}
