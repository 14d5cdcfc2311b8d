import { check } from "../../core/checks.js";
import type { SourceKind } from "../../core/source.js";
import type { IOpenHeightsOptions } from "../openOptions.js";
import type { IPixelFormat, IRaster } from "./raster.js";
import { encodingNames, heightEncodings, toSamples, type IConversion, type IWindow } from "./samples.js";
import { declaresNone, storedForms } from "./voids.js";

const alreadyMetres = "Its values are metres already. Leave minHeight and maxHeight out.";

/** Floats beyond this are no fractions of a range. It leaves room for overshoot, and for heights in kilometres. */
const largestFraction = 10;

export function checkValueOptions({ encoding, noData, fill, minHeight, maxHeight }: IOpenHeightsOptions): void {
    check(encoding === undefined || Object.hasOwn(heightEncodings, encoding), "encoding", encodingNames, encoding);
    check(noData === undefined || noData === null || typeof noData === "number", "noData", "a number or null", noData);
    for (const [name, value] of Object.entries({ fill, minHeight, maxHeight })) {
        check(value === undefined || Number.isFinite(value), name, "a number of metres", value);
    }
    check(
        maxHeight === undefined || maxHeight > (minHeight ?? 0),
        "maxHeight",
        `above minHeight, ${minHeight ?? 0}`,
        maxHeight,
    );
}

/** How pixels of this format become samples. */
export function conversionOf(
    kind: SourceKind,
    format: IPixelFormat & Partial<Pick<IRaster, "georeference" | "isPlacedBeside">>,
    options: IOpenHeightsOptions,
): IConversion {
    const { bands, hasAlpha, palette, sampleType, georeference } = format;
    const { encoding, fill = NaN, minHeight, maxHeight } = options;
    const isUnsigned = sampleType.startsWith("uint");
    const fullValue = palette ? 255 : isUnsigned ? 2 ** format.bitDepth - 1 : 1;
    const declared =
        options.noData === null ? [] : [options.noData, format.noData].filter((value) => typeof value === "number");
    const noData = declared.flatMap((value) => storedForms(value, format));
    const colorKey = options.noData === undefined ? format.colorKey : undefined;
    const common = { kind, bands, hasAlpha, palette, colorKey, noData, fill, flips: true };
    const [fileScale, fileOffset] = [format.scale ?? 1, format.offset ?? 0];

    if (kind === "imagery") {
        if (!isUnsigned) {
            throw new Error(
                `Its values are ${sampleType}, and colours must be unsigned integers. For heights, use OpenHeightsAsync.`,
            );
        }
        return { ...common, scale: 255 / fullValue, offset: 0 };
    }
    if (kind === "data") {
        if (bands > 4) {
            throw new Error(`It has ${bands} bands, and a data map has up to 4.`);
        }
        const isScaled = fileScale !== 1 || fileOffset !== 0;
        return { ...common, scale: isScaled ? fileScale : 1 / fullValue, offset: fileOffset };
    }
    const isEncoded = encoding !== undefined && encoding !== "luminance";
    if (isEncoded && sampleType !== "uint8") {
        throw new Error(
            `The ${encoding} encoding is for 8-bit colour, but its values are ${sampleType}. Leave encoding out.`,
        );
    }
    if (minHeight === undefined && maxHeight === undefined) {
        const assumesVoids = isEncoded && declaresNone(format, options.noData);
        return { ...common, encoding, assumesVoids, scale: fileScale, offset: fileOffset };
    }
    // On a known map, floats are metres and not fractions of a range.
    const hasUnits = georeference && !format.isPlacedBeside && (georeference.epsg || !georeference.metresPerUnit);
    if (isEncoded || sampleType.startsWith("int") || (hasUnits && !isUnsigned)) {
        throw new Error(alreadyMetres);
    }
    const offset = minHeight ?? 0;
    return { ...common, encoding, scale: maxHeight === undefined ? 1 : (maxHeight - offset) / fullValue, offset };
}

/** Whether floats are stretched to a range, which `checkFractions` has to allow. Shrinking them, as from feet, is safe. */
export function stretchesFloats({ sampleType }: IPixelFormat, { scale }: IConversion, maxHeight?: number): boolean {
    return sampleType.startsWith("float") && maxHeight !== undefined && scale > 1;
}

/** Refuses floats that are too large to be fractions of a height range. */
export function checkFractions(window: IWindow, conversion: IConversion): void {
    const values = toSamples({ ...window, conversion: { ...conversion, scale: 1, offset: 0, fill: NaN } });
    if (values.some((value) => Math.abs(value) > largestFraction)) {
        throw new Error(alreadyMetres);
    }
}
