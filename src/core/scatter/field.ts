import { Box } from "../box.js";
import { toError } from "../checks.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import type { Mapping } from "../mapping.js";
import { priorities, type ILease, type ILeaseListener } from "../source.js";
import { wrap } from "../wrap.js";
import { Cell, cellsInRange, slotCount, slotsPerSide } from "./cell.js";
import { CellGrid } from "./grid.js";
import { Placer, stepSize, type ILayerChoice } from "./placer.js";
import type { IScatterRules } from "./rules.js";

/** Where a field's instances and faults go. */
export interface IScatterOutput {
    /** Sends `count` of a cell's instances, from `first` on, to the GPU. */
    write(cell: Cell, first: number, count: number): void;
    onError(error: Error, isFinal: boolean): void;
    /** A user's function has thrown. */
    onThrow(error: Error): void;
}

/** The steps from the focus's cell to each cell that can be in range, nearest first. */
const steps = /* @__PURE__ */ Array.from({ length: slotCount }, (_, slot) => ({
    x: (slot % slotsPerSide) - cellsInRange,
    y: Math.floor(slot / slotsPerSide) - cellsInRange,
})).sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));

const box = new Box();
const area = new Box();

/** The cells of a scatter that are in range of a focus, and the work of filling them. Knows nothing of any GPU. */
export class ScatterField {
    /** Every slot, nearest to the focus first. Those with no cell in range are clear. */
    public readonly cells: Cell[];
    public readonly slots: readonly Cell[];
    public grid: CellGrid;

    private readonly placer: Placer;
    private layers: ILayerChoice | null = null;
    private heightLease: ILease | undefined;
    private coverLease: ILease | undefined;
    private stops: ((() => void) | undefined)[] = [];
    /** Cells before this one have nothing to do in this frame. */
    private cursor = slotCount;
    /** The cell in hand, and how many of its instances have been sent: -1 while they are being placed. */
    private current: Cell | null = null;
    private sent = -1;

    public constructor(
        private readonly surface: EditedHeights,
        private readonly rules: Required<IScatterRules>,
        mapping: Mapping,
        private readonly output: IScatterOutput,
        face?: Box,
    ) {
        this.placer = new Placer(surface, rules);
        this.slots = steps.map((_, slot) => new Cell(slot, this.placer.capacity));
        this.cells = [...this.slots];
        this.grid = new CellGrid(surface, rules.range, mapping, face);
        this.restart();
    }

    /** Whether `step` has something to do. Cells whose data is late are passed over. */
    public get hasWork(): boolean {
        while (!this.current && this.cursor < slotCount && !this.canPlace(this.cells[this.cursor])) {
            this.cursor++;
        }
        return !!this.current || this.cursor < slotCount;
    }

    /** The share of the cells in range that are on the GPU. */
    public get progress(): number {
        const inRange = this.cells.filter((cell) => !Number.isNaN(cell.column));
        return inRange.length ? inRange.filter((cell) => this.isDone(cell)).length / inRange.length : 1;
    }

    public setLayers(layers: ILayerChoice): void {
        this.layers = layers;
        this.restart();
    }

    /** Follows the terrain's scale. Density and slope are measured in the world, so a change places all anew. */
    public rescale(mapping: Mapping): void {
        const before = this.grid.mapping;
        if (!mapping.hasScaleOf(before) || mapping.seaLevel !== before.seaLevel) {
            this.grid = new CellGrid(this.surface, this.rules.range, mapping, this.grid.face);
            if (mapping.scale[0] === before.scale[0] && mapping.scale[1] === before.scale[1]) {
                this.slots.forEach((cell) => (cell.isStale = true));
            } else {
                this.slots.forEach((cell) => cell.clear());
                this.restart();
            }
        }
    }

