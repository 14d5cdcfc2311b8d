import type { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { passes, PassReader } from "./passes.js";
import type { SplineSpace } from "./space.js";
import type { IPiece, ISpan } from "./span.js";

/** A spline is left out of a level whose cells are this many times as wide as it is with its banks. */
const faintest = 4;

function ease(share: number): number {
    const t = clamp(share, 0, 1);
    return t * t * (3 - 2 * t);
}

/** Lays splines over heights. A sample depends on its position and level alone, and not on the order of the splines. */
class Grader extends PassReader {
    private heights!: Float32Array;

    public layOver(
        pieces: IPiece[],
        count: number,
        space: SplineSpace,
        level: number,
        box: Box,
        target: Float32Array,
    ): void {
        this.heights = target;
        this.walk(pieces, count, space, level, box);
    }

    protected shows(span: ISpan): boolean {
        return span.upAxis !== undefined || this.blurOf(span) < faintest * (span.style.width + span.style.falloff);
    }

    protected use(at: number, found: number): void {
        const ground = this.heights[at];
        let count = 0;
        let roads = 0;
        for (let index = 0; index < found; index++) {
            const pass = passes[index];
            const { width, falloff, depth, unit } = pass.span.style;
            const blur = this.blurOf(pass.span);
            if (depth) {
                const bed = pass.height - (depth / unit[2]) * Math.max(1 - ((2 * pass.distance) / width) ** 2, 0);
                pass.height = Math.min(bed, ground);
            }
            // From here on, the distance is from the bed's edge. A level too coarse for the banks has wider, fainter ones.
            pass.distance = Math.max(pass.distance - width / 2, 0);
            const strength = pass.span.upAxis === undefined ? Math.min((width + falloff) / blur, 1) : 1;
            pass.weight = strength * ease(1 - pass.distance / Math.max(falloff, blur, 1e-9));
            if (pass.weight > 0) {
                passes[index] = passes[count];
                passes[count++] = pass;
                if (!depth) {
                    passes[count - 1] = passes[roads];
                    passes[roads++] = pass;
                }
            }
        }
        if (roads === count) {
            return this.blend(at, count);
        }
        // Rivers only take away from what the other splines make.
        this.blend(at, roads);
        const dry = this.heights[at];
        this.heights[at] = ground;
        this.blend(at, count);
        this.heights[at] = Math.min(this.heights[at], dry);
    }

    /** Lays the first `count` passes over a sample. */
    private blend(at: number, count: number): void {
        let covered = 0;
        let sum = 0;
        let total = 0;
        for (let index = 0; index < count; index++) {
            const { span, distance, height, weight, firmness } = passes[index];
            covered = Math.max(covered, weight);
            // A bank gives way to a nearer bed, over about a width, so beds that cross meet and those side by side are level.
            let hidden = 0;
            for (let each = 0; each < count; each++) {
                const other = passes[each];
                const lead = (distance - other.distance) / (span.style.width + 2 * other.distance);
                hidden = Math.max(hidden, other.weight * ease(lead));
            }
            // Whole numbers add up to the same bits in any order.
            const share = Math.ceil(2 ** 16 * weight * (1 - hidden) * Math.max(firmness, 1e-3));
            sum += Math.round(2 ** 16 * share * height);
            total += 2 ** 16 * share;
        }
        if (total > 0) {
            this.heights[at] = (1 - covered) * this.heights[at] + (covered * sum) / total;
        }
    }

    private blurOf({ style }: ISpan): number {
        return Math.min((this.step - 1) * this.space.cellSize(style.unit), this.space.radius / 8);
    }
}

export const grader = /* @__PURE__ */ new Grader();
