import { colord, extend } from "colord";
import names from "colord/plugins/names";
import { checkKeys } from "../../core/checkKeys.js";
import { check, checkFinite } from "../../core/checks.js";
import type { IVectorStyle, VectorColor, VectorWidth } from "./vectorOptions.js";

extend([names]);

/** A length that is so many metres and so many texels, at any level. */
export interface ILength {
    readonly metres: number;
    readonly pixels: number;
}

/** A style that has been checked, with its defaults. A colour is 0xRRGGBBAA. */
export interface IPaint {
    readonly color: number;
    readonly fillColor: number;
    readonly outlineColor: number;
    readonly lineWidth: ILength;
    readonly pointWidth: ILength;
    readonly outlineWidth: ILength;
    /** That of a polygon. */
    readonly edgeWidth: ILength;
    readonly order: number;
}

const members = ["color", "width", "outlineColor", "outlineWidth", "opacity", "order", "isVisible"] as const;
const [orange, faintOrange, black] = [0xff6a00ff, 0xff6a0059, 0x000000ff];
const [mostPixels, mostMetres] = [256, 1e7];
const mostRemembered = 4096;

const pixels = (count: number): ILength => ({ metres: 0, pixels: count });
export const noLength = pixels(0);
const defaults = { line: pixels(2), point: pixels(8), outline: pixels(1) };

/** A function gives many features the same few strings. */
const parsedColors = new Map<string, number>();

export function checkIsStyle(style: unknown, what = "The style"): void {
    const isStyle = Object.prototype.toString.call(style) === "[object Object]";
    check(isStyle, what, `an object such as { color: "red", width: "3px" }`, style);
}

/** Null for a style that hides. A member that is null, as one taken from a feature's properties may be, has its default. */
export function toPaint(style: IVectorStyle): IPaint | null {
    checkIsStyle(style);
    checkKeys("A style", style, members);
    const [opacity, order, isVisible] = [style.opacity ?? 1, style.order ?? 0, style.isVisible ?? true];
    check(isFraction(opacity), "opacity", "from 0 to 1", opacity);
    checkFinite("order", order);
    check(typeof isVisible === "boolean", "isVisible", "true or false", isVisible);
    const [color, outlineColor] = [toColor("color", style.color), toColor("outlineColor", style.outlineColor)];
    const [width, outlineWidth] = [toLength("width", style.width), toLength("outlineWidth", style.outlineWidth)];
    const hasOutline = outlineColor !== null || outlineWidth !== null;
    const outline = outlineWidth ?? (hasOutline ? defaults.outline : noLength);
    const faded = (rgba: number): number => rgba - (rgba & 255) + Math.round((rgba & 255) * opacity);
    const paint = {
        color: faded(color ?? orange),
        fillColor: faded(color ?? (hasOutline ? 0 : faintOrange)),
        outlineColor: faded(outlineColor ?? (hasOutline ? black : orange)),
        lineWidth: width ?? defaults.line,
        pointWidth: width ?? defaults.point,
        outlineWidth: outline,
        edgeWidth: hasOutline || color !== null ? outline : defaults.line,
        order,
    };
    return isVisible ? paint : null;
}

/** The same for paints that look the same. */
export function keyOfPaint(paint: IPaint): string {
    const { color, fillColor, outlineColor, order } = paint;
    const widths = [paint.lineWidth, paint.pointWidth, paint.outlineWidth, paint.edgeWidth];
    return `${[color, fillColor, outlineColor, order]} ${widths.map(({ metres, pixels }) => metres || -pixels)}`;
}

export const metresReached = (paint: IPaint): number => paint.pointWidth.metres / 2 + paint.edgeWidth.metres;

/** The further of a reach and that of a paint beyond its feature's geometry. */
export function reachWith(reach: ILength, paint: IPaint | null): ILength {
    const metres = paint ? metresReached(paint) : 0;
    const pixels = paint ? paint.pointWidth.pixels / 2 + paint.edgeWidth.pixels : 0;
    return metres > reach.metres || pixels > reach.pixels ? furthest([reach, { metres, pixels }]) : reach;
}

export const furthest = (lengths: ILength[]): ILength => ({
    metres: Math.max(...lengths.map(({ metres }) => metres)),
    pixels: Math.max(...lengths.map(({ pixels }) => pixels)),
});

const isFraction = (value: unknown): boolean => typeof value === "number" && value >= 0 && value <= 1;

const pack = (r: number, g: number, b: number, a: number): number =>
    ((Math.round(r) << 24) | (Math.round(g) << 16) | (Math.round(b) << 8) | Math.round(255 * a)) >>> 0;

function toColor(member: string, color: VectorColor | undefined): number | null {
    if (color === undefined || color === null) {
        return null;
    }
    if (typeof color !== "string") {
        const { r, g, b, a = 1 } = color;
        const expected = "a CSS colour, or a Color3 or Color4 with channels from 0 to 1";
        check([r, g, b, a].every(isFraction), member, expected, r === undefined ? color : [r, g, b, a]);
        return pack(255 * r, 255 * g, 255 * b, a);
    }
    if (!parsedColors.has(color)) {
        const parsed = colord(color);
        check(parsed.isValid(), member, "a CSS colour by its name, #hex, rgb() or hsl()", color);
        const { r, g, b, a } = parsed.toRgb();
        if (parsedColors.size === mostRemembered) {
            parsedColors.clear();
        }
        parsedColors.set(color, pack(r, g, b, a));
    }
    return parsedColors.get(color)!;
}

function toLength(member: string, width: VectorWidth | undefined): ILength | null {
    if (width === undefined || width === null) {
        return null;
    }
    const [, text, unit] = (typeof width === "string" && /^([\d.e+-]+) ?(px|m)$/.exec(width)) || [];
    const size = typeof width === "number" ? width : Number(text);
    const isValid = size >= 0 && size <= (unit === "px" ? mostPixels : mostMetres);
    check(isValid, member, `a number of metres from 0 to 10,000,000, or pixels from "0px" to "256px"`, width);
    return unit === "px" ? pixels(size) : { metres: size, pixels: 0 };
}
