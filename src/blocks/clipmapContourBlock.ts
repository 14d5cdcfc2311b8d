import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { contour } from "../shaders/generated/contour.js";
import { Stage, Type, type BlockCode, type Operand } from "./blockCode.js";
import { ClipmapBlock, registerBlock } from "./clipmapBlock.js";

/** Lines where a value is a multiple of an interval, of a constant width on screen. They fade out where they crowd. */
export class ClipmapContourBlock extends ClipmapBlock {
    /** Such as the terrain's height. */
    public readonly value = this._input("value", [Type.Float]);
    /** The change of `value` from one line to the next. */
    public readonly interval = this._input("interval", [Type.Float]);
    /** In pixels. 1 if unconnected. */
    public readonly width = this._input("width", [Type.Float], true);
    /** Every so many lines, one is an index line. 5 if unconnected, and 0 for none. */
    public readonly indexEvery = this._input("indexEvery", [Type.Float], true);
    /** That of index lines, in pixels. Twice `width` if unconnected. */
    public readonly indexWidth = this._input("indexWidth", [Type.Float], true);

    /** The share of the pixel that any line covers, from 0 to 1. */
    public readonly coverage = this._output("coverage", Type.Float);
    /** The same for index lines alone. */
    public readonly indexCoverage = this._output("indexCoverage", Type.Float);

    public constructor(name = "ClipmapContour") {
        super(name, Stage.Fragment);
    }

    public override getClassName(): string {
        return "ClipmapContourBlock";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        const or = (port: NodeMaterialConnectionPoint, otherwise: Operand): string =>
            code.expression(port.isConnected ? port : otherwise);
        const { value, interval, indexCoverage } = this;
        const width = or(this.width, 1);
        const indexInterval = `${code.expression(interval)} * round(${or(this.indexEvery, 5)})`;
        code.output(indexCoverage, code.call(contour, value, indexInterval, or(this.indexWidth, `2.0 * ${width}`), 0));
        code.output(this.coverage, code.call(contour, value, interval, width, indexCoverage));
    }
}

registerBlock("ClipmapContourBlock", ClipmapContourBlock);
