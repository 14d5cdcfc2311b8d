import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { check } from "../../core/checks.js";
import type { ILayerPixels } from "../../runtime/layerTextures.js";
import type { FileInput } from "../../sources/io/input.js";
import { OpenImageryAsync } from "../../sources/open.js";
import type { IOpenOptions } from "../../sources/openOptions.js";
import type { TiledSource } from "../../sources/tiles/tiledSource.js";

/** RGBA bytes, top row first, as in an `ImageData`. */
export interface ILayerBitmap {
    readonly width: number;
    readonly height: number;
    readonly data: Uint8Array | Uint8ClampedArray;
}

/** An image that repeats: a file that `OpenImageryAsync` can open, or pixels. Its alpha is never transparency. */
export type LayerImage = FileInput | ILayerBitmap;

/** What a layer looks like. */
export interface ILayerImages {
    /** In sRGB. */
    albedo: LayerImage | Color3;
    /** A tangent-space normal map whose green points to the image's top, as in OpenGL and glTF. Flat by default. */
    normal?: LayerImage;
    /** Set this for a normal map in DirectX's manner, whose green points down. */
    invertNormalY?: boolean;
    /** From 0 to 1, or an image that has it in `roughnessChannel`. 0.9 by default. */
    roughness?: LayerImage | number;
    /**
     * The channel of the `roughness` image: "g" by default, which suits grey and ORM images. Set it with no `roughness`
     * to read the `normal` image.
     */
    roughnessChannel?: "r" | "g" | "b" | "a";
    /** An image that has heights in `heightChannel`. Where layers meet, the higher one shows. By default, the albedo. */
    heightMap?: LayerImage;
    /** The channel of `heightMap`, or of the `albedo` image if there is no `heightMap`. "g" by default. */
    heightChannel?: "r" | "g" | "b" | "a";
}

type ImageKey = "albedo" | "normal" | "roughness" | "heightMap";
type Network = Pick<IOpenOptions, "fetch" | "signal">;

const largestSide = 8192;
const channels = ["r", "g", "b", "a"];

const isColor = (value: unknown): value is Color3 => typeof (value as Color3)?.r === "number";
const isBitmap = (value: unknown): value is ILayerBitmap => ArrayBuffer.isView((value as ILayerBitmap)?.data);
const isImage = (value: LayerImage | Color3 | number | undefined): value is LayerImage =>
    value !== undefined && typeof value !== "number" && !isColor(value);

const heightKeyOf = (layer: ILayerImages): "heightMap" | "albedo" => (layer.heightMap ? "heightMap" : "albedo");
/** A normal map holds roughness only if a channel says so. */
const roughnessKeyOf = (layer: ILayerImages): "roughness" | "normal" =>
    layer.roughness === undefined && layer.roughnessChannel ? "normal" : "roughness";

export const hasImage = ({ albedo, normal }: ILayerImages): boolean => !isColor(albedo) || !!normal;

/** Refuses what is no image, and a channel of none, before anything is downloaded. */
export function checkImages(layer: ILayerImages, option: string): void {
    const isFile = (value: unknown): boolean =>
        typeof value === "string" ||
        value instanceof URL ||
        value instanceof Blob ||
        !!(value as ArrayBuffer)?.byteLength;
    for (const key of ["albedo", "normal", "roughness", "heightMap"] as const) {
        const value = layer[key];
        if (isBitmap(value)) {
            const { width, height, data } = value;
            const isWhole = width > 0 && data.length === 4 * width * height && data.byteLength === data.length;
            check(isWhole, `${option}.${key}.data`, `4 × ${width} × ${height} bytes`, data.byteLength);
        } else if (key === "roughness" && typeof value === "number") {
            check(value >= 0 && value <= 1, `${option}.roughness`, "from 0 to 1", value);
        } else {
            const isValid = isFile(value) || (key === "albedo" ? isColor(value) : value === undefined);
            check(
                isValid,
                `${option}.${key}`,
                `a URL, a Blob, a file's bytes or an ImageData${key === "albedo" ? ", or a Color3" : ""}`,
                value,
            );
        }
    }
    for (const [key, image, condition] of [
        ["heightChannel", layer[heightKeyOf(layer)], "heightMap or albedo is an image"],
        ["roughnessChannel", layer[roughnessKeyOf(layer)], "roughness is an image, or is left out beside a normal map"],
    ] as const) {
        const channel = layer[key];
        if (channel !== undefined) {
            check(channels.includes(channel), `${option}.${key}`, '"r", "g", "b" or "a"', channel);
            check(isImage(image), `${option}.${key}`, `left out unless ${condition}`, channel);
        }
    }
}

