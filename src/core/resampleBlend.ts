import { channelCount, type Samples, type SourceKind } from "./source.js";
import { linearToSrgb, srgbToLinear } from "./srgb.js";

/** Adds up weighted samples of one array, and writes the results to another. */
export interface IBlend {
    add(sample: number, weight: number): void;
    /** Writes what was added since the last call. */
    write(sample: number): void;
}

export function createBlend(kind: SourceKind, source: Samples, target: Samples): IBlend {
    return kind === "imagery" ? new ColorBlend(source, target) : new ValueBlend(source, target, channelCount(kind));
}

const none = NaN;

/** Blends independent channels. NaN means no data: it is left out, and the result is then a mean of the rest. */
class ValueBlend implements IBlend {
    /** For each channel: the plain sum, and the sum and the weight of the taps that have data and a positive weight. */
    private readonly sums = new Float64Array(12);

    public constructor(
        private readonly source: Samples,
        private readonly target: Samples,
        private readonly channels: number,
    ) {}

    public add(sample: number, weight: number): void {
        const { sums, channels } = this;
        for (let channel = 0; channel < channels; channel++) {
            const value = this.source[sample * channels + channel];
            sums[3 * channel] += weight * value;
            if (value === value && weight > 0) {
                sums[3 * channel + 1] += weight * value;
                sums[3 * channel + 2] += weight;
            }
        }
    }

    public write(sample: number): void {
        const { sums, channels } = this;
        for (let channel = 0, at = 0; channel < channels; channel++, at += 3) {
            const partial = sums[at + 2] > 0 ? sums[at + 1] / sums[at + 2] : none;
            this.target[sample * channels + channel] = sums[at] === sums[at] ? sums[at] : partial;
            sums[at] = sums[at + 1] = sums[at + 2] = 0;
        }
    }
}

export const linearSteps = 16383;
export const toSrgb = Uint8Array.from({ length: linearSteps + 1 }, (_, step) => linearToSrgb(step / linearSteps));

/** Blends sRGB colours in linear light, each as much as it is opaque. */
class ColorBlend implements IBlend {
    /** Red, green, blue, their total weight, and alpha. */
    private readonly sums = new Float64Array(5);

    public constructor(
        private readonly source: Samples,
        private readonly target: Samples,
    ) {}

    public add(sample: number, weight: number): void {
        const { source, sums } = this;
        const alpha = source[4 * sample + 3];
        // Just above 0, so that a clear area keeps its colour.
        const share = weight * (alpha + 1e-6);
        sums[0] += share * srgbToLinear[source[4 * sample]];
        sums[1] += share * srgbToLinear[source[4 * sample + 1]];
        sums[2] += share * srgbToLinear[source[4 * sample + 2]];
        sums[3] += share;
        sums[4] += weight * alpha;
    }

    public write(sample: number): void {
        const { target, sums } = this;
        const scale = linearSteps / sums[3];
        for (let channel = 0; channel < 3; channel++) {
            target[4 * sample + channel] = toSrgb[(sums[channel] * scale + 0.5) | 0];
        }
        target[4 * sample + 3] = sums[4] + 0.5;
        sums[0] = sums[1] = sums[2] = sums[3] = sums[4] = 0;
    }
}
