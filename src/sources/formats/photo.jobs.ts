import { withColorCheck } from "./colors.js";
import codecs from "./generated/photoCodecs.js";
import type { IDecoded } from "./raster.js";

interface ICodec {
    decode(bytes: Uint8Array, turnUpright?: boolean): ImageData | null;
}
type CodecFactory = (settings: object) => Promise<ICodec>;

const started = new Map<string, Promise<ICodec>>();
let complaints: string[] = [];

function startAsync(format: keyof typeof codecs): Promise<ICodec> {
    const [create, wasmBinary] = codecs[format] as [CodecFactory, Uint8Array];
    const printErr = (line: string): number => complaints.push(line);
    started.set(format, create({ wasmBinary, printErr, locateFile: String }));
    return started.get(format)!;
}

/** Decodes a JPEG or WebP image, and keeps the first `bands` of red, green, blue and alpha. */
export async function photo(input: { format: "JPEG" | "WebP"; bytes: Uint8Array; bands: number }): Promise<IDecoded> {
    const { format, bytes, bands } = input;
    const codec = await (started.get(format) ?? startAsync(format));
    complaints = [];
    let image: ImageData | null = null;
    try {
        image = format === "JPEG" ? codec.decode(bytes, false) : codec.decode(bytes);
    } catch {
        // The codec has printed its reason, if it has one, and has exited.
    }
    // The JPEG decoder only warns of missing data, and paints it grey.
    const isDamaged = !image || complaints.some((line) => /premature|bad huffman/i.test(line));
    if (isDamaged || image!.data.length > 2 ** 24) {
        // Its memory never shrinks.
        started.delete(format);
    }
    if (isDamaged) {
        throw new Error(complaints[0] ?? "the decoder gave no image");
    }
    const { width, height, data } = image!;
    const pixels = new Uint8Array(width * height * bands);
    for (let band = 0; band < bands; band++) {
        for (let from = band, to = band; to < pixels.length; from += 4, to += bands) {
            pixels[to] = data[from];
        }
    }
    return withColorCheck({
        width,
        height,
        pixels,
        sampleType: "uint8",
        bitDepth: 8,
        bands,
        hasAlpha: bands === 4,
        noData: null,
    });
}
