import type { Box } from "../box.js";
import type { IBody } from "./body.js";
import { axisAlong, axisOf, signOf, type Cube } from "./cube.js";

/** The most that `up` turns over a way at a height. Ground over the ellipsoid counts as on it. */
export const angleOver = ({ radius, eccentricitySquared }: IBody, way: number, height = 0): number =>
    way / Math.max(radius * (1 - eccentricitySquared) + Math.min(height, 0), radius / 4);

/**
 * The samples of all the cells of a face that lie within an angle of a place. Empty if there are none.
 * @param margin how many cells beyond the face's edges count as its own
 */
export function capToRef(cube: Cube, up: ArrayLike<number>, angle: number, face: number, result: Box, margin = 0): Box {
    const outward = signOf(face) * up[axisOf(face)];
    const sine = Math.sin(Math.min(angle, Math.PI / 2));
    const half = cube.cells / 2 + margin;
    for (let along = 0; along < 2; along++) {
        const aside = up[axisAlong(face, along)];
        // The grid's lines meet at two poles, as meridians do. A cap over one of those has a part of each line.
        const share = sine / Math.sqrt(aside * aside + outward * outward);
        const reach = (share < 1 ? Math.asin(share) / cube.cellAngle : Infinity) + 1e-6;
        const offset = Math.atan2(aside, outward) / cube.cellAngle;
        result.min[along] = cube.middle(face, along) + Math.max(Math.floor(offset - reach), -half);
        result.max[along] = cube.middle(face, along) + Math.min(Math.floor(offset + reach) + 1, half) + 1;
        if (!(result.size(along) > 1)) {
            return result.clear();
        }
    }
    return result;
}
