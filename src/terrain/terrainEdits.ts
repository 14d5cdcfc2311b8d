import { Box } from "../core/box.js";
import { check, checkFinite, checkInteger, show } from "../core/checks.js";
import { clamp } from "../core/distanceField/arithmetic.js";
import { isPaint, paintOf, type EditLayer, type IChange } from "../core/edits/editedHeights.js";
import { History } from "../core/edits/history.js";
import { listEdits, parseEditsAsync, saveEditsAsync } from "../core/edits/savedEdits.js";
import { smallestScale } from "../runtime/worldFrame.js";
import type { Ground } from "./ground.js";
import { checkRadius } from "./retention.js";

/** Where an edit acts, in world units. */
export interface ITerrainBrush {
    x: number;
    z: number;
    /** At most 1,024 cells. */
    radius: number;
    /** The share of the radius, from 0 to 1, that gets the full effect. Beyond it the effect fades. 0 by default. */
    hardness?: number;
    /** A circle by default. A square's `radius` is half its side. */
    shape?: "circle" | "square";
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

/** A brush on the grid: the samples or cells that it may touch, and its strength at each. */
interface IStamp {
    box: Box;
    weights: Float64Array;
}

type NewValue = (old: number, at: number, x: number, y: number) => number;

const mostCells = 1024;
const faintestPaint = 1 / 256;

/**
 * Changes to a terrain's ground, which lie over its source and never change it. An `Async` edit needs the finest heights
 * under it, and is made before the call returns if they are at hand.
 */
export class TerrainEdits {
    private readonly history: History;

    /** @internal */
    public constructor(private readonly ground: Ground) {
        this.history = new History(ground.surface);
    }

    public get canUndo(): boolean {
        return this.history.done.length > 0;
    }

    public get canRedo(): boolean {
        return this.history.undone.length > 0;
    }

    /** Raises the ground by `amount` world units at the brush's centre. */
    public raise(brush: ITerrainBrush, amount: number): void {
        const rise = this.toHeight("amount", amount, 0);
        const { box, weights } = this.stamp(brush, 0);
        this.change("offsets", box, (offset, at) => (weights[at] ? Math.fround(offset + weights[at] * rise) : offset));
    }

    public lower(brush: ITerrainBrush, amount: number): void {
        checkFinite("amount", amount);
        this.raise(brush, -amount);
    }

    /** Moves the ground towards the world height `y`, by `strength` (0 to 1) of the way at the brush's centre. */
    public async flattenAsync(brush: ITerrainBrush, y: number, strength = 1): Promise<void> {
        const height = this.toHeight("y", y);
        return this.blendAsync(this.stamp(brush, 0, strength), 0, () => height);
    }

    /** Moves each sample towards the average around it, by `strength` (0 to 1) of the way at the brush's centre. */
    public async smoothAsync(brush: ITerrainBrush, strength = 1): Promise<void> {
        return this.blendAsync(this.stamp(brush, 0, strength), 1, (x, y, heightAt) => {
            const row = (y: number): number => heightAt(x - 1, y) + 2 * heightAt(x, y) + heightAt(x + 1, y);
            return (row(y - 1) + 2 * row(y) + row(y + 1)) / 16;
        });
    }

    /** Writes world heights, x fastest, into a rectangle. The part that lies outside the terrain is ignored. */
    public async setHeightsAsync(rectangle: ITerrainRectangle, heights: ArrayLike<number>): Promise<void> {
        const { x, z, columns, rows } = rectangle ?? {};
        Object.entries({ x, z }).forEach(([name, value]) => checkFinite(name, value));
        Object.entries({ columns, rows }).forEach(([name, value]) => checkInteger(name, value, 1, 2 * mostCells + 1));
        const count = columns * rows;
        check(heights?.length === count, "heights.length", `columns × rows = ${count}`, heights?.length);
        const wanted = Float32Array.from(heights, (height) => this.toHeight("Each height", height));
        const { frame, surface } = this.ground;
        const [column, row] = frame.toSamples(x, z, new Float64Array(2)).map(Math.round);
        // The samples of a mirrored axis run the other way.
        const left = frame.unit[0] < 0 ? column - columns + 1 : column;
        const bottom = frame.unit[2] < 0 ? row - rows + 1 : row;
        const box = new Box().set(left, bottom, left + columns, bottom + rows).intersectInPlace(surface.extent(0));
        const stamp = { box, weights: new Float64Array(box.cellCount).fill(1) };
        return this.blendAsync(stamp, 0, (x, y) => wanted[Math.abs(y - row) * columns + Math.abs(x - column)]);
    }

