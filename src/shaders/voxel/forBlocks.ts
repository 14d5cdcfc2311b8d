import { marchVoxels, nearestVoxel, sampleVoxels, voxelGradient } from "./generated/sample.js";

export const voxelFunctions = { marchVoxels, nearestVoxel, sampleVoxels, voxelGradient };
