import { ringCenter } from "../shaders/generated/rings.js";
import { ringVertex } from "../shaders/generated/terrain.js";
import { ringRadius } from "../shaders/rings.js";
import { Stage, Type, type BlockCode } from "./blockCode.js";
import { registerBlock } from "./clipmapBlock.js";
import { StackBlock } from "./stackBlock.js";

/** The terrain's vertex that is being drawn, and its ring. Distances are in that ring's cells, from its corner. */
export class ClipmapRingBlock extends StackBlock {
    /** The vertex before it morphs: two whole numbers. */
    public readonly position = this._output("position", Type.Vector2);
    /** The focus. */
    public readonly center = this._output("center", Type.Vector2);
    /** The distance from the focus at which the ring must be fully morphed. */
    public readonly radius = this._output("radius", Type.Float);
    public readonly level = this._output("level", Type.Float);

    public constructor(name = "ClipmapRing") {
        super(name, Stage.Vertex);
    }

    public override getClassName(): string {
        return "ClipmapRingBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const rings = this._useRings(code);
        const vertex = code.keep("clipmapVertex", rings.call(ringVertex), Type.Vector3);
        code.output(this.position, `${vertex}.xy`);
        code.output(this.level, `${vertex}.z`);
        code.output(this.center, rings.call(ringCenter, this.level));
        rings.output(this.radius, ringRadius);
    }
}

registerBlock("ClipmapRingBlock", ClipmapRingBlock);
