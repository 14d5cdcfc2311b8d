import { check, toError } from "../../core/checks.js";
import { forEachInSlicesAsync } from "../../core/slices.js";
import { featureName } from "./features/featureName.js";
import type { FeatureSet } from "./features/featureSet.js";
import {
    checkIsStyle,
    furthest,
    keyOfPaint,
    noLength,
    reachWith,
    toPaint,
    type ILength,
    type IPaint,
} from "./paint.js";
import type { IFeatureSupply } from "./supply.js";
import type { IVectorFeature, IVectorStyle, VectorStyling } from "./vectorOptions.js";

/** How the features of one set look. */
export interface IStyledSet {
    readonly set: FeatureSet;
    /** The furthest that any is drawn beyond its geometry. */
    readonly reach: ILength;
    paintOf(feature: number): IPaint | null;
}

interface IOverride {
    readonly feature: IVectorFeature;
    readonly style: IVectorStyle;
    readonly paint: IPaint | null;
}

/** One styling of a supply's features, and the styles that single features have over it. */
export class Styler {
    /** A tile that stands in for finer ones is a new set each time, of the same features. */
    private readonly styled = new WeakMap<FeatureSet["features"], Promise<Omit<IStyledSet, "set">>>();
    private readonly overrides = new Map<unknown, IOverride>();
    private overridesReach = noLength;

    public constructor(
        private readonly supply: IFeatureSupply,
        private readonly styling: VectorStyling,
    ) {}

    /** Refuses a bad styling before there are any features to try it on. */
    public static Check(styling: VectorStyling): void {
        if (typeof styling !== "function") {
            toPaint(styling);
        }
    }

    /** The function is called once for each feature of a set. */
    public async styleAsync(set: FeatureSet, signal?: AbortSignal): Promise<IStyledSet> {
        if (!this.styled.has(set.features)) {
            this.styled.set(set.features, this.paintAllAsync(set, signal));
        }
        const { reach, paintOf } = await this.styled.get(set.features)!;
        const { overrides, supply } = this;
        return {
            set,
            reach: furthest([reach, this.overridesReach]),
            paintOf(index) {
                const override = overrides.size > 0 && overrides.get(supply.keyOf(set.features[index]));
                return override ? override.paint : paintOf(index);
            },
        };
    }

    /** Lays a style over a feature's own, or takes that off. Gives how far the feature reached before, or does now. */
    public override(feature: IVectorFeature, asked: IVectorStyle | null): ILength {
        const key = feature ? this.supply.keyOf(feature) : undefined;
        check(key !== undefined, "feature", "one from this source's pickAsync or features", feature);
        if (asked !== null) {
            checkIsStyle(asked);
        }
        const style = asked && Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined));
        const own = this.paintOf(feature);
        const before = this.overrides.get(key)?.paint ?? own;
        const paint = style ? this.paintOf(feature, style) : own;
        if (style) {
            this.overrides.set(key, { feature, style, paint });
            this.overridesReach = reachWith(this.overridesReach, paint);
        } else {
            this.overrides.delete(key);
        }
        return reachWith(reachWith(noLength, before), paint);
    }

    public takeOverrides(other: Styler): void {
        other.overrides.forEach(({ feature, style }) => this.override(feature, style));
    }

    private async paintAllAsync({ features }: FeatureSet, signal?: AbortSignal): Promise<Omit<IStyledSet, "set">> {
        if (typeof this.styling !== "function") {
            const paint = toPaint(this.styling);
            return { reach: reachWith(noLength, paint), paintOf: () => paint };
        }
        const paints: (IPaint | null)[] = [];
        // Features that look alike share one paint, which keeps a tile's pass over them within the processor's cache.
        const distinct = new Map<string, IPaint>();
        let reach = noLength;
        const add = (index: number): void => {
            const paint = this.paintOf(features[index]);
            const key = paint && keyOfPaint(paint);
            if (key && !distinct.has(key)) {
                distinct.set(key, paint);
                reach = reachWith(reach, paint);
            }
            paints.push(key ? distinct.get(key)! : null);
        };
        await forEachInSlicesAsync(features.length, add, signal);
        return { reach, paintOf: (index) => paints[index] };
    }

    private paintOf(feature: IVectorFeature, over?: IVectorStyle): IPaint | null {
        const { styling } = this;
        try {
            // There is nothing to draw, and a function would trip over the missing geometry.
            const style = !feature.geometry ? null : typeof styling === "function" ? styling(feature) : styling;
            if (style !== null) {
                checkIsStyle(style, "The function's result, if not null,");
            }
            return over ? toPaint({ ...(style ?? { isVisible: false }), ...over }) : style && toPaint(style);
        } catch (thrown) {
            throw new Error(`Cannot style ${featureName(feature)}. ${toError(thrown).message}`, { cause: thrown });
        }
    }
}
