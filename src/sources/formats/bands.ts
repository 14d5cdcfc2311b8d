import { check } from "../../core/checks.js";
import type { SourceKind } from "../../core/source.js";
import type { IImage, IRaster } from "./raster.js";
import { withoutAssumedNoData } from "./voids.js";

/** The raster of the one band that the `channel` option names. */
export function withChannel(raster: IRaster, channel: string | number): IRaster {
    const { bands, hasAlpha, palette } = raster;
    const letters = [..."RGBA".slice(0, bands >= 3 ? bands : 0)];
    const alpha = hasAlpha && /^a$/i.test(`${channel}`) ? bands - 1 : undefined;
    const band = typeof channel === "string" ? (alpha ?? letters.indexOf(channel.toUpperCase())) : channel;
    const expected = `${letters.map((letter) => `"${letter}", `).join("")}${letters.length ? "or " : ""}a band from 0 to ${bands - 1}`;
    check(Number.isInteger(band) && band >= 0 && band < bands, "channel", expected, channel);
    check(!palette, "channel", "left out for an image with a palette", channel);
    const pick = <T extends IImage>(image: T): T => ({
        ...image,
        async readAsync(...window) {
            const pixels = await image.readAsync(...window);
            const values = pixels.slice(0, pixels.length / bands);
            for (let at = 0; at < values.length; at++) {
                values[at] = pixels[at * bands + band];
            }
            return values;
        },
    });
    const format = { bands: 1, hasAlpha: false, isColored: false, soleBand: undefined, colorKey: undefined };
    const noData = raster.colorKey && bands > 1 ? null : raster.noData;
    return { ...pick(raster), ...format, noData, overviews: raster.overviews.map(pick) };
}

/** For heights: the one band that varies, where the others are constant and no option says what else to do. */
export function withHeightBand(raster: IRaster, { encoding }: { encoding?: string }): IRaster {
    return raster.soleBand === undefined || encoding ? raster : withChannel(raster, raster.soleBand);
}

/** A raster as a source of some kind reads it. */
export function readAs(
    kind: SourceKind,
    raster: IRaster,
    options: { encoding?: string; noData?: number | null },
): IRaster {
    return kind === "heights" ? withoutAssumedNoData(withHeightBand(raster, options), options.noData) : raster;
}
