import { parts } from "../../runtime/parts.js";
import type { VoxelClipmap } from "../../runtime/voxel/voxelClipmap.js";
import { Type, type BlockCode } from "../blockCode.js";
import { editable, Editor } from "../editable.js";
import { VolumeBlock } from "../volumeBlock.js";

const channels = ["Red", "Green", "Blue", "Alpha"].map((label, value) => ({ label, value }));

/** A block that gives a voxel clipmap's value at a point. */
export abstract class VoxelBlock extends VolumeBlock<VoxelClipmap> {
    /** All channels, filtered. The float formats have only red. */
    public readonly rgba = this._output("rgba", Type.Color4);
    /** All channels of the nearest voxel, unfiltered: for material ids. */
    public readonly nearest = this._output("nearest", Type.Color4);
    /** The level used, with a fraction where two are blended. */
    public readonly level = this._output("level", Type.Float);

    /** The channel of an RGBA8 volume that has the value, the gradient and the surface: from 0, red, to 3, alpha. */
    public channel = 0;

    /** @internal */
    protected override readonly _part = "voxels";

    /** @internal A vector that picks the channel, times `sign`. */
    protected _mask(code: BlockCode, channelCount: number, sign: number): string {
        if (!channels.some(({ value }) => value === this.channel)) {
            code.fail(`Block "${this.name}" needs a channel from 0 to 3, but it is ${this.channel}.`);
        }
        const channel = channelCount > 1 ? this.channel : 0;
        return code.make(Type.Vector4, ...channels.map(({ value }) => (value === channel ? sign : 0)));
    }

    /** @internal Writes the outputs above, and gives the level's variable. */
    protected _emitSample(code: BlockCode, q: string): string {
        const sample = code.keep("clipmapVoxel", code.call(parts.voxels.sampleVoxels, q), "mat2x4");
        code.output(this.rgba, `${sample}[0]`);
        code.output(this.level, `${sample}[1].x`);
        if (this.nearest.hasEndpoints) {
            code.output(this.nearest, code.call(parts.voxels.nearestVoxel, q, this.level));
        }
        return code.expression(this.level);
    }
}

editable(VoxelBlock, "channel", "Channel", Editor.List, { options: channels });
