import { withColorCheck } from "./colors.js";
import type { IExrChoice } from "./exrChannels.js";
import { readExr, start, wasm } from "./generated/exrCodec.js";
import type { IDecoded } from "./raster.js";

interface IExrFile {
    getLayerPixels(part: number, channels: string[]): Float32Array | undefined;
    free(): void;
}

let started: Promise<unknown> | undefined;

export async function exr({ bytes, choice }: { bytes: Uint8Array; choice: IExrChoice }): Promise<IDecoded> {
    const { part, width, height, channels, hasAlpha, bitDepth } = choice;
    await (started ??= start({ module_or_path: wasm }));
    const file = readExr(bytes) as IExrFile;
    try {
        const pixels = file.getLayerPixels(part, channels);
        if (pixels?.length !== width * height * channels.length) {
            throw new Error("its channels are not all of full size");
        }
        // A render target that only had colours written to it is clear all over.
        const isClear = hasAlpha && pixels.every((value, at) => at % 4 < 3 || value === 0);
        const format = {
            sampleType: "float32",
            bitDepth,
            bands: channels.length,
            hasAlpha: hasAlpha && !isClear,
            noData: null,
        } as const;
        return withColorCheck({ width, height, pixels, ...format });
    } finally {
        file.free();
    }
}