    /** Removes the cells whose centres lie under the brush, and always the one at its centre. */
    public cutHole(brush: ITerrainBrush): void {
        this.setHoles(brush, 1);
    }

    /** Puts back the cells that `cutHole` would remove. */
    public fillHole(brush: ITerrainBrush): void {
        this.setHoles(brush, 0);
    }

    /** Covers the ground with one of its `TerrainLayers`, by `strength` (0 to 1) of the way at the brush's centre. */
    public paint(brush: ITerrainBrush, layer: string, strength = 1): void {
        const names = this.ground.cover?.names ?? [];
        const expected = names.length ? `one of ${names.map(show).join(", ")}` : "a layer of a TerrainLayers";
        check(names.includes(layer), "layer", expected, layer);
        this.repaint(this.stamp(brush, 0, strength), paintOf(layer));
    }

    /** Takes paint off, so that the splat maps and the rules show again. */
    public erasePaint(brush: ITerrainBrush, strength = 1): void {
        this.repaint(this.stamp(brush, 0, strength), null);
    }

    /** Makes all the edits until `endStroke` one step of undo. */
    public beginStroke(): void {
        this.history.beginStroke();
    }

    public endStroke(): void {
        this.history.endStroke();
    }

    /** Takes back the last edit or stroke, and says whether there was one. */
    public undo(): boolean {
        return this.history.travel(this.history.done, this.history.undone);
    }

    /** Repeats what `undo` last took back, and says whether there was any. */
    public redo(): boolean {
        return this.history.travel(this.history.undone, this.history.done);
    }

    /** Removes all edits, as one step of undo. */
    public clear(): void {
        this.replace([]);
    }

    /** The edits as they are now, in a compact and versioned form. */
    public saveAsync(): Promise<Uint8Array<ArrayBuffer>> {
        return saveEditsAsync(this.ground.surface);
    }

    /** Replaces all edits by saved ones, as one step of undo. Data that is refused changes nothing. */
    public async loadAsync(data: Blob | ArrayBuffer | ArrayBufferView): Promise<void> {
        const isBytes = ArrayBuffer.isView(data) || Number.isInteger((data as ArrayBuffer)?.byteLength);
        check(isBytes || data instanceof Blob, "data", "a Blob, an ArrayBuffer or a Uint8Array", data);
        const changes = await parseEditsAsync(new Blob([data as BlobPart]), this.ground.surface);
        this.ground.signal.throwIfAborted();
        this.replace(changes);
    }

    private replace(changes: IChange[]): void {
        const erasures = listEdits(this.ground.surface).map((edit) => ({ ...edit, values: edit.values.map(() => 0) }));
        this.history.apply([...erasures, ...changes]);
    }

    /** From world units to the source's. */
    private toHeight(option: string, y: number, zero = this.ground.frame.origin[1]): number {
        check(Math.abs(this.ground.frame.unit[1]) > smallestScale, "terrain.scaling.y", "other than 0 for an edit", 0);
        const height = (y - zero) / this.ground.frame.unit[1];
        check(typeof y === "number" && Math.abs(height) < 1e30, option, "a finite number", y);
        return height;
    }

