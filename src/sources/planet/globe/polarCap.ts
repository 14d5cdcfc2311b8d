import type { IChart } from "../../drape/chart.js";
import type { IWindow } from "../../drape/chartLevel.js";
import { WindowSampler } from "../../drape/windowSampler.js";
import type { IGraticule } from "./globeRule.js";

/** What lies between a source's last row and a pole. Radii are cosines of latitudes. */
export interface ICap {
    /** 1 in the north, and −1 in the south. */
    readonly sign: number;
    readonly radius: number;
    /** The source's own samples have faded out here. */
    readonly innerRadius: number;
    /** The row that it continues, and which of the drape's windows holds all of it. */
    readonly v: number;
    readonly window: number;
}

/** The waves around the rim that a cap continues. */
export const waveCount = 48;

/**
 * Fills a cap as a membrane would: each wave around its rim dies away the sooner the shorter it is, and the pole has
 * the rim's mean. Repeating the last row would draw a star of streaks.
 */
export class PolarCap {
    /** For each channel and wave, the complex factor of that power of a place's x + iy. */
    private readonly factors: Float64Array[];

    public constructor(
        public readonly shape: ICap,
        chart: IChart,
        { u, perLongitude }: IGraticule,
        window: IWindow,
    ) {
        const sampler = new WindowSampler(chart, window);
        const count = Math.max(window.columns, 4 * waveCount);
        const value = new Float64Array(4);
        this.factors = Array.from({ length: chart.hasPoints ? 1 : 4 }, () => new Float64Array(2 * waveCount));
        for (let step = 0; step < count; step++) {
            const longitude = (2 * Math.PI * step) / count;
            const [cosine, sine] = [Math.cos(longitude), Math.sin(longitude)];
            sampler.add(u + perLongitude * longitude, shape.v, 1 / count, value.fill(0));
            this.factors.forEach((factors, channel) => {
                factors[0] += value[channel];
                for (let wave = 1, real = 2 * value[channel], imaginary = 0; wave < waveCount; wave++) {
                    const turned = real * cosine + imaginary * sine;
                    imaginary = imaginary * cosine - real * sine;
                    real = turned;
                    // The taper keeps a step in the rim from ringing.
                    const taper = 1 - (wave / waveCount) ** 2;
                    factors[2 * wave] += taper * real;
                    factors[2 * wave + 1] += taper * imaginary;
                }
            });
        }
    }

    /** Adds a share of the channels at a place, which has these x and y, to `sum`. */
    public add(upX: number, upY: number, share: number, sum: Float64Array): void {
        const x = upX / this.shape.radius;
        const y = upY / this.shape.radius;
        for (let channel = 0; channel < this.factors.length; channel++) {
            const factors = this.factors[channel];
            let real = 0;
            let imaginary = 0;
            for (let at = 2 * waveCount - 2; at >= 0; at -= 2) {
                const next = real * x - imaginary * y + factors[at];
                imaginary = real * y + imaginary * x + factors[at + 1];
                real = next;
            }
            sum[channel] += share * real;
        }
    }
}
