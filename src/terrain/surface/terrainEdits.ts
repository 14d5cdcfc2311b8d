import { check, checkOptions, toError } from "../../core/checks.js";
import { aroundSmoothing, raise, repaint, replaceHeights, setHoles, smooth } from "../../core/edits/brushes.js";
import type { IStamp } from "../../core/edits/brushes.js";
import type { EditLayers, IChange } from "../../core/edits/editLayers.js";
import { paintOf, type EditSubject } from "../../core/edits/layerNames.js";
import { OrderedEdits } from "../../core/edits/orderedEdits.js";
import { isBytes, readStreamAsync } from "../../core/edits/saved/readStream.js";
import { saveEdits } from "../../core/edits/saved/savedEdits.js";
import type { Surface } from "./surface.js";
import { SplineEdits } from "./splineEdits.js";
import { checkLayer, stampBrush, stampCells, stampRectangle, toHeight } from "./stamps.js";
import type { IBrushShape, ITerrainBrush, ITerrainRectangle } from "./stamps.js";
import type { ISplineOptions, ISplinePoint, TerrainSpline } from "./terrainSpline.js";

/** Options of `TerrainEdits.loadAsync`. */
export interface ILoadEditsOptions {
    /** Whether the load is a step of undo, as it is by default. If not, there is nothing to undo or redo after it. */
    undoable?: boolean;
}

/**
 * Changes to a terrain's ground, which lie over its source and never change it. Calls act in their order, awaited or
 * not. An edit is made before the call returns, unless it has to wait for a load, for a smoothing that lacks heights,
 * or for a spline whose heights are being fitted.
 */
export class TerrainEdits<Brush extends IBrushShape = ITerrainBrush, Point = ISplinePoint> {
    /** @internal */
    public readonly _ordered: OrderedEdits;

    private readonly splineEdits: SplineEdits<Point>;

    /** @internal */
    public constructor(private readonly surface: Surface) {
        this._ordered = new OrderedEdits(surface.source, surface.signal, surface.report);
        this.splineEdits = new SplineEdits(surface, this._ordered);
    }

    /** The splines, oldest first, counting the calls that wait to add or remove one. */
    public get splines(): TerrainSpline<Point>[] {
        return this.splineEdits.all;
    }

    /** Whether there is a step to take back, counting the calls that still wait. */
    public get canUndo(): boolean {
        return this._ordered.canTravel("undo");
    }

    public get canRedo(): boolean {
        return this._ordered.canTravel("redo");
    }

    /** Milliseconds with nothing arriving after which a smoothing, a fit or the load of a stream fails. 30,000 by default. */
    public get timeout(): number {
        return this._ordered.queue.timeout;
    }

    public set timeout(milliseconds: number) {
        check(typeof milliseconds === "number" && milliseconds > 0, "timeout", "a number above 0", milliseconds);
        this._ordered.queue.timeout = milliseconds;
        this._ordered.queue.advance();
    }

    /** Raises the ground by `amount` world units at the brush's centre. */
    public raise(brush: Brush, amount: number): void {
        const rise = toHeight(this.surface, "amount", amount, true);
        void this.edit("heights", stampBrush(this.surface, brush), raise, rise);
    }

    public lower(brush: Brush, amount: number): void {
        const fall = toHeight(this.surface, "amount", amount, true);
        void this.edit("heights", stampBrush(this.surface, brush), raise, -fall);
    }

    /**
     * Moves the ground towards the height `y`, by `strength` (0 to 1) of the way at the brush's centre. That is a world
     * height, and on a planet one over the ellipsoid. The edit needs no tiles. The promise waits for the finest there, if
     * they come, so that queries are exact after it.
     */
    public async flattenAsync(brush: Brush, y: number, strength = 1): Promise<void> {
        const height = toHeight(this.surface, "y", y);
        await this.replaceAsync(stampBrush(this.surface, brush, strength), () => height);
    }

    /**
     * Moves each sample towards the average around it, by `strength` (0 to 1) of the way at the brush's centre.
     * Waits for the finest heights there, if they are not at hand.
     */
    public smoothAsync(brush: Brush, strength = 1): Promise<void> {
        return orRejection(() => {
            const { source } = this.surface;
            const stamps = stampBrush(this.surface, brush, strength);
            const boxes = stamps.map((stamp) => aroundSmoothing(stamp, source.extent(0)));
            return this._ordered.editOverSource({ subject: "heights", boxes }, (heights) =>
                smooth(source.layers, stamps, boxes, heights),
            );
        });
    }

    /**
     * Writes world heights, x fastest, into a rectangle. The part that lies outside the terrain is ignored.
     * Resolves as `flattenAsync` does. A planet refuses it.
     */
    public async setHeightsAsync(rectangle: ITerrainRectangle, heights: ArrayLike<number>): Promise<void> {
        const stamp = stampRectangle(this.surface, rectangle, heights);
        await this.replaceAsync(stamp.box.isEmpty ? [] : [stamp], stamp.heightAt);
    }

