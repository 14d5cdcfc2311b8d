import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import vm from "node:vm";
import type { ISpacing } from "../core/source.js";
import { rephrase } from "../sources/errors.js";
import { limits } from "../sources/formats/limits.js";
import { largestValue } from "../sources/formats/samples.js";
import { isTopDown, place } from "../sources/geo/place.js";
import { isSideFile } from "../sources/io/names.js";
import type { IBakeOptions } from "./arguments.js";
import { writeCogAsync } from "./cog/writeCog.js";
import { listInputs, splitAtZip } from "./files.js";
import { aboutFile, progressMeter, warn } from "./messages.js";
import { openPictureAsync } from "./openPicture.js";
import { checkNotInput, checkOutput, writeWholeAsync } from "./output.js";
import type { IPicture } from "./picture.js";
import { layoutAsync } from "./tiles/layout.js";
import { mosaicOf } from "./tiles/mosaic.js";

/** The writer holds about a thousand rows at a time. */
const mostRowBytes = 2 ** 22;

/** Bytes of input between two garbage collections. */
const sweepBytes = 2 ** 23;

/** The `bake` command. Resolves to what it prints. */
export async function bakeAsync(inputs: string[], options: IBakeOptions): Promise<string> {
    const { output, force, quiet, spacing } = options;
    const files = listInputs(inputs);
    await aboutFile(output, () => {
        checkNotInput(
            output,
            files.map((file) => splitAtZip(file)?.[0] ?? file),
        );
        if (isSideFile(output)) {
            throw new Error("It has the name of a side file, which an input may need. End it with .tif.");
        }
        checkOutput(output, force);
        fs.mkdirSync(path.dirname(output), { recursive: true });
    });
    const opened =
        files.length === 1
            ? await openPictureAsync(files[0], options)
            : mosaicOf(await layoutAsync(files, options), options);
    const picture = spacing ? withSpacing(opened, spacing) : opened;
    const { width, height, bands, sampleType, bitDepth } = picture;
    if ((width * bands * bitDepth) / 8 > mostRowBytes || height > limits.side) {
        throw new Error(
            `The size is ${width} × ${height}, and the limit is 4 MiB a row and 2^30 rows. Bake it in parts.`,
        );
    }
    await aboutFile(output, () => checkReadable(picture));

    const show = quiet ? null : progressMeter(`Baking ${width} × ${height}:`);
    const sweep = garbageSweeper((width * height * bands * bitDepth) / 8);
    const onProgress = (share: number): void => {
        show?.(share);
        sweep(share);
    };
    const overviews = await aboutFile(output, () =>
        writeWholeAsync(output, force, (cogFiles) => writeCogAsync(picture, cogFiles, { onProgress })),
    );
    const megabytes = +(fs.statSync(output).size / 1e6).toPrecision(3);
    const values = bands === 1 ? sampleType : `${bands} bands of ${sampleType}`;
    const summary = `Wrote ${output}: ${width} × ${height}, ${values}, ${overviews} overviews, ${megabytes} MB.`;
    const doubt = "\nIt was baked as a colour image. For heights pass --encoding, and for a data map --data.";
    return quiet ? "" : summary + (picture.isColored && !options.imagery ? doubt : "");
}

/** Refuses now what would be refused on opening the result. */
function checkReadable(picture: IPicture): void {
    const { scale = 1, offset = 0, geoKeys } = picture;
    const isSane = [scale, offset].every((metres) => Math.abs(metres / (geoKeys?.heightUnit ?? 1)) < largestValue);
    if (!isSane || !scale) {
        throw new Error("Its heights would be beyond ±10^30, or all the same. Check --min-height and --max-height.");
    }
    try {
        place(picture, {});
    } catch (error) {
        throw rephrase(error, (message) => `It could not be opened. ${message} Check --spacing.`);
    }
}

/** V8 lets spent buffers pile up to 100 MB. The heap is tiny, so collecting them sooner costs next to nothing. */
function garbageSweeper(totalBytes: number): (share: number) => void {
    v8.setFlagsFromString("--expose-gc");
    const collect = vm.runInNewContext("gc");
    let swept = 0;
    return (share) => {
        if (share * totalBytes > swept + sweepBytes) {
            swept += sweepBytes;
            collect();
        }
    };
}

/** Centres the picture on a plain grid of metres, so that maps baked with different spacings line up. */
function withSpacing(picture: IPicture, { x, z }: ISpacing): IPicture {
    const { width, height, georeference } = picture;
    if (georeference) {
        warn("--spacing replaces the input's georeference.");
    }
    const stepY = isTopDown(georeference) ? -z : z;
    const origin = [(-width * x) / 2, (-height * stepY) / 2] as const;
    return {
        ...picture,
        geoKeys: undefined,
        georeference: { origin, pixelSize: [x, stepY], epsg: null, metresPerUnit: 1 },
    };
}
