// From what a caller gives in world units to the source's samples, as the terrain lies at the time of the call.
import { Box } from "../../core/box.js";
import { check, checkFinite, checkInteger, show } from "../../core/checks.js";
import type { IFootprint, IStamp } from "../../core/edits/brushes.js";
import { createMapPoint, smallestScale } from "../../core/mapping.js";
import type { Surface } from "./surface.js";
import { checkRadius } from "./retention.js";

/** The size and the form of a brush, in world units. */
export interface IBrushShape {
    /** At most 1,024 cells. */
    radius: number;
    /** The share of the radius, from 0 to 1, that gets the full effect. Beyond it the effect fades. 0 by default. */
    hardness?: number;
    /** A circle by default. A square's `radius` is half its side. */
    shape?: "circle" | "square";
}

/** Where an edit acts, in world units. */
export interface ITerrainBrush extends IBrushShape {
    x: number;
    z: number;
}

/** A rectangle of samples, which starts at the sample nearest to (x, z) and runs towards +x and +z. */
export interface ITerrainRectangle {
    x: number;
    z: number;
    /** Samples along x. */
    columns: number;
    /** Samples along z. */
    rows: number;
}

const mostCells = 1024;
const mostHeight = 1e30;
const origin = { point: createMapPoint() };

/** From world units to the source's: a height, or a difference of heights. */
export function toHeight(surface: Surface, option: string, y: number, isDifference = false): number {
    const scale = surface.mapping.scale[2];
    const zero = isDifference ? 0 : surface.heightOf(origin);
    check(Math.abs(scale) > smallestScale, "terrain.scaling.y", "other than 0 for an edit", 0);
    const height = (y - zero) / scale;
    checkFinite(option, y);
    if (Math.abs(height) >= mostHeight) {
        const most = Number((mostHeight * Math.abs(scale)).toPrecision(3));
        check(false, option, `between ${zero - most} and ${zero + most}, since heights are 32-bit floats`, y);
    }
    return height;
}

export function checkLayer(surface: Surface, option: string, layer: string): void {
    const names = surface.cover?.names ?? [];
    const expected = names.length ? `one of ${names.map(show).join(", ")}` : "a layer of a TerrainLayers";
    check(names.includes(layer), option, expected, layer);
}

/** The samples under a brush, on each face that it reaches. */
export function stampBrush(surface: Surface, brush: IBrushShape, strength = 1): IStamp[] {
    const { radius, hardness = 0 } = brush ?? {};
    Object.entries({ hardness, strength }).forEach(([name, value]) =>
        check(value >= 0 && value <= 1, name, "from 0 to 1", value),
    );
    return lay(surface, brush, 0).map(({ box, distanceAt, twinOf }) => {
        const weightAt = (column: number, row: number): number => {
            const distance = distanceAt(column, row) / radius || 0;
            const fade = distance <= hardness + 1e-9 ? 1 : Math.max(0, (1 - distance) / (1 - hardness));
            return strength * fade * fade * (3 - 2 * fade);
        };
        return { box, weightAt, twinOf };
    });
}

/** The cells whose centres lie under a brush, and the one at its centre. */
export function stampCells(surface: Surface, brush: IBrushShape): IStamp[] {
    const { last } = surface.query;
    // A pixel on a face's edge may look up the cell beyond it.
    return lay(surface, brush, 1).map(({ box, distanceAt, middle }) => {
        const { radius } = brush;
        const [column, row] = middle.isEmpty ? [] : middle.min;
        const isUnder = (x: number, y: number): boolean =>
            (x === column && y === row) ||
            ((distanceAt(x + 0.5, y + 0.5) / radius || 0) <= 1 + 1e-9 && x < last[0] && y < last[1]);
        return { box, weightAt: (x, y) => +isUnder(x, y) };
    });
}

function lay(surface: Surface, brush: IBrushShape, margin: number): IFootprint[] {
    const { x, z, radius, shape = "circle" } = (brush as ITerrainBrush) ?? {};
    if (!surface.layBrush) {
        Object.entries({ x, z }).forEach(([name, value]) => checkFinite(`The brush's ${name}`, value));
    }
    check(shape === "circle" || shape === "square", "shape", '"circle" or "square"', shape);
    checkRadius(surface, radius, mostCells);
    if (surface.layBrush) {
        return surface.layBrush(brush, radius, shape === "square", margin);
    }
    const center = surface.locate(x, z);
    const box = surface.boxToRef(center, radius, new Box());
    const [unitX, unitZ] = surface.mapping.scale;
    const [centerX, centerY] = center;
    const measure = shape === "square" ? Math.max : Math.hypot;
    const distanceAt = (column: number, row: number): number =>
        measure(Math.abs((column - centerX) * unitX), Math.abs((row - centerY) * unitZ));
    return box.isEmpty ? [] : [{ box, distanceAt, middle: surface.cellAt(center) }];
}

/** A rectangle's samples, and a copy of the heights that are wanted there. */
export function stampRectangle(
    surface: Surface,
    rectangle: ITerrainRectangle,
    heights: ArrayLike<number>,
): IStamp & { heightAt(x: number, y: number): number } {
    if (surface.layBrush) {
        throw new Error(
            "A planet has no rectangles of samples. Use flattenAsync, or lay heights in with CreateMosaic.",
        );
    }
    const { x, z, columns, rows } = rectangle ?? {};
    Object.entries({ x, z }).forEach(([name, value]) => checkFinite(name, value));
    Object.entries({ columns, rows }).forEach(([name, value]) => checkInteger(name, value, 1, 2 * mostCells + 1));
    const count = columns * rows;
    check(heights?.length === count, "heights.length", `columns × rows = ${count}`, heights?.length);
    const wanted = Float32Array.from(heights, (height) => toHeight(surface, "Each height", height));
    const { mapping, source } = surface;
    const [column, row] = surface.locate(x, z).map(Math.round);
    // The samples of a mirrored axis run the other way.
    const left = mapping.scale[0] < 0 ? column - columns + 1 : column;
    const bottom = mapping.scale[1] < 0 ? row - rows + 1 : row;
    return {
        box: new Box().set(left, bottom, left + columns, bottom + rows).intersectInPlace(source.extent(0)),
        weightAt: () => 1,
        heightAt: (x, y) => wanted[Math.abs(y - row) * columns + Math.abs(x - column)],
    };
}
