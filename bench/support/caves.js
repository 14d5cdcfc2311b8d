// The cave generator in JavaScript, for the benchmark's CPU contender. It serves voxels up to half of `caveSpacing`.
const multipliers = [0x297a2d39, 0x85ebca6b | 0, 0xc2b2ae35 | 0];
const [wide, middle, bump] = [0, 1, 2].map(() => new Float64Array(3));
const ease = (f) => f * f * (3 - 2 * f);

/** Only the first `count` of the three noises, as a shader compiler would drop those that are not used. */
function noise(x, y, z, shift, salt, count, sum) {
    const mask = (1 << shift) - 1;
    const scale = 1 / (1 << shift);
    const fx = (x & mask) * scale;
    const fy = (y & mask) * scale;
    const fz = (z & mask) * scale;
    sum[0] = sum[1] = sum[2] = 0;
    for (let corner = 0; corner < 8; corner++) {
        const i = corner & 1;
        const j = (corner >> 1) & 1;
        const k = corner >> 2;
        let hash = Math.imul((x >> shift) + i, 0x8da6b343) + Math.imul((y >> shift) + j, 0xd8163841);
        hash = (hash + Math.imul((z >> shift) + k, 0xcb1ab31f) + Math.imul(salt, 0x9e3779b9)) | 0;
        hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
        const weight =
            (1 - i + (2 * i - 1) * ease(fx)) * (1 - j + (2 * j - 1) * ease(fy)) * (1 - k + (2 * k - 1) * ease(fz));
        for (let index = 0; index < count; index++) {
            const bits = Math.imul(hash ^ (hash >>> 13), multipliers[index]);
            const slope = (bits >>> 24) * (fx - i) + ((bits >>> 16) & 255) * (fy - j) + ((bits >>> 8) & 255) * (fz - k);
            sum[index] += weight * (slope / 127.5 - (fx - i + fy - j + fz - k));
        }
    }
}

export function caves(x, y, z, voxelSize, { seed, groundHeight, hillHeight, caveSpacing, caveRadius, roughness }) {
    const shift = 31 - Math.clz32(caveSpacing / voxelSize);
    noise(x, y, z, shift + 1, 8 * seed, 2, wide);
    noise(x, y, z, shift, 8 * seed + 1, 3, middle);
    let bumps = 0;
    for (let octave = 2; octave < Math.min(shift, 6); octave++) {
        noise(x, y, z, shift - octave, 8 * seed + octave, 1, bump);
        bumps += (bump[0] * caveSpacing) / (1 << octave);
    }
    const ground = 0.7 * (y * voxelSize - groundHeight - hillHeight * (2 * wide[0] + middle[2]));
    const tunnel =
        0.8 * caveSpacing * Math.sqrt(middle[0] ** 2 + middle[1] ** 2) - caveRadius * (1 + 2.5 * Math.max(wide[1], 0));
    return Math.max(ground, -tunnel) + roughness * bumps;
}
