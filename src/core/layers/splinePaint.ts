import type { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { areaOf, passes, PassReader } from "../splines/passes.js";
import type { ISpan } from "../splines/span.js";
import type { SplineSet } from "../splines/splineSet.js";

/** Half the width, in a level's cells, of the thinnest line that has no gaps between the samples. */
const thinnest = 0.75;
/** A line that a level makes fainter than this keeps its soft edge, and one fainter than that is left out. */
const [faintestCrisp, faintest] = [0.7, 0.3];

/**
 * The paint of splines: at each point the two uppermost layers. A share falls evenly from 1 to 0 over the two cells around
 * the bed's edge, so it is a half on the very edge however that lies among the samples, and the shader can sharpen it.
 */
export class SplinePaint extends PassReader {
    /** For each point: the upper layer, its share and whether it is crisp, and then the same of the one under it. */
    public values = new Float32Array(0);

    public constructor(private readonly names: readonly string[]) {
        super();
    }

    /** Reads some points, and says whether a spline may have painted any. `level` is the heights', and may be negative. */
    public load({ index, space }: SplineSet, level: number, points: Box): boolean {
        const count = index.isEmpty ? 0 : index.collect(areaOf(level, points));
        if (count > 0) {
            const length = 6 * points.cellCount;
            this.values = this.values.length < length ? new Float32Array(length) : this.values.fill(0, 0, length);
            this.walk(index.found, count, space, level, points);
        }
        return count > 0;
    }

    protected shows(span: ISpan): boolean {
        return this.names.includes(span.style.paint!) && this.strengthOf(span) > faintest;
    }

    protected use(at: number, count: number): void {
        for (let index = 0; index < count; index++) {
            const pass = passes[index];
            const { width, unit } = pass.span.style;
            const cell = this.space.cellSize(unit) * this.step;
            const inside = Math.max(width / 2 / cell, thinnest) - pass.distance / cell;
            pass.weight =
                pass.span.upAxis === undefined ? clamp(0.5 + inside / 2, 0, 1) * this.strengthOf(pass.span) : 1;
        }
        this.lay(6 * at + 3, count, this.lay(6 * at, count));
    }

    /** Writes the layer of the newest spline that has a share, other than `except`, and returns its name. */
    private lay(at: number, count: number, except?: string): string | undefined {
        let newest: ISpan | undefined;
        for (let index = 0; index < count; index++) {
            const { span, weight } = passes[index];
            newest = weight > 0 && span.style.paint !== except && !(newest && newest.id > span.id) ? span : newest;
        }
        const name = newest?.style.paint;
        for (let index = 0; newest && index < count; index++) {
            const { span, weight } = passes[index];
            if (span.style.paint === name && weight > 0) {
                this.values[at] = this.names.indexOf(name!);
                this.values[at + 1] = Math.max(this.values[at + 1], weight);
                this.values[at + 2] ||= +(this.strengthOf(span) > faintestCrisp);
            }
        }
        return name;
    }

    /** A line that has to be widened for a coarse level is fainter there. */
    private strengthOf({ style, upAxis }: ISpan): number {
        const cells = Math.max(style.width / 2 / this.space.cellSize(style.unit), thinnest);
        return upAxis === undefined ? Math.min(Math.sqrt(cells / (thinnest * this.step)), 1) : 1;
    }
}
