import { shapeReach } from "../../core/voxel/voxelShape.js";

/** The generator that clears a volume: to no occupancy, or to as far from a surface as shapes reach. */
export function empty(holdsDistance: boolean): { glsl: string; wgsl: string } {
    const value = holdsDistance ? `${shapeReach}.0 * voxelSize` : "0.0";
    return {
        glsl: `vec4 generate(ivec3 voxel, float voxelSize) { return vec4(${value}); }`,
        wgsl: `fn generate(voxel: vec3i, voxelSize: f32) -> vec4f { return vec4f(${value}); }`,
    };
}
