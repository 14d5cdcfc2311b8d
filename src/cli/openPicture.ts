import { check } from "../core/checks.js";
import { withHeightBand } from "../sources/formats/bands.js";
import { checkFractions, conversionOf, stretchesFloats } from "../sources/formats/conversion.js";
import { withColorCheck } from "../sources/formats/colors.js";
import { arrayTypes, type IRaster, type Pixels } from "../sources/formats/raster.js";
import { needsEncoding, toSamples } from "../sources/formats/samples.js";
import { storedForms } from "../sources/formats/voids.js";
import type { IBakeOptions } from "./arguments.js";
import { guessEncodingAsync } from "./guessEncoding.js";
import { openFileAsync } from "./files.js";
import { aboutFile } from "./messages.js";
import { asHeights, maskedRowsOf, rowsOf, type IPicture } from "./picture.js";

/** Opens one input of `bake`, with what the options say of its values. */
export function openPictureAsync(file: string, options: IBakeOptions): Promise<IPicture> {
    return aboutFile(file, async () => {
        const { encoding, noData, minHeight, maxHeight, imagery, data: isData = false } = options;
        const opened = await openFileAsync(file, options);
        const raster = isData || imagery ? opened : withWholeFloats(withHeightBand(opened, options), noData);
        const conversion = conversionOf("heights", raster, { encoding, noData, minHeight, maxHeight });
        const isColored = !encoding && !isData && (await isColoredAsync(raster));
        if (isColored && (minHeight ?? maxHeight) !== undefined) {
            throw new Error(needsEncoding);
        }
        const suspected = isColored && !imagery && (await guessEncodingAsync(raster));
        if (suspected) {
            throw new Error(
                `Its colours look like heights, whose averages would be wrong. Pass --encoding ${suspected}, or --imagery if it is a picture.`,
            );
        }
        if (!isData && stretchesFloats(raster, conversion, maxHeight)) {
            for await (const row of maskedRowsOf(asHeights(raster, noData))) {
                checkFractions({ ...row, width: raster.width }, conversion);
            }
        }
        const { scale, offset } = conversion;
        const picture = { ...raster, scale, offset, isColored, isData, rows: () => rowsOf(raster) };
        if (encoding) {
            const plain = { ...conversion, scale: 1, offset: 0, flips: false };
            const rows = converted(raster, (pixels, mask) =>
                toSamples({ pixels, mask, width: raster.width, conversion: plain }),
            );
            return { ...picture, sampleType: "float32", bitDepth: 32, bands: 1, hasAlpha: false, noData: NaN, rows };
        }
        const isPlain = !raster.palette && !raster.mask && raster.bitDepth >= 8 && new Set(raster.colorKey).size < 2;
        const whole = isPlain ? picture : unpacked(raster, picture);
        // Half floats are baked as whole ones, in which no data can be exactly the value that is declared.
        const wanted = noData ?? (whole.sampleType === "float32" && whole.bitDepth === 16 ? whole.noData : null);
        return { ...(wanted === null ? whole : withNoData(whole, wanted)), hasAlpha: whole.hasAlpha && !isData };
    });
}

/** Half floats are baked as whole ones, among which the half that is nearest to −9999 would be ground. */
function withWholeFloats(raster: IRaster, noData?: number): IRaster {
    const { readAsync } = asHeights(raster, noData);
    return raster.sampleType === "float32" && raster.bitDepth === 16
        ? { ...raster, readAsync: async (...window) => new Float32Array(await readAsync(...window)) }
        : raster;
}

async function isColoredAsync(raster: IRaster): Promise<boolean> {
    if (raster.isColored !== undefined || (raster.bands < 3 && !raster.palette)) {
        return raster.isColored ?? false;
    }
    for await (const pixels of rowsOf(raster)) {
        if (withColorCheck({ ...raster, georeference: undefined, pixels }).isColored) {
            return true;
        }
    }
    return false;
}

function converted(raster: IRaster, convert: (pixels: Pixels, mask?: Pixels) => Pixels): IPicture["rows"] {
    return async function* () {
        for await (const { pixels, mask } of maskedRowsOf(raster)) {
            yield convert(pixels, mask);
        }
    };
}

/** Spells out what overviews cannot be made of: palette indices, values of a few bits, a mask or a colour key. */
function unpacked(raster: IRaster, picture: IPicture): IPicture {
    const { width, bands, palette, colorKey, sampleType } = raster;
    const Values = arrayTypes[palette ? "uint8" : sampleType];
    const bitDepth = 8 * Values.BYTES_PER_ELEMENT;
    const isUnsigned = sampleType.startsWith("uint");
    const gain = palette || raster.bitDepth >= 8 ? 1 : 255 / (2 ** raster.bitDepth - 1);
    const ownAlpha = palette ? palette.some((value, at) => at % 4 === 3 && value < 255) : raster.hasAlpha;
    const ownBands = palette ? 3 + Number(ownAlpha) : bands;
    const hasAlpha = ownAlpha || (isUnsigned && (raster.mask !== undefined || raster.noData !== null));
    const outBands = ownBands + Number(hasAlpha && !ownAlpha);
    const noData = isUnsigned ? null : (raster.noData ?? (sampleType.startsWith("int") ? -(2 ** (bitDepth - 1)) : NaN));
    const key = colorKey ?? Array(bands - Number(raster.hasAlpha)).fill(raster.noData);

    const row = new Values(width * outBands);
    const rows = converted(raster, (pixels, mask) => {
        row.fill(2 ** bitDepth - 1);
        for (let x = 0, to = 0; x < width; x++, to += outBands) {
            for (let band = 0; band < ownBands; band++) {
                row[to + band] = palette ? palette[4 * pixels[x] + band] : gain * pixels[x * bands + band];
            }
            if (mask?.[x] === 0 || key.every((value, band) => value === pixels[x * bands + band])) {
                row.fill(noData ?? 0, noData === null ? to + outBands - 1 : to, to + outBands);
            }
        }
        return row;
    });
    const format = { sampleType: palette ? "uint8" : sampleType, bitDepth, bands: outBands, hasAlpha, noData } as const;
    return { ...picture, ...format, scale: picture.scale! / (picture.isData ? 1 : gain), rows };
}

/** The picture with another value for no data. Samples that had the old value get the new one. */
export function withNoData(picture: IPicture, wanted: number): IPicture {
    const Values = arrayTypes[picture.sampleType];
    const [noData] = Values.of(wanted);
    const fits = picture.sampleType.startsWith("float") || noData === wanted;
    check(fits, "--no-data", `a value that ${picture.sampleType} can hold`, wanted);
    const old = [picture.noData ?? noData, noData].flatMap((value) => storedForms(value, picture));
    async function* rows(): AsyncIterableIterator<Pixels> {
        for await (const row of picture.rows()) {
            for (let at = 0; at < row.length; at++) {
                if (old.includes(row[at]) || row[at] !== row[at]) {
                    row[at] = noData;
                }
            }
            yield row;
        }
    }
    return { ...picture, noData, rows: old.every((value) => Object.is(value, noData)) ? picture.rows : rows };
}
