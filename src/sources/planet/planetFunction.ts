import type { Box } from "../../core/box.js";
import { check, checkOptions, checkPositive, show } from "../../core/checks.js";
import type { IBody } from "../../core/planet/body.js";
import { angleOver } from "../../core/planet/cap.js";
import { Cube } from "../../core/planet/cube.js";
import { pointToUp, upToPoint } from "../../core/planet/ellipsoid.js";
import type { IClipmapSource, Samples } from "../../core/source.js";
import type { ISourceRectangle } from "../rectangle.js";
import { ResidentSource } from "../residentSource.js";
import { cubeFor, toBody, type PlanetRadius } from "./radius.js";
import { boxesAround } from "./region.js";

/** Options of a planet's heights that are made, not read. */
export interface IPlanetHeightsOptions {
    /** WGS 84's by default. */
    radius?: PlanetRadius;
    /** The most metres between the finest samples. By default 1, or a ten-millionth of the radius if that is more. */
    spacing?: number;
}

/** A box in the coordinates that a planet's function is given. Its sides can be infinite. */
export interface IPlanetSourceBox extends ISourceRectangle {
    minY: number;
    maxY: number;
}

/** A planet's heights from a function. */
export interface IPlanetFunctionSource extends IClipmapSource {
    /** Says that the function now gives other values in a box of its x, y and z, or everywhere. */
    invalidate(box?: IPlanetSourceBox): void;
}

type Sampler = (x: number, y: number, z: number, spacing: number) => number;

const point = new Float64Array(3);

class PlanetFunction extends ResidentSource implements IPlanetFunctionSource {
    public constructor(
        private readonly sample: Sampler,
        body: IBody,
        private readonly cube: Cube,
    ) {
        super(cube.shapeOn(body, "heights"));
    }

    public invalidate(box?: IPlanetSourceBox): void {
        if (box === undefined) {
            return this.announce(this.levelBox(0));
        }
        const { minX, minY, minZ, maxX, maxY, maxZ } = box ?? {};
        const isOrdered = minX <= maxX && minY <= maxY && minZ <= maxZ;
        check(isOrdered, "The box", "{ minX, minY, minZ, maxX, maxY, maxZ }, lowest first", box);
        const radius = Math.hypot(maxX - minX, maxY - minY, maxZ - minZ) / 2;
        const middle = Float64Array.of(minX / 2 + maxX / 2, minY / 2 + maxY / 2, minZ / 2 + maxZ / 2);
        const height = pointToUp(this.body!, middle, middle);
        const angle = angleOver(this.body!, radius, height - radius);
        boxesAround({ middle, angle }, this.cube).forEach((changed) => this.announce(changed));
    }

    public read(level: number, { min, max }: Box, target: Samples): void {
        const { sample, cube } = this;
        const step = 2 ** level;
        for (let row = min[1], at = 0; row < max[1]; row++) {
            for (let column = min[0]; column < max[0]; column++) {
                upToPoint(this.body!, cube.upToRef(column * step, row * step, point), 0, point);
                const { 0: x, 1: y, 2: z } = point;
                const height = sample(x, y, z, step * this.spacing.x);
                if (typeof height !== "number" || !Number.isFinite(Math.fround(height))) {
                    const where = `at x = ${x}, y = ${y}, z = ${z} it gave ${show(height)}`;
                    throw new RangeError(`The source's function must return a finite number, but ${where}.`);
                }
                target[at++] = height;
            }
        }
    }
}

/**
 * A planet's heights from a function, which runs on the main thread.
 * @param sample Gives the height in metres over the point (x, y, z), which is at height 0 in the planet's right-handed
 * axes. It should leave out detail finer than `spacing`, that of the level asked for.
 */
export function CreatePlanetHeightsFromFunction(
    sample: (x: number, y: number, z: number, spacing: number) => number,
    options: IPlanetHeightsOptions = {},
): IPlanetFunctionSource {
    check(typeof sample === "function", "The first argument", "a function of (x, y, z, spacing)", sample);
    const body = toBody(checkOptions(options).radius);
    const { spacing = Math.max(1, body.radius / 1e7) } = options;
    checkPositive("spacing", spacing);
    return new PlanetFunction(sample, body, cubeFor(body, spacing));
}
