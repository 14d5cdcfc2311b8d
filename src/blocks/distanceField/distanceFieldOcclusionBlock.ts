import { parts } from "../../runtime/parts.js";
import { volume } from "../../shaders/volume.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { orElse } from "../volumeBlock.js";
import { FieldShadingBlock } from "./fieldBlock.js";

/** Ambient occlusion by all that is in a global distance field, on or off the screen. */
export class DistanceFieldOcclusionBlock extends FieldShadingBlock {
    /** How far from the surface to look, in world units. The default is 8 of the finest cells. */
    public readonly radius = this._input("radius", [Type.Float], true);

    /** What ambient light is multiplied by: 1 in the open, 0 when shut in. It fades to 1 at the coarsest level's edge. */
    public readonly occlusion = this._output("occlusion", Type.Float);

    public constructor(name = "DistanceFieldOcclusion") {
        super(name);
    }

    public override getClassName(): string {
        return "DistanceFieldOcclusionBlock";
    }

    /** @internal */
    protected _emit(block: BlockCode): void {
        const { code } = this._useVolume(block);
        const radius = orElse(this.radius, `8.0 * ${volume.cellSize}`);
        code.output(this.occlusion, code.call(parts.field.fieldOcclusion, ...this._surface(code), radius));
    }
}

registerBlock("DistanceFieldOcclusionBlock", DistanceFieldOcclusionBlock);
