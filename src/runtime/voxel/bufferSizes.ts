import { floatsPerShape } from "../../core/voxel/voxelShape.js";

/** The side of the texture that holds the shapes. */
export const shapeColumns = (maxShapes: number): number => Math.ceil(Math.sqrt((maxShapes * floatsPerShape) / 4 + 1));
/** The words in a row of half floats. A copy to a texture wants rows of whole multiples of 256 bytes. */
export const rowWords = (width: number): number => 64 * Math.ceil(width / 128);
/** The words of the buffer through which WebGPU writes half floats: at least a layer. */
export const halfWords = (resolution: number): number => Math.max(1 << 16, resolution * rowWords(resolution));
