import { ease } from "../../ease.js";
import { kept } from "../../noise/lattice.js";
import { createGround, type Ground } from "./carve.js";
import { input, out, seedFor, solidNoise } from "./solidNoise.js";

const { abs, max, min, sqrt } = Math;

/** Between two mountain ranges. */
const rangeSize = 11_000;

/** A place in the units of the noise, once it has been bent. */
const point = new Float64Array(3);
/** What `coast` and `ranges` find. */
const found = { inland: 0, wrinkles: 0, ridges: 0, slopeX: 0, slopeY: 0, slopeZ: 0 };

function noiseAt(size: number, seed: number): number {
    input[0] = point[0] / size + 0.37;
    input[1] = point[1] / size + 0.61;
    input[2] = point[2] / size + 0.19;
    solidNoise(seed);
    return out[0];
}

/** How far inland the place is, from about −1 to 1, and the part of that which the smaller octaves make. */
function coast(radius: number, spacing: number, seed: number): void {
    found.inland = 0.75 * noiseAt(0.8 * radius, seedFor(seed, 101)) - 0.08;
    found.wrinkles = 0;
    for (let octave = 0, size = 0.37 * radius, weight = 0.42; size > 0.5 * rangeSize; octave++, size /= 2.17) {
        const share = kept(size, spacing);
        const value = share && share * noiseAt(size, seedFor(seed, 102 + octave));
        found.inland += weight * value;
        found.wrinkles += octave ? weight * value : 0;
        weight *= 0.56;
    }
}

/** Ranges between winding valleys, gathered into massifs. Their mean is about 0. */
function ranges(radius: number, spacing: number, seed: number): void {
    found.ridges = found.slopeX = found.slopeY = found.slopeZ = 0;
    for (let octave = -4, size = rangeSize * 2.13 ** 4; octave < 3; octave++, size /= 2.13) {
        const weight = octave < 0 ? 0.24 : 0.56 / 2.1 ** octave;
        const amount = size < radius / 2 ? weight * kept(size / 2, spacing) : 0;
        if (amount > 0) {
            const value = noiseAt(size, seedFor(seed, 140 + octave));
            // Some octaves fold into valleys, the others into ridges.
            const signed = octave === 0 || octave === -2 ? 1.5 * amount : -1.5 * amount;
            found.ridges += signed * (sqrt(value * value + (octave ? 0.002 : 0.006)) - 0.3);
            // The slope that steers the gullies turns gently at a fold, or they would tear there.
            const turn = (signed * value) / sqrt(value * value + 0.07) / size;
            found.slopeX += turn * out[1];
            found.slopeY += turn * out[2];
            found.slopeZ += turn * out[3];
        }
    }
}

/** Seas, plains and belts of mountains, with nothing smaller than about 2 km, nor than a level of this spacing can show. */
export function continents(ups: Float64Array, radius: number, spacing: number, seed: number): Ground {
    const ground = createGround(ups.length / 3);
    const [heights, slopesX, slopesY, slopesZ, ruggedness] = ground;
    for (let at = 0; at < heights.length; at++) {
        for (let axis = 0; axis < 3; axis++) {
            point[axis] = radius * ups[3 * at + axis];
        }
        const activity = noiseAt(0.6 * radius, seedFor(seed, 99));
        for (let axis = 0; axis < 3; axis++) {
            point[axis] += 0.04 * radius * out[1 + ((axis + 1) % 3)];
        }
        coast(radius, spacing, seed);
        const { inland, wrinkles } = found;
        const fault = abs(noiseAt(0.55 * radius, seedFor(seed, 100)) + 0.6 * wrinkles);
        const belt = ease(1.15 - fault / 0.24) * ease(0.75 + 1.8 * activity);
        const uplands = 0.3 * ease(0.3 + 5 * wrinkles);
        const uplift = (0.05 + 0.95 * max(belt, uplands)) * ease((inland + 0.06) / 0.16);
        // A shelf, and then the deep.
        heights[at] = 900 * inland - 3400 * ease(-(inland + 0.06) / 0.3);
        ruggedness[at] = 0.03;
        if (uplift > 0) {
            ranges(radius, spacing, seed);
            // Low ground levels out into valley floors.
            const raised = found.ridges + 0.08 + 0.27 * uplift;
            const softened = sqrt(raised * raised + 0.012);
            const relief = (raised + softened) / 2;
            const steepening = (4200 * uplift * (relief / softened)) / (1 + 0.4 * relief) ** 2;
            heights[at] += uplift * (900 * uplift + (4200 * relief) / (1 + 0.4 * relief));
            slopesX[at] = steepening * found.slopeX;
            slopesY[at] = steepening * found.slopeY;
            slopesZ[at] = steepening * found.slopeZ;
            ruggedness[at] += 0.97 * uplift * min(1, 0.1 + 3.5 * relief);
        }
    }
    return ground;
}
