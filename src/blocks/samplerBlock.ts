import type { SourceKind } from "../core/source.js";
import { sampleHeight } from "../shaders/generated/heights.js";
import { sampleColor, sampleData } from "../shaders/generated/areas.js";
import { Type, type BlockCode, type Operand } from "./blockCode.js";
import { ReaderBlock } from "./readerBlock.js";

const samplers = { heights: sampleHeight, imagery: sampleColor, data: sampleData };

/** A block that gives a texture clipmap's value at a point. */
export abstract class SamplerBlock extends ReaderBlock {
    /** The height, or the first channel. */
    public readonly value = this._output("value", Type.Float);
    /** Imagery's colour, in sRGB as the stock texture block gives it, or data's four channels. All 0 where no level has arrived. */
    public readonly rgba = this._output("rgba", Type.Color4);
    public readonly rgb = this._output("rgb", Type.Color3);

    /** @internal Writes the value's outputs. A block that gives only a normal or a level reads no samples. */
    protected _emitSample(stack: BlockCode, kind: SourceKind, q: string, lod: Operand, footprint: string): void {
        if ([this.value, this.rgba, this.rgb].some((port) => port.hasEndpoints)) {
            stack.output(this.rgba, stack.call(samplers[kind], q, lod, footprint));
            stack.output(this.value, `${stack.expression(this.rgba)}.r`);
            stack.output(this.rgb, `${stack.expression(this.rgba)}.rgb`);
        }
    }
}
