import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { levelSize } from "../sampleFormat.js";
import type { ILease, ILeaseListener, Source } from "../source.js";
import { coverBits, mostSharpening, type CoverSource } from "./coverSource.js";
import { groundNoiseToRef } from "./layerNoise.js";
import { maxLayers, type LayerRules } from "./rules.js";

const point = new Box();
const points = new Box();
const corners = new Float32Array(4);
const spot = new Float64Array(3);
const noise = new Float64Array(3);
const shares = new Float64Array(maxLayers);

/** The CPU's twin of the shader that weighs the layers. Positions and boxes are in samples of level 0 of the heights. */
export class LayerCover {
    /** @param toPattern turns a map point into a point of the layers' pattern, in place */
    public constructor(
        public readonly names: readonly string[],
        private readonly rules: LayerRules,
        private readonly source: CoverSource,
        private readonly toPattern: (point: Float64Array) => Float64Array,
    ) {}

    /** 0, or less where a splat map is finer than the heights. */
    public get finestLevel(): number {
        return 0 - this.source.refinement.levels;
    }

    /** Whether any layer goes by height or slope. */
    public get hasRules(): boolean {
        return this.rules.hasAny;
    }

    /** The sources of the splat maps. */
    public get maps(): Source[] {
        return this.source.splats.map(({ source }) => source);
    }

    /** Tells `listener` of each box that is painted, or whose splat maps change. Returns what stops that. */
    public onChange(listener: (box: Box) => void): () => void {
        return this.source.onChange((box) => listener(this.source.toBase(box)));
    }

    /** Loads and keeps what `shareAt` needs for a box. */
    public lease(level: number, listener?: ILeaseListener): ILease {
        const lease = this.source.lease(level + this.source.refinement.levels, listener);
        return { hold: (box) => lease.hold(this.around(level, box), 0, 0), release: () => lease.release() };
    }

    public has(level: number, box: Box): boolean {
        return this.source.has(level + this.source.refinement.levels, this.around(level, box));
    }

    /** The share of the layers whose bits are set in `mask`. `height` is the source's own; `slope` is in degrees, in the world. */
    public shareAt(
        level: number,
        x: number,
        y: number,
        height: number,
        slope: number,
        mask: number,
        mapLevel = level,
    ): number {
        const all = this.sharesAt(level, x, y, height, slope, mapLevel);
        let sum = 0;
        for (let layer = 0; layer < this.names.length; layer++) {
            sum += (mask >>> layer) & 1 ? all[layer] : 0;
        }
        return sum;
    }

    /** Whether `sharesAt` can answer at a level. */
    public hasPoint(level: number, x: number, y: number): boolean {
        return this.has(level, point.set(x, y, x + 1, y + 1));
    }

    /** Each layer's share. The result is reused by the next call. @param mapLevel a coarser level for splat maps alone */
    public sharesAt(
        level: number,
        x: number,
        y: number,
        height: number,
        slope: number,
        mapLevel = level,
    ): Float64Array {
        let uncovered = 1;
        shares.fill(0);
        if (!this.source.isBlank()) {
            const { min } = this.around(level, point.set(x, y, x + 1, y + 1));
            const { levels } = this.source.refinement;
            this.source.read(level + levels, points, corners, mapLevel + levels);
            const right = x / 2 ** level - min[0];
            const above = y / 2 ** level - min[1];
            let crisp = -1;
            for (let corner = 0; corner < 4; corner++) {
                const weight = (corner & 1 ? right : 1 - right) * (corner & 2 ? above : 1 - above);
                crisp = corners[corner] < 0 ? -corners[corner] & (maxLayers - 1) : crisp;
                for (let entries = Math.abs(corners[corner]); entries > 0; entries >>= coverBits.entry) {
                    const share =
                        (weight * ((entries >> coverBits.layer) & coverBits.wholeShare)) / coverBits.wholeShare;
                    shares[entries & (maxLayers - 1)] += share;
                    uncovered -= share;
                }
            }
            if (crisp >= 0) {
                const sharp = clamp(0.5 + (shares[crisp] - 0.5) * mostSharpening, 0, 1);
                const rest = (1 - sharp) / Math.max(1 - shares[crisp], 1e-4);
                for (let layer = 0; layer < this.names.length; layer++) {
                    shares[layer] = layer === crisp ? sharp : shares[layer] * rest;
                }
                uncovered *= rest;
            }
        }
        spot[0] = x;
        spot[1] = y;
        spot[2] = height;
        this.rules.addShares(
            height,
            slope,
            groundNoiseToRef(this.toPattern(spot), noise),
            Math.max(uncovered, 0),
            shares,
        );
        return shares;
    }

    /** The corners of all the level's cells that the positions from `min` to `max` − 1 lie in. */
    private around(level: number, box: Box): Box {
        const { format, width, height, refinement } = this.source;
        for (let axis = 0; axis < 2; axis++) {
            const lastCell = levelSize(format, axis ? height : width, level + refinement.levels) - 2;
            const firstCell = width < Infinity ? 0 : -Infinity;
            points.min[axis] = Math.min(Math.max(Math.floor(box.min[axis] / 2 ** level), firstCell), lastCell);
            const last = Math.floor((box.min[axis] + Math.round(box.size(axis)) - 1) / 2 ** level);
            points.max[axis] = Math.min(Math.max(last, firstCell), lastCell) + 2;
        }
        return box.isEmpty ? points.clear() : points;
    }
}
