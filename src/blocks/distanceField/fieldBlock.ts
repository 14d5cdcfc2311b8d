import { GlobalDistanceFieldTexture } from "../../runtime/distanceField/globalDistanceFieldTexture.js";
import { fieldGradient } from "../../shaders/distanceField/generated/read.js";
import { normalOr, toVolume } from "../../shaders/generated/volume.js";
import { Type, type BlockCode } from "../blockCode.js";
import { VolumeBlock, xyz } from "../volumeBlock.js";

/** A block that reads a global distance field's texture. */
export abstract class FieldBlock extends VolumeBlock<GlobalDistanceFieldTexture> {
    /** @internal */
    protected readonly _kind = [GlobalDistanceFieldTexture, "GlobalDistanceFieldTexture"] as const;
}

/** A block that shades a point of a surface by what the field has around it. */
export abstract class FieldShadingBlock extends FieldBlock {
    public readonly worldPosition = this._vectorInput("worldPosition");
    /** Without it, the field's own gradient serves. */
    public readonly worldNormal = this._vectorInput("worldNormal", true);

    /** @internal The position, and the normal at length 1. */
    protected _surface(code: BlockCode): [string, string] {
        const position = xyz(this.worldPosition);
        const normal = this.worldNormal.isConnected
            ? xyz(this.worldNormal)
            : code.call(fieldGradient, code.call(toVolume, position));
        return [position, code.call(normalOr, normal, code.make(Type.Vector3, 0))];
    }
}