    /** Removes the cells whose centres lie under the brush, and always the one at its centre. */
    public cutHole(brush: Brush): void {
        void this.edit("holes", stampCells(this.surface, brush), setHoles, true);
    }

    /** Puts back the cells that `cutHole` would remove. */
    public fillHole(brush: Brush): void {
        void this.edit("holes", stampCells(this.surface, brush), setHoles, false);
    }

    /** Covers the ground with one of its `TerrainLayers`, by `strength` (0 to 1) of the way at the brush's centre. */
    public paint(brush: Brush, layer: string, strength = 1): void {
        checkLayer(this.surface, "layer", layer);
        void this.edit("paint", stampBrush(this.surface, brush, strength), repaint, paintOf(layer));
    }

    /** Takes paint off, so that the splat maps and the rules show again. */
    public erasePaint(brush: Brush, strength = 1): void {
        void this.edit("paint", stampBrush(this.surface, brush, strength), repaint, null);
    }

    /**
     * Grades the ground along a smooth curve, over whatever brushes do before or after. With every height given it acts
     * at once. Otherwise the rest are fitted to the ground first, which `whenAppliedAsync` waits for.
     */
    public addSpline(options: ISplineOptions<Point>): TerrainSpline<Point> {
        return this.splineEdits.add(options);
    }

    /** Makes all the edits until `endStroke` one step of undo. */
    public beginStroke(): void {
        this._ordered.beginStroke();
    }

    public endStroke(): void {
        this._ordered.endStroke();
    }

    /**
     * Takes back the last edit or stroke, and says whether there was one. A call that still waits counts as a step, as
     * it does for `canUndo`, though it may yet fail.
     */
    public undo(): boolean {
        return this._ordered.travel("undo");
    }

    /** Repeats what `undo` last took back, and says whether there was any, counting as `undo` does. */
    public redo(): boolean {
        return this._ordered.travel("redo");
    }

    /** Removes all edits, as one step of undo. */
    public clear(): void {
        this._ordered.clear();
    }

    /** Resolves when each call before this one has been made, or has failed. */
    public whenAppliedAsync(): Promise<void> {
        return this._ordered.whenDoneAsync();
    }

    /** The edits of all the calls before this one, in a compact and versioned form. */
    public async saveAsync(): Promise<Uint8Array<ArrayBuffer>> {
        return new Uint8Array(await new Response(this.saveAsStream()).arrayBuffer());
    }

    /** The bytes of `saveAsync`, made as they are read, so that the file is never whole in memory. */
    public saveAsStream(): ReadableStream<Uint8Array<ArrayBuffer>> {
        return saveEdits(this.surface.source, this._ordered.snapshotAsync());
    }

    /** Replaces all edits by saved ones. Data that is refused changes nothing. */
    public async loadAsync(
        data: Blob | ArrayBuffer | ArrayBufferView | ReadableStream<Uint8Array>,
        options: ILoadEditsOptions = {},
    ): Promise<void> {
        const isStream = data instanceof ReadableStream;
        const kinds = "a Blob, an ArrayBuffer, a Uint8Array or a ReadableStream";
        check(isStream || isBytes(data) || data instanceof Blob, "data", kinds, data);
        if (isStream && data.locked) {
            throw new Error("This stream has been read, or is being read. Pass a new one, or a branch of its tee().");
        }
        const { undoable = true } = checkOptions(options);
        check(typeof undoable === "boolean", "undoable", "true or false", undoable);
        const { source, signal } = this.surface;
        signal.throwIfAborted();
        const file = isStream ? readStreamAsync(data, this.timeout) : Promise.resolve(new Blob([data as BlobPart]));
        // Only the reader is loaded late: a save must not depend on the network.
        const reader = import(/* webpackChunkName: "edits" */ "../../core/edits/saved/parseEdits.js");
        const blocks = Promise.all([file, reader]).then(([blob, { parseEditsAsync }]) => parseEditsAsync(blob, source));
        await this._ordered.loadAsync(blocks, undoable);
        signal.throwIfAborted();
    }

    private async replaceAsync(stamps: IStamp[], target: (x: number, y: number) => number): Promise<void> {
        await this.edit("heights", stamps, replaceHeights, target);
        await Promise.all(stamps.map(({ box }) => this._ordered.tryToLoadAsync(box)));
    }

    private edit<T>(
        subject: EditSubject,
        stamps: IStamp[],
        tool: (layers: EditLayers, stamp: IStamp, setting: T) => IChange[],
        setting: T,
    ): Promise<void> {
        return this._ordered.edit({ subject, boxes: stamps.map(({ box }) => box) }, () =>
            stamps.flatMap((stamp) => tool(this.surface.source.layers, stamp, setting)),
        );
    }
}

/** An `async` method would wrap the edit's promise in another, whose rejection would be unhandled although it is reported. */
function orRejection(start: () => Promise<void>): Promise<void> {
    try {
        return start();
    } catch (thrown) {
        return Promise.reject(toError(thrown));
    }
}
