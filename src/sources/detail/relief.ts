import { furrows, gradientNoise, hash, kept, out } from "../noise/lattice.js";

const { abs, floor, max, min, sqrt } = Math;

/** The smooth ground under a point. Lengths are in cells of the original source. */
export class Site {
    public x = 0;
    public z = 0;
    public height = 0;
    public slopeX = 0;
    public slopeZ = 0;
}

/** Broken rock from about −0.4 to 0.4: flat faces one unit across, which meet in edges and cracks. */
function facets(x: number, z: number, seed: number): number {
    const cellX = floor(x - 0.5);
    const cellZ = floor(z - 0.5);
    let highest = 0;
    for (let corner = 0; corner < 4; corner++) {
        const i = cellX + (corner & 1);
        const j = cellZ + (corner >> 1);
        const bits = hash(i | 0, j | 0, seed);
        const u = x - i - 0.25 - (bits & 63) / 128;
        const v = z - j - 0.25 - ((bits >> 6) & 63) / 128;
        // Each block is turned its own way, and ends before the points that do not look at it.
        const a = ((bits >> 12) & 63) / 32 - 1;
        const b = (1 - abs(a)) * (((bits >> 17) & 2) - 1);
        const top = 0.25 + ((bits >> 19) & 63) / 160 + 0.5 * (b * u - a * v);
        const side = max(abs(a * u + b * v), abs(a * v - b * u)) / (a * a + b * b);
        highest = max(highest, min(top, 1.6 * (0.75 - side)));
    }
    return highest - 0.35;
}

/** Beds one unit thick, some of which stand out as ledges. The result is within ±0.1, and has no creases. */
function beds(level: number, seed: number): number {
    const bed = floor(level);
    const t = level - bed;
    const hardness = (hash(bed | 0, 0, seed) & 255) / 255;
    return hardness * 5.6 * t * t * (1 - t) * (1 - t) * (2 * t - 1);
}

/**
 * Small landforms, as a height to add to a site.
 * @param spacing The level's, which decides how many octaves it can show.
 */
export function reliefAt({ x, z, height, slopeX, slopeZ }: Site, spacing: number, seed: number): number {
    const square = slopeX * slopeX + slopeZ * slopeZ;
    const incline = square / (square + 0.1);
    const steepness = sqrt(1 + min(square, 3));
    // Rock breaks through in patches, and more of them the steeper it is.
    gradientNoise(x / 2.9, z / 2.9, seed + 32);
    const patch = out[0];
    const exposure = min(1, max(0, (sqrt(square) + 0.4 * incline * patch - 0.4) / 0.5));
    const rock = exposure * exposure * (3 - 2 * exposure);
    let relief = 0;
    for (let octave = 0, size = 1.7, depth = 0.055; size > 2 * spacing; octave++, size /= 2.07, depth *= 0.55) {
        const share = kept(size, spacing);
        // Each octave is turned against the last, so that no direction stands out.
        const turned = 0.8 * x + 0.6 * z;
        z = 0.8 * z - 0.6 * x;
        x = turned;
        const turnedSlope = 0.8 * slopeX + 0.6 * slopeZ;
        slopeZ = 0.8 * slopeZ - 0.6 * slopeX;
        slopeX = turnedSlope;

        gradientNoise((1.3 * x) / size, (1.3 * z) / size, seed - octave - 1);
        const roll = out[0];
        const soil = share * (0.013 + 0.022 * incline) * (1 + 0.5 * patch) * (1 + 0.12 * octave);
        relief += soil * size * roll;
        slopeX += 2 * soil * out[1];
        slopeZ += 2 * soil * out[2];

        // Gullies run down the slope that the larger forms left, and so branch. Finer ones would look like fur.
        if (octave < 3) {
            const slope = sqrt(slopeX * slopeX + slopeZ * slopeZ + 0.001);
            const cut = share * depth * incline * steepness * (1 - 0.6 * patch);
            furrows(x / size, z / size, -slopeZ / slope, slopeX / slope, 0.04, seed + octave);
            relief += cut * size * out[0];
            slopeX += cut * out[1];
            slopeZ += cut * out[2];
        }
        if (rock > 0) {
            relief +=
                share * rock * steepness * 0.13 * size * facets(x / size + 0.1 * roll, z / size, seed + 16 + octave);
            const thickness = 0.7 * size;
            const ledges = rock * kept(thickness / sqrt(square + 0.25), spacing) * (octave < 3 ? 0.9 : 0.4);
            relief += ledges * thickness * beds((height + relief) / thickness + 0.3 * patch, seed + octave);
        }
    }
    return relief;
}