    /** @param shift 0 to weigh samples, and ½ to weigh the centres of cells */
    private stamp(brush: ITerrainBrush, shift: number, strength = 1): IStamp {
        const { x, z, radius, hardness = 0, shape = "circle" } = brush ?? {};
        Object.entries({ x, z }).forEach(([name, value]) => checkFinite(`The brush's ${name}`, value));
        Object.entries({ hardness, strength }).forEach(([name, value]) =>
            check(value >= 0 && value <= 1, name, "from 0 to 1", value),
        );
        check(shape === "circle" || shape === "square", "shape", '"circle" or "square"', shape);
        checkRadius(this.ground, radius, mostCells);
        const box = this.ground.boxToRef(x, z, radius, new Box());
        const { unit } = this.ground.frame;
        const [centerX, centerY] = this.ground.query.point;
        const measure = shape === "square" ? Math.max : Math.hypot;
        const weights = new Float64Array(box.cellCount);
        forEachSample(box, (column, row, at) => {
            const across = Math.abs((column + shift - centerX) * unit[0]);
            const distance = measure(across, Math.abs((row + shift - centerY) * unit[2])) / radius || 0;
            const fade = distance <= hardness + 1e-9 ? 1 : Math.max(0, (1 - distance) / (1 - hardness));
            weights[at] = strength * fade * fade * (3 - 2 * fade);
        });
        return { box, weights };
    }

    private setHoles(brush: ITerrainBrush, value: number): void {
        const { box, weights } = this.stamp({ ...brush, hardness: 1 }, 0.5);
        const { query } = this.ground;
        const [column, row] = query.isInside ? query.cellToRef(0, new Box()).min : [];
        const isUnder = (at: number, x: number, y: number): boolean =>
            (x === column && y === row) || (weights[at] > 0 && x < query.last[0] && y < query.last[1]);
        this.change("holes", box, (old, at, x, y) => (isUnder(at, x, y) ? value : old));
    }

    /** Moves heights towards those that `target` gives, which may look `margin` samples beyond the stamp. */
    private blendAsync(
        { box, weights }: IStamp,
        margin: number,
        target: (x: number, y: number, heightAt: (x: number, y: number) => number) => number,
    ): Promise<void> {
        const { surface } = this.ground;
        const around = new Box().set(
            box.min[0] - margin,
            box.min[1] - margin,
            box.max[0] + margin,
            box.max[1] + margin,
        );
        const { min, max } = box.isEmpty ? around.clear() : around.intersectInPlace(surface.extent(0));
        return this.ground.withBoxAsync(around, () => {
            const base = new Float32Array(around.cellCount);
            surface.base.read(0, around, base);
            const heights = surface.offsets.addTo(around, base.slice());
            const index = (x: number, y: number): number => (y - min[1]) * (max[0] - min[0]) + x - min[0];
            const heightAt = (x: number, y: number): number => {
                const [column, row] = [clamp(x, min[0], max[0] - 1), clamp(y, min[1], max[1] - 1)];
                // Beyond the terrain's edge the slope continues.
                return 2 * heights[index(column, row)] - heights[index(2 * column - x, 2 * row - y)];
            };
            this.change("offsets", box, (offset, at, x, y) => {
                const height = weights[at] * target(x, y, heightAt) + (1 - weights[at]) * heights[index(x, y)];
                return weights[at] ? Math.fround(height) - base[index(x, y)] : offset;
            });
        });
    }

    private repaint({ box, weights }: IStamp, wanted: EditLayer | null): void {
        const layers = [...new Set([...this.ground.surface.layers.keys(), wanted])].filter(isPaint);
        const changes = layers.flatMap((layer) =>
            this.compute(layer, box, (old, at) => {
                const share = Math.fround(old + weights[at] * (+(layer === wanted) - old));
                // Traces that cannot be seen would keep their blocks in memory for ever.
                return share < old && share < faintestPaint ? 0 : share;
            }),
        );
        this.history.apply(changes);
    }

    private change(layer: EditLayer, box: Box, newValue: NewValue): void {
        this.history.apply(this.compute(layer, box, newValue));
    }

    /** One change, or none if every value would stay as it is. */
    private compute(layer: EditLayer, box: Box, newValue: NewValue): IChange[] {
        this.ground.signal.throwIfAborted();
        const values = this.ground.surface.grid(layer).read(box);
        let isChanged = false;
        forEachSample(box, (x, y, at) => {
            const old = values[at];
            isChanged = (values[at] = newValue(old, at, x, y)) !== old || isChanged;
        });
        return isChanged ? [{ layer, box, values }] : [];
    }
}

function forEachSample({ min, max }: Box, visit: (x: number, y: number, at: number) => void): void {
    for (let y = min[1], at = 0; y < max[1]; y++) {
        for (let x = min[0]; x < max[0]; x++) {
            visit(x, y, at++);
        }
    }
}
