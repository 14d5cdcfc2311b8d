import { toWorld } from "../shaders/generated/mapping.js";
import { ringPoint, ringUV } from "../shaders/generated/rings.js";
import { ringVertex } from "../shaders/generated/terrain.js";
import { Stage, Type, type BlockCode } from "./blockCode.js";
import { registerBlock } from "./clipmapBlock.js";
import { StackBlock } from "./stackBlock.js";

/** Turns a position in the cells of the ring being drawn into uv and world space. */
export class ClipmapRingPositionBlock extends StackBlock {
    /** In cells. A position beyond the terrain's edge is moved onto it. */
    public readonly position = this._input("position", [Type.Vector2]);
    /** 0 if unconnected. */
    public readonly height = this._input("height", [Type.Float], true);

    /** In the terrain's heights. */
    public readonly uv = this._output("uv", Type.Vector2);
    public readonly worldPosition = this._output("worldPosition", Type.Vector4);

    public constructor(name = "ClipmapRingPosition") {
        super(name, Stage.Vertex);
    }

    public override getClassName(): string {
        return "ClipmapRingPositionBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const rings = this._useRings(code);
        const level = `${rings.call(ringVertex)}.z`;
        const q = code.keep("clipmapPoint", rings.call(ringPoint, this.position, level), Type.Vector2);
        code.output(this.uv, rings.call(ringUV, q));
        code.output(this.worldPosition, rings.call(toWorld, q, this.height.isConnected ? this.height : 0));
    }
}

registerBlock("ClipmapRingPositionBlock", ClipmapRingPositionBlock);
