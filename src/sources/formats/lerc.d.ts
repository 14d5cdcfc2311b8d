declare module "lerc" {
    const lerc: {
        decode(
            blob: ArrayBufferLike,
            options: { returnPixelInterleavedDims: boolean },
        ): { pixels: (Uint8Array | Float32Array)[]; mask: Uint8Array | null; dimCount: number };
    };
    export default lerc;
}