/** For each of `size` texels, the texels of an axis that it averages, and their weights. The axis repeats. */
function tapsOf(length: number, size: number, isFlipped: boolean): { at: number; weight: number }[][] {
    const reach = Math.max(1, length / size);
    return Array.from({ length: size }, (_, texel) => {
        const centre = (((isFlipped ? size - 1 - texel : texel) + 0.5) * length) / size - 0.5;
        const taps = [];
        for (let at = Math.floor(centre - reach) + 1; at < centre + reach; at++) {
            taps.push({ at: (at + length) % length, weight: 1 - Math.abs(at - centre) / reach });
        }
        const total = taps.reduce((sum, { weight }) => sum + weight, 0);
        return taps.map(({ at, weight }) => ({ at, weight: weight / total }));
    });
}

/** A square of RGBA, bottom row first. Alpha is data like the rest, so it does not weigh the colours. */
function resize({ width, height, data }: ILayerBitmap, size: number, isTopFirst: boolean): Uint8ClampedArray {
    const result = new Uint8ClampedArray(4 * size * size);
    const columns = tapsOf(width, size, false);
    const line = new Float32Array(4 * width);
    let written = 0;
    for (const rows of tapsOf(height, size, isTopFirst)) {
        line.fill(0);
        for (const { at, weight } of rows) {
            for (let index = 0, from = at * line.length; index < line.length; index++) {
                line[index] += weight * data[from + index];
            }
        }
        for (const taps of columns) {
            for (let channel = 0; channel < 4; channel++) {
                let sum = 0;
                for (let tap = 0; tap < taps.length; tap++) {
                    sum += taps[tap].weight * line[4 * taps[tap].at + channel];
                }
                result[written++] = sum;
            }
        }
    }
    return result;
}

/** Files do not pass through a canvas, which would darken the colour under a low alpha. */
async function decodeAsync(file: FileInput, network: Network): Promise<ILayerBitmap> {
    const source = (await OpenImageryAsync(file, { ...network, sideFiles: false })) as unknown as TiledSource;
    const { width, height } = source;
    const side = Math.max(width, height);
    check(side <= largestSide, "Its longer side", `at most ${largestSide}`, side);
    const signal = network.signal ?? new AbortController().signal;
    // The source is left to the collector: disposing it would end the workers that the next image needs.
    return { width, height, data: (await source.readAsync(0, source.levelBox(0), signal)) as Uint8Array };
}

/** Loads every layer's images, and packs them for the GPU. */
export async function loadLayerPixelsAsync(
    layers: readonly (ILayerImages & { name: string })[],
    size: number,
    network: Network,
): Promise<ILayerPixels> {
    const texels = size * size;
    const [color, relief] = [0, 1].map(() => new Uint8Array(4 * texels * layers.length));
    // One layer at a time, so that few large images are in memory at once.
    for (const [index, layer] of layers.entries()) {
        const squares = new Map<LayerImage, Promise<Uint8ClampedArray>>();
        const loadAsync = async (image: LayerImage, key: string): Promise<Uint8ClampedArray> => {
            const bitmap = isBitmap(image)
                ? image
                : await decodeAsync(image, network).catch((cause: Error) => {
                      network.signal?.throwIfAborted();
                      throw new Error(`The ${key} of the layer "${layer.name}" cannot be read. ${cause.message}`, {
                          cause,
                      });
                  });
            return resize(bitmap, size, isBitmap(image));
        };
        const squareOf = async (key: ImageKey, plain: number[]): Promise<Uint8ClampedArray> => {
            const image = layer[key];
            if (!isImage(image)) {
                return Uint8ClampedArray.from({ length: 4 }, (_, channel) => 255 * (plain[channel] ?? 1));
            }
            // Two URL objects can name one file.
            const id = image instanceof URL ? image.href : image;
            if (!squares.has(id)) {
                squares.set(id, loadAsync(image, key));
            }
            return squares.get(id)!;
        };
        const plainAlbedo = isColor(layer.albedo) ? layer.albedo.asArray() : [];
        const [albedo, normal, roughness, heights] = await Promise.all([
            squareOf("albedo", plainAlbedo),
            squareOf("normal", [0.5, 0.5, 1]),
            squareOf(roughnessKeyOf(layer), [0, typeof layer.roughness === "number" ? layer.roughness : 0.9, 0]),
            squareOf(heightKeyOf(layer), plainAlbedo),
        ]);
        const heightAt = channels.indexOf(layer.heightChannel ?? "g");
        const roughnessAt = channels.indexOf(layer.roughnessChannel ?? "g");
        for (let from = 0, to = 4 * texels * index; from < 4 * texels; from += 4, to += 4) {
            for (let channel = 0; channel < 3; channel++) {
                color[to + channel] = albedo[(from % albedo.length) + channel];
            }
            color[to + 3] = heights[(from % heights.length) + heightAt];
            const green = normal[(from % normal.length) + 1];
            relief[to] = normal[from % normal.length];
            relief[to + 1] = layer.invertNormalY ? Math.min(256 - green, 255) : green;
            relief[to + 2] = roughness[(from % roughness.length) + roughnessAt];
        }
    }
    return { size, color, relief };
}
