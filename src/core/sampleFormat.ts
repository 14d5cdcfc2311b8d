/** How samples are stored and laid out, whatever they mean. */
export interface ISampleFormat {
    /** The format of a texture that holds them. */
    readonly texel: "r32f" | "srgba8" | "rgba8" | "rgba16f" | "rgba32f";
    readonly array: new (length: number) => Float32Array | Uint8Array;
    readonly channels: number;
    /**
     * Points: sample j of level i lies on sample j·2^i of level 0, so a level's last sample can lie beyond the source's
     * edge. Otherwise areas: texel j covers [j·2^i, (j + 1)·2^i) of level 0.
     */
    readonly hasPoints: boolean;
}

export const floatPoints: ISampleFormat = { texel: "r32f", array: Float32Array, channels: 1, hasPoints: true };
/** sRGB colour and straight alpha. */
export const colorAreas: ISampleFormat = { texel: "srgba8", array: Uint8Array, channels: 4, hasPoints: false };
/** With 0 in the channels that a source lacks. */
export const floatAreas: ISampleFormat = { texel: "rgba32f", array: Float32Array, channels: 4, hasPoints: false };

/** Samples along one axis of a level, given the samples along that axis of level 0. */
export function levelSize({ hasPoints }: ISampleFormat, size: number, level: number): number {
    return hasPoints ? Math.ceil((size - 1) / 2 ** level) + 1 : Math.ceil(size / 2 ** level);
}
