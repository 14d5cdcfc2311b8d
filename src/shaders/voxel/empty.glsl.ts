import { shapeReach } from "../../core/voxel/voxelShape.js";
import { scope } from "../scope.js";

// The generators that clear a volume: to no occupancy, or to as far from a surface as shapes reach.

const glsl = scope();

export const noOccupancy = glsl`vec4 generate(ivec3 voxel, float voxelSize) { return vec4(0.0); }`;
export const noSurface = glsl`vec4 generate(ivec3 voxel, float voxelSize) { return vec4(${shapeReach}.0 * voxelSize); }`;
