import { ease } from "../../ease.js";
import { kept } from "../../noise/lattice.js";
import { createGround, type Ground } from "./carve.js";
import { input, out, seedFor, solidNoise } from "./solidNoise.js";

const { abs, max, min, sqrt } = Math;

/** Between two mountain ranges. */
const rangeSize = 11_000;
/** From massifs 20 times as large, down to spurs. */
const rangeWeights = [0.3, 0.4, 0.48, 0.5, 0.42, 0.25, 0.12];

/** A place in the units of the heights. */
const point = new Float64Array(3);
/** What `ranges` finds. */
const found = { ridges: 0, slopeX: 0, slopeY: 0, slopeZ: 0 };

function noiseAt(size: number, seed: number): number {
    input[0] = point[0] / size + 0.37;
    input[1] = point[1] / size + 0.61;
    input[2] = point[2] / size + 0.19;
    solidNoise(seed);
    return out[0];
}

function bend(scale: number, x: number, y: number, z: number): void {
    point[0] += scale * x;
    point[1] += scale * y;
    point[2] += scale * z;
}

/** What turns the large shapes' outlines into bays, capes and islands: from about −0.3 to 0.3. */
function wrinklesAt(radius: number, spacing: number, seed: number): number {
    let wrinkles = 0;
    for (let octave = 0, size = 0.17 * radius; size > 0.2 * rangeSize; octave++, size /= 2.17) {
        const weight = 0.24 * 0.58 ** octave * kept(size, spacing);
        wrinkles += weight && weight * noiseAt(size, seedFor(seed, 103 + octave));
    }
    return wrinkles;
}

/** Ranges between winding valleys, gathered into massifs. Their mean is about 0. */
function ranges(radius: number, spacing: number, seed: number): void {
    found.ridges = found.slopeX = found.slopeY = found.slopeZ = 0;
    for (let octave = -4, size = rangeSize * 2.13 ** 4; octave < 3; octave++, size /= 2.13) {
        const amount = size < radius / 2 ? rangeWeights[octave + 4] * kept(size / 2, spacing) : 0;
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
    // On a small planet, belts and slopes take up more of it, or they would be walls.
    const breadth = 1 + (7 * rangeSize) / radius;
    for (let at = 0; at < heights.length; at++) {
        for (let axis = 0; axis < 3; axis++) {
            point[axis] = radius * ups[3 * at + axis];
        }
        const activity = noiseAt(0.6 * radius, seedFor(seed, 99));
        // Only the large shapes are bent, as that would stretch the small ones into streaks.
        const [bendX, bendY, bendZ] = [out[2], out[3], out[1]];
        const wrinkles = wrinklesAt(radius, spacing, seed);
        bend(0.04 * radius, bendX, bendY, bendZ);
        const shapes =
            0.75 * noiseAt(0.8 * radius, seedFor(seed, 101)) + 0.42 * noiseAt(0.37 * radius, seedFor(seed, 102));
        const fault = abs(noiseAt(0.55 * radius, seedFor(seed, 100)) + 0.6 * wrinkles);
        bend(-0.04 * radius, bendX, bendY, bendZ);
        const inland = shapes + wrinkles - 0.06;
        const belt = ease(1.15 - fault / (0.27 * breadth)) * ease(0.85 + 1.8 * activity);
        const uplands = 0.3 * ease(0.3 + 5 * wrinkles);
        const uplift = (0.05 + 0.95 * max(belt, uplands)) * ease((inland + 0.06 * breadth) / (0.16 * breadth));
        // A shelf, and then the deep.
        heights[at] = 900 * inland - (3400 / breadth) * ease(-(inland + 0.06) / (0.3 * breadth));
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
