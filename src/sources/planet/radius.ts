import { check } from "../../core/checks.js";
import { earth, type IBody } from "../../core/planet/body.js";
import { Cube, fewestCells, mostCells } from "../../core/planet/cube.js";

/** In metres: that of a sphere, or the two of an ellipsoid. */
export type PlanetRadius = number | { readonly equatorial: number; readonly polar: number };

const [smallestRadius, largestRadius] = [1e3, 1e9];
/** Saturn's polar radius is 0.902 of its equatorial one. */
const flattest = 0.9;

export function toBody(radius: PlanetRadius | undefined, otherwise = earth): IBody {
    if (radius === undefined) {
        return otherwise;
    }
    const isPair = typeof radius === "object" && !!radius;
    const { equatorial, polar } = isPair ? radius : { equatorial: radius, polar: radius };
    const isValid = typeof equatorial === "number" && equatorial >= smallestRadius && equatorial <= largestRadius;
    check(isValid, isPair ? "radius.equatorial" : "radius", "from 1,000 to 1e9 metres", equatorial);
    const share = typeof polar === "number" ? polar / equatorial : NaN;
    check(share >= flattest && share <= 1, "radius.polar", `from ${flattest} to 1 times radius.equatorial`, polar);
    return { radius: equatorial, eccentricitySquared: 1 - share ** 2 };
}

/** The coarsest cube whose samples are no further apart than `spacing`. */
export function cubeFor({ radius }: IBody, spacing: number, most = mostCells): Cube {
    const quarter = (Math.PI / 2) * radius;
    const cells = Math.max(2 ** Math.ceil(Math.log2(quarter / spacing)), fewestCells);
    const least = Number((1.005 * (quarter / most)).toPrecision(3));
    check(cells <= most, "spacing", `at least ${least} on a planet of this radius`, spacing);
    return new Cube(cells);
}
