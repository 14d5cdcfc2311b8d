import type { GlobalDistanceFieldTexture } from "../../runtime/distanceField/globalDistanceFieldTexture.js";
import { parts } from "../../runtime/parts.js";
import { Type, type BlockCode } from "../blockCode.js";
import { VolumeBlock, xyz } from "../volumeBlock.js";

/** A block that reads a global distance field's texture. */
export abstract class FieldBlock extends VolumeBlock<GlobalDistanceFieldTexture> {
    /** @internal */
    protected override readonly _part = "field";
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
            : code.call(parts.field.fieldGradient, code.call(parts.volumes.toVolume, position));
        return [position, code.call(parts.volumes.normalOr, normal, code.make(Type.Vector3, 0))];
    }
}
