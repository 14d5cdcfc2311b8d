import { given, scope } from "../scope.js";

// Gradient noise on a lattice that is a power of two of voxels wide. The cell and the place in it come from shifts and
// masks of the voxel's integers, so every level sees the same noise, and it is as fine a billion voxels out as at home.
// Three noises share each lattice point's hash. A tunnel is where two of them are both near zero.

const glsl = scope(given("uniform float seed, groundHeight, hillHeight, caveSpacing, caveRadius, roughness;"));

/** Signed distance, roughly, to hills with overhangs that are riddled with tunnels and caverns. */
export const caves = glsl`
vec3 caveNoise(ivec3 voxel, int shift, uint salt) {
    voxel <<= max(-shift, 0);
    shift = max(shift, 0);
    vec3 f = vec3(voxel & ((1 << shift) - 1)) / float(1 << shift);
    vec3 eased = f * f * (3.0 - 2.0 * f);
    vec3 sum = vec3(0.0);
    for (int index = 0; index < 8; index++) {
        ivec3 corner = (ivec3(index) >> uvec3(0, 1, 2)) & 1;
        uvec3 cell = uvec3((voxel >> shift) + corner) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
        uint hash = cell.x + cell.y + cell.z + (uint(seed) * 8u + salt) * 0x9e3779b9u;
        hash = (hash ^ (hash >> 15)) * 0x2c1b3c6du;
        uvec3 bits = (hash ^ (hash >> 13)) * uvec3(0x297a2d39u, 0x85ebca6bu, 0xc2b2ae35u);
        vec3 d = f - vec3(corner);
        vec3 w = mix(1.0 - eased, eased, vec3(corner));
        vec3 slope = vec3(bits >> 24) * d.x + vec3((bits >> 16) & 255u) * d.y + vec3((bits >> 8) & 255u) * d.z;
        sum += w.x * w.y * w.z * (slope / 127.5 - (d.x + d.y + d.z));
    }
    return sum;
}
vec4 generate(ivec3 voxel, float voxelSize) {
    int shift = int(floor(log2(caveSpacing / voxelSize) + 0.5));
    float spacing = voxelSize * float(1 << (shift + 12)) / 4096.0;
    vec3 wide = caveNoise(voxel, shift + 1, 0u);
    vec3 middle = caveNoise(voxel, shift, 1u);
    vec3 bumps = vec3(0.0);
    for (int octave = 2; octave < min(shift, 6); octave++) {
        bumps += caveNoise(voxel, shift - octave, uint(octave)) * spacing / float(1 << octave);
    }
    float ground = 0.7 * (float(voxel.y) * voxelSize - groundHeight - hillHeight * (2.0 * wide.x + middle.z));
    float tunnel = 0.8 * spacing * length(middle.xy) - caveRadius * (1.0 + 2.5 * max(wide.y, 0.0));
    return vec4(max(ground, -tunnel) + roughness * bumps.x, 0.0, 0.0, 0.0);
}`;
