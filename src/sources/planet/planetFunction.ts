import type { Box } from "../../core/box.js";
import { checkKeys } from "../../core/checkKeys.js";
import { check, checkOptions, checkPositive } from "../../core/checks.js";
import { angleOver } from "../../core/planet/cap.js";
import { Cube, mostCells, mostTexels } from "../../core/planet/cube.js";
import { pointToUp, upToPoint } from "../../core/planet/ellipsoid.js";
import type { IClipmapSource, Samples } from "../../core/source.js";
import { aColor, aHeight, badSample, isHeight, putColor } from "../functionSample.js";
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

/** Options of `CreatePlanetImageryFromFunction`. */
export interface IPlanetImageryOptions {
    /** The planet's. WGS 84's by default. */
    radius?: PlanetRadius;
    /** The most metres across the finest texel. By default 1, or a ten-millionth of the radius if that is more. */
    spacing?: number;
}

/** A box in the coordinates that a planet's function is given. Its sides can be infinite. */
export interface IPlanetSourceBox extends ISourceRectangle {
    minY: number;
    maxY: number;
}

/** A planet's heights or imagery from a function. */
export interface IPlanetFunctionSource extends IClipmapSource {
    /** Says that the function now gives other values in a box of its x, y and z, or everywhere. */
    invalidate(box?: IPlanetSourceBox): void;
}

type Sampler<T> = (x: number, y: number, z: number, spacing: number) => T;

const point = new Float64Array(3);

abstract class PlanetFunction<T> extends ResidentSource implements IPlanetFunctionSource {
    private readonly cube: Cube;

    public constructor(
        kind: "heights" | "imagery",
        private readonly sample: Sampler<T>,
        options: IPlanetHeightsOptions,
    ) {
        check(typeof sample === "function", "The first argument", "a function of (x, y, z, spacing)", sample);
        const body = toBody(checkOptions(options).radius);
        const { spacing = Math.max(1, body.radius / 1e7) } = options;
        checkPositive("spacing", spacing);
        const cube = cubeFor(body, spacing, kind === "heights" ? mostCells : mostTexels);
        super(cube.shapeOn(body, kind));
        this.cube = cube;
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
        const toMiddle = this.format.hasPoints ? 0 : 0.5;
        for (let row = min[1] + toMiddle, at = 0; row < max[1]; row++) {
            for (let column = min[0] + toMiddle; column < max[0]; column++) {
                upToPoint(this.body!, cube.upToRef(column * step, row * step, point), 0, point);
                const { 0: x, 1: y, 2: z } = point;
                const value = sample(x, y, z, step * this.spacing.x);
                if (!this.put(value, target, at++)) {
                    throw badSample(this.kind === "heights" ? aHeight : aColor, value, { x, y, z });
                }
            }
        }
    }

    /** Writes the sample with an index, and says whether the value was one. */
    protected abstract put(value: T, target: Samples, index: number): boolean;
}

class PlanetHeights extends PlanetFunction<number> {
    protected put(height: number, target: Samples, index: number): boolean {
        const isSound = isHeight(height);
        target[index] = isSound ? height : 0;
        return isSound;
    }
}

class PlanetImagery extends PlanetFunction<ArrayLike<number>> {
    protected put(color: ArrayLike<number>, target: Samples, index: number): boolean {
        return putColor(color, target, 4 * index);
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
    return new PlanetHeights("heights", sample, options);
}

/**
 * A planet's imagery, or an overlay for it, from a function, which runs on the main thread.
 * @param sample Gives the sRGB colour and alpha, each from 0 to 255, of the texel of size `spacing` centred on the point
 * (x, y, z), which is at height 0 in the planet's right-handed axes.
 */
export function CreatePlanetImageryFromFunction(
    sample: (x: number, y: number, z: number, spacing: number) => ArrayLike<number>,
    options: IPlanetImageryOptions = {},
): IPlanetFunctionSource {
    return new PlanetImagery("imagery", sample, checkKeys("A planet's imagery", options, ["radius", "spacing"]));
}