    /** Starts a frame. `focus` is in samples of level 0; unless `isWanted`, no cell is in range. A pause loads nothing. */
    public moveTo(focus: Float64Array, isWanted: boolean, isPaused: boolean): void {
        const { grid } = this;
        const x = focus[0] / grid.side[0];
        const y = focus[1] / grid.side[1];
        const isActive = isWanted && grid.isUsable;
        const middleX = Math.floor(x);
        const middleY = Math.floor(y);
        for (let index = 0; index < slotCount; index++) {
            const column = middleX + steps[index].x;
            const row = middleY + steps[index].y;
            const cell = this.slots[wrap(column, slotsPerSide) + slotsPerSide * wrap(row, slotsPerSide)];
            const gapX = Math.max(column - x, x - column - 1, 0);
            const gapY = Math.max(row - y, y - row - 1, 0);
            const isInRange = isActive && gapX * gapX + gapY * gapY < cellsInRange ** 2;
            if (!isInRange || cell.column !== column || cell.row !== row) {
                this.current = this.current === cell ? null : this.current;
                cell.clear();
                if (isInRange && !grid.toSamplesInPlace(cell.box.set(column, row, column + 1, row + 1)).isEmpty) {
                    cell.column = column;
                    cell.row = row;
                    grid.areaToRef(cell.box, cell.area);
                }
            }
            this.cells[index] = cell;
        }
        box.set(middleX - cellsInRange, middleY - cellsInRange, middleX + cellsInRange + 1, middleY + cellsInRange + 1);
        grid.areaToRef(isActive && !isPaused ? grid.toSamplesInPlace(box) : box.clear(), area);
        this.heightLease!.hold(box, Math.floor(focus[0] / (1 << grid.level)), Math.floor(focus[1] / (1 << grid.level)));
        this.coverLease?.hold(box.isEmpty ? box : area, Math.floor(focus[0]), Math.floor(focus[1]));
        this.cursor = isPaused ? slotCount : 0;
        if (this.current && this.sent < 0 && (isPaused || !this.isAtHand(this.current))) {
            this.current.isStale = true;
            this.current = null;
        }
    }

    /** Does a short piece of work, while `hasWork`. Returns the candidates tried and the instances, up to `limit`, sent. */
    public step(limit: number): number {
        const cell = this.current ?? this.begin(this.cells[this.cursor]);
        const tried = this.sent < 0 ? stepSize : 0;
        if (this.sent < 0 && !this.place(cell)) {
            return tried;
        }
        // A cell that shows is replaced at once: half old and half new, it would flicker.
        const affordable = cell.isShown ? Infinity : Math.max(1, limit);
        const count = Math.min(cell.count - this.sent, affordable);
        this.output.write(cell, this.sent, count);
        this.sent += count;
        if (this.sent === cell.count) {
            cell.isShown = true;
            this.current = null;
        }
        return tried + count;
    }

    /** Ends a frame: lets new cells grow, and says whether all is settled. */
    public present(fadeStep: number): boolean {
        let isSettled = true;
        for (let slot = 0; slot < slotCount; slot++) {
            const cell = this.slots[slot];
            cell.growth = cell.isShown ? Math.min(cell.growth + fadeStep, 1) : 0;
            isSettled &&= Number.isNaN(cell.column) || (this.isDone(cell) && cell.growth === 1);
        }
        return isSettled;
    }

    public dispose(): void {
        this.heightLease?.release();
        this.coverLease?.release();
        this.stops.forEach((stop) => stop?.());
    }

    private restart(): void {
        const listener: ILeaseListener = {
            priority: priorities.shading,
            onError: (error, isFinal) => this.output.onError(error, isFinal),
        };
        const markStale = (changed: Box): void => this.markStale(changed);
        this.dispose();
        this.heightLease = this.surface.lease(this.grid.level, listener);
        this.coverLease = this.layers?.cover.lease(this.grid.level, listener);
        this.stops = [this.surface.onChange(markStale), this.layers?.cover.onChange(markStale)];
        this.slots.forEach((cell) => (cell.isStale = true));
        this.current = null;
    }

    private markStale({ min, max }: Box): void {
        // Each level's filter carries a change a little further.
        const spread = 2 << this.grid.level;
        for (const cell of this.slots) {
            const reached = box.set(min[0] - spread, min[1] - spread, max[0] + spread, max[1] + spread);
            if (!reached.intersectInPlace(cell.area).isEmpty) {
                cell.isStale = true;
                cell.hasFailed = false;
            }
        }
    }

    private begin(cell: Cell): Cell {
        cell.isStale = false;
        this.placer.begin();
        this.sent = -1;
        return (this.current = cell);
    }

    /** Goes on placing a cell, and says whether it is ready to be sent. */
    private place(cell: Cell): boolean {
        try {
            this.sent = this.placer.step(cell, this.grid, this.layers) ? 0 : -1;
        } catch (error) {
            cell.isStale = cell.hasFailed = true;
            this.current = null;
            this.output.onThrow(toError(error));
        }
        return this.sent === 0;
    }

    private isDone(cell: Cell): boolean {
        return !cell.isStale && cell !== this.current;
    }

    private canPlace(cell: Cell): boolean {
        return cell.isStale && !cell.hasFailed && !Number.isNaN(cell.column) && this.isAtHand(cell);
    }

    private isAtHand(cell: Cell): boolean {
        const { level } = this.grid;
        return this.surface.has(level, cell.box) && (!this.layers || this.layers.cover.has(level, cell.area));
    }
}
