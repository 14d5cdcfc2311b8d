import { checkInteger, checkOptions, checkPositive } from "../../core/checks.js";
import { caves } from "../../shaders/voxel/generated/caves.js";
import type { IVoxelShaderGenerator } from "./generator.js";

/** Options for `CreateCaveGenerator`. Each is also a uniform of that name. Lengths are in world units. */
export interface ICaveGeneratorOptions {
    /** From 0 to 2^24. The default is 0. */
    seed?: number;
    /** The ground's mean height. The default is 0. */
    groundHeight?: number;
    /** About how far the hills rise above that. The default is 16. */
    hillHeight?: number;
    /** About how far apart tunnels are. It is rounded to a power of two of voxels. The default is 32. */
    caveSpacing?: number;
    /** The radius of the narrowest tunnels. The default is 4. */
    caveRadius?: number;
    /** How bumpy the rock is, from 0. The default is 0.3. */
    roughness?: number;
}

/** Endless hills with overhangs, tunnels and caverns, as a signed distance. A tunnel passes through the origin. */
export function CreateCaveGenerator(options: ICaveGeneratorOptions = {}): IVoxelShaderGenerator {
    const {
        seed = 0,
        groundHeight = 0,
        hillHeight = 16,
        caveSpacing = 32,
        caveRadius = 4,
        roughness = 0.3,
    } = checkOptions(options);
    checkInteger("seed", seed, 0, 2 ** 24);
    checkPositive("caveSpacing", caveSpacing);
    const { glsl, wgsl } = caves;
    return { glsl, wgsl, uniforms: { seed, groundHeight, hillHeight, caveSpacing, caveRadius, roughness } };
}
