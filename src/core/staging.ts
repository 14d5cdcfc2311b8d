import type { Box } from "./box.js";

/** The most samples that one upload carries. */
export const stagingCapacity = 65536;
/** With the samples around a chunk that its slopes are made of: three each way, in a window of up to 4096. */
export const stagingRoom = stagingCapacity + 6 * (2 * 4096 + 6);
/** Steady flight sends strips no longer than this, in the same few sizes again and again. */
const longestKeptView = 10240;

/** The memory that samples pass through between a source and the GPU. */
export class Staging<T extends Float32Array | Uint16Array | Uint8Array> {
    /** The same memory, four bytes at a time. */
    public readonly words: Int32Array;

    private readonly memory: T;
    private readonly views = new Map<number, T>();

    public constructor(
        type: new (length: number) => T,
        private readonly channels: number,
    ) {
        this.memory = new type(stagingRoom * channels);
        this.words = new Int32Array(this.memory.buffer);
    }

    public get bytesPerSample(): number {
        return this.channels * this.memory.BYTES_PER_ELEMENT;
    }

    /** Room for exactly this many samples, so that the browser copies no more to the GPU's process. */
    public view(samples: number): T {
        let view = this.views.get(samples);
        if (!view) {
            view = this.memory.subarray(0, samples * this.channels) as T;
            if (samples <= longestKeptView) {
                this.views.set(samples, view);
            }
        }
        return view;
    }

    /** Takes `part` out of the samples of `whole`, which `other` holds. */
    public cut(other: Staging<T>, whole: Box, part: Box): T {
        if (part.contains(whole)) {
            return other.view(whole.cellCount);
        }
        const { words } = this;
        const from = other.words;
        const wordsPerSample = this.bytesPerSample >> 2;
        const stride = (whole.size(0) * wordsPerSample) | 0;
        const width = (part.size(0) * wordsPerSample) | 0;
        const end = (part.size(1) * width) | 0;
        let start = ((part.min[1] - whole.min[1]) * stride + (part.min[0] - whole.min[0]) * wordsPerSample) | 0;
        for (let at = 0; at < end; start += stride) {
            for (let index = start; index < start + width; index++) {
                words[at++] = from[index];
            }
        }
        return this.view(part.cellCount);
    }
}
