import { parts } from "../../runtime/parts.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { keepPoint } from "../volumeBlock.js";
import { VoxelBlock } from "./voxelBlock.js";

/** Samples a voxel clipmap at a point. Each level's outer voxels blend into the next; beyond the last, its edge goes on. */
export class VoxelSampleBlock extends VoxelBlock {
    public readonly worldPosition = this._vectorInput("worldPosition");

    public readonly value = this._output("value", Type.Float);
    /** How fast the value grows along each axis, for each world unit. */
    public readonly gradient = this._output("gradient", Type.Vector3);

    public constructor(name = "VoxelSample") {
        super(name);
    }

    public override getClassName(): string {
        return "VoxelSampleBlock";
    }

    /** @internal */
    protected _emit(block: BlockCode): void {
        const { code, shape } = this._useVolume(block);
        const q = keepPoint(code, this.worldPosition);
        const mask = this._mask(code, shape.channels, 1);
        const level = this._emitSample(code, q);
        code.output(this.value, `dot(${code.expression(this.rgba)}, ${mask})`);
        if (this.gradient.hasEndpoints) {
            code.output(this.gradient, code.call(parts.voxels.voxelGradient, q, level, mask));
        }
    }
}

registerBlock("VoxelSampleBlock", VoxelSampleBlock);
