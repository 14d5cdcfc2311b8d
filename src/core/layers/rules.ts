import { check, checkPositive } from "../checks.js";

export const maxLayers = 32;
/** Heights and slopes are each cut into this many bins, which list the rules that reach into them. */
export const ruleBins = 64;
/** How far noise moves a border within its band. It never moves one out of the band. */
export const fray = 3;

/** Where a layer lies of its own accord. It covers the layers before it where both of its ranges hold. */
export interface ILayerRule {
    /** The lowest and highest of the source's own heights. Either may be infinite. */
    height?: readonly [min: number, max: number];
    /** The gentlest and steepest slope, in degrees from 0 to 90. */
    slope?: readonly [min: number, max: number];
    /**
     * The width of the band, centred on each end of `height`, in which the layer thins out. By default 40, or half of a
     * narrower range.
     */
    heightBlend?: number;
    /** The same for `slope`, in degrees. By default 8, or less so as not to reach 0° or 90°. */
    slopeBlend?: number;
}

/** A trapezoid: min(a·x + b, c·x + d), clamped to between 0 and 1. */
export type Ramp = readonly [a: number, b: number, c: number, d: number];

const always: Ramp = [0, 1, 0, 1];
const never: Ramp = [0, 0, 0, 0];

const evaluate = (ramp: Ramp, x: number): number =>
    Math.max(0, Math.min(1, ramp[0] * x + ramp[1], ramp[2] * x + ramp[3]));

/** The range of all values, at whose ends a layer does not thin out, and the widest default blend. */
const measures = {
    height: { whole: [-Infinity, Infinity], usualBlend: 40 },
    slope: { whole: [0, 90], usualBlend: 8 },
};

function toRamp(rule: ILayerRule, index: number, measure: keyof typeof measures): Ramp {
    const option = `layers[${index}].${measure}`;
    const { whole, usualBlend } = measures[measure];
    const range = rule[measure];
    if (range === undefined) {
        return always;
    }
    const isPair = Array.isArray(range) && range.length === 2 && range.every((end) => typeof end === "number");
    check(isPair && range[0] < range[1], option, "[min, max], with min below max", range);
    const [min, max] = range;
    const gaps = [min - whole[0], whole[1] - max].filter((gap) => gap > 0);
    const blend = rule[`${measure}Blend`] ?? Math.min(usualBlend, (max - min) / 2, ...gaps.map((gap) => 2 * gap));
    checkPositive(`${option}Blend`, blend);
    const rise = min > whole[0] ? [1 / blend, 0.5 - min / blend] : [0, 1];
    const fall = max < whole[1] ? [-1 / blend, 0.5 + max / blend] : [0, 1];
    return [rise[0], rise[1], fall[0], fall[1]];
}

/** The open range in which a ramp is above 0. */
const support = ([a, b, c, d]: Ramp): number[] => [a ? -b / a : b ? -Infinity : Infinity, c ? -d / c : Infinity];

/** Chooses layers by height and slope. The first layer lies under all, and one with no rule is never chosen. */
export class LayerRules {
    public readonly heights: Ramp[];
    public readonly slopes: Ramp[];
    public readonly hasAny: boolean;
    /** A height's bin is ⌊height × scale + offset⌋, clamped. */
    public readonly heightBin: { readonly scale: number; readonly offset: number };

    public constructor(rules: readonly ILayerRule[]) {
        const hasRule = (rule: ILayerRule): boolean => rule.height !== undefined || rule.slope !== undefined;
        check(!hasRule(rules[0]), "layers[0]", "free of height and slope, as it lies under all", rules[0]);
        this.hasAny = rules.some(hasRule);
        this.heights = rules.map((rule, index) => (hasRule(rule) ? toRamp(rule, index, "height") : never));
        this.slopes = rules.map((rule, index) => toRamp(rule, index, "slope"));
        const ends = this.heights.flatMap(support).filter(Number.isFinite);
        const [lowest, highest] = ends.length ? [Math.min(...ends), Math.max(...ends)] : [0, 0];
        // The first and last bin take all that lies beyond the ends.
        const scale = (ruleBins - 2) / (highest - lowest || 1);
        this.heightBin = { scale, offset: 1 - lowest * scale };
    }

    /** Adds each layer's share of `uncovered` to `shares`. */
    public addShares(
        height: number,
        slope: number,
        noise: Float64Array,
        uncovered: number,
        shares: Float64Array,
    ): void {
        for (let layer = this.heights.length - 1; layer > 0 && uncovered > 0; layer--) {
            const even = evaluate(this.heights[layer], height) * evaluate(this.slopes[layer], slope);
            const share = uncovered * Math.max(0, Math.min(1, even + fray * noise[layer % 3] * even * (1 - even)));
            shares[layer] += share;
            uncovered -= share;
        }
        shares[0] += uncovered;
    }

    /**
     * The rules that may hold in a bin of heights, and in a bin of slopes. Bit 0 is the last of 32 layers, so that a
     * shader meets the topmost first, and looks only at those that can matter however many there are.
     */
    public masks(bin: number): [heights: number, slopes: number] {
        const { scale, offset } = this.heightBin;
        const maskOf = (ramps: Ramp[], toBin: (value: number) => number): number =>
            ramps.reduce((mask, ramp, layer) => {
                const [from, to] = support(ramp);
                const [first, last] = [from, to].map((end) => Math.min(Math.max(toBin(end), 0), ruleBins - 0.5));
                return from < to && first < bin + 1 && last >= bin ? mask | (1 << (maxLayers - 1 - layer)) : mask;
            }, 0);
        return [
            maskOf(this.heights, (height) => height * scale + offset),
            maskOf(this.slopes, (slope) => (slope * ruleBins) / 90),
        ];
    }
}
