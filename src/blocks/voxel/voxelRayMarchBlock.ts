import { parts } from "../../runtime/parts.js";
import { Type, type BlockCode } from "../blockCode.js";
import { registerBlock } from "../clipmapBlock.js";
import { editable, Editor } from "../editable.js";
import { emitRay, withRayPorts } from "../rayPorts.js";
import { orElse, stepRange } from "../volumeBlock.js";
import { VoxelBlock } from "./voxelBlock.js";

/** Marches a ray through a voxel clipmap to its first surface. A ray that starts inside the solid hits at once. */
export class VoxelRayMarchBlock extends withRayPorts(VoxelBlock) {
    /** The value at the surface: by default 0 for a distance, and 0.5 for a density. */
    public readonly threshold = this._input("threshold", [Type.Float], true);

    /** Whether the solid is where a float volume is above the threshold, rather than a signed distance. RGBA8 always is. */
    public isDensity = false;

    /** A ray that takes more steps misses. */
    public maxSteps = 512;

    public constructor(name = "VoxelRayMarch") {
        super(name);
    }

    public override getClassName(): string {
        return "VoxelRayMarchBlock";
    }

    /** @internal */
    protected _emit(block: BlockCode): void {
        const { code, shape } = this._useVolume(block);
        const isDensity = this.isDensity || shape.channels > 1;
        const mask = this._mask(code, shape.channels, isDensity ? -1 : 1);
        const surface = (isDensity ? "-" : "") + `(${code.expression(orElse(this.threshold, isDensity ? 0.5 : 0))})`;
        const steps = this._steps(code, this.maxSteps);
        emitRay(
            code,
            this,
            (...ray) => code.call(parts.voxels.marchVoxels, ...ray, mask, surface, isDensity ? 0 : 1, steps),
            (q) => code.call(parts.voxels.voxelGradient, q, this._emitSample(code, q), mask),
        );
    }
}

editable(VoxelRayMarchBlock, "isDensity", "Density", Editor.Boolean);
editable(VoxelRayMarchBlock, "maxSteps", "Max steps", Editor.Int, stepRange);
registerBlock("VoxelRayMarchBlock", VoxelRayMarchBlock);
