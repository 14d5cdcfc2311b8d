import { channelCount, createSamples, type Samples, type SourceKind } from "./source.js";

/** The most samples that one upload carries. */
export const stagingCapacity = 65536;
/** Steady flight sends strips no longer than this, in the same few sizes again and again. */
const longestKeptView = 8192;

/** The memory that samples pass through between a source and the GPU. */
export class Staging {
    private readonly channels: number;
    private readonly memory: Samples;
    private readonly views = new Map<number, Samples>();

    public constructor(kind: SourceKind) {
        this.channels = channelCount(kind);
        this.memory = createSamples(kind, stagingCapacity);
    }

    public get bytesPerSample(): number {
        return this.channels * this.memory.BYTES_PER_ELEMENT;
    }

    /** Room for exactly this many samples, so that the browser copies no more to the GPU's process. */
    public view(samples: number): Samples {
        let view = this.views.get(samples);
        if (!view) {
            view = this.memory.subarray(0, samples * this.channels);
            if (samples <= longestKeptView) {
                this.views.set(samples, view);
            }
        }
        return view;
    }
}
