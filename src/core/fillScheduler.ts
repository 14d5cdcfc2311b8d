import { Box } from "./box.js";
import { BoxCutter, layersWithin } from "./boxCutter.js";
import { BoxList } from "./boxList.js";
import { clamp } from "./clamp.js";
import type { ToroidalWindow } from "./toroidalWindow.js";

/** What writes a window's cells, wherever they are kept. */
export interface IBoxFiller {
    /** If data arrives in tiles, slabs stop at their edges, so that a late one holds up only what lies behind it. */
    readonly tileSize?: number;
    /** Whether a slab of missing cells is worth starting now. By default all are. */
    canStart?(slab: Box): boolean;
    /** Writes a box, and says whether it could. If it could not, or throws, the box is offered again later. */
    fill(box: Box): boolean;
}

/**
 * Decides which cells of one window, in two or three dimensions, are written next. Missing cells are those outside
 * `window.valid`. Stale ones are valid but have changed, and readers see their old values until their turn.
 *
 * Work is counted in cells. What a cell costs, in time or in bytes, is the filler's affair.
 */
export class FillScheduler {
    /** In cells. An empty window starts to fill here. */
    public readonly focus: Float64Array;
    /** The box that was last given to the filler. */
    public readonly piece: Box;
    /** The cells that the last call gave new values for readers. A slab counts once all of it is written. */
    public readonly updated: Box;

    private readonly corner: Float64Array;
    private readonly nextCorner: Float64Array;
    /** The missing cells in hand, which join the valid ones all at once, so that those stay a box. */
    private readonly slab: Box;
    private readonly slabLeft: BoxCutter;
    /** Around the cells that have changed in the slab since it was started. */
    private readonly slabChanges: Box;
    private readonly stale: BoxList;
    /** A stale box is finished before the next is started, so changes that keep coming starve no part of it. */
    private readonly staleLeft: BoxCutter;
    private readonly changed: Box;
    private nextSide = 0;

    public constructor(
        public readonly window: ToroidalWindow,
        private readonly filler: IBoxFiller,
    ) {
        const { dimensions } = window.box;
        this.focus = new Float64Array(dimensions);
        this.corner = new Float64Array(dimensions).fill(NaN);
        this.nextCorner = new Float64Array(dimensions);
        this.updated = new Box(dimensions);
        this.piece = new Box(dimensions);
        this.slab = new Box(dimensions);
        this.slabLeft = new BoxCutter(dimensions);
        this.slabChanges = new Box(dimensions);
        this.stale = new BoxList(dimensions);
        this.staleLeft = new BoxCutter(dimensions);
        this.changed = new Box(dimensions);
    }

    public get hasStale(): boolean {
        return !this.stale.isEmpty || !this.staleLeft.isEmpty;
    }

    public get isComplete(): boolean {
        return this.window.isComplete && !this.hasStale;
    }

    /** Puts the window's lowest cell at `corner`, and says whether that is a move. */
    public moveTo(corner: ArrayLike<number>): boolean {
        let isMove = false;
        for (let axis = 0; axis < this.corner.length; axis++) {
            isMove ||= corner[axis] !== this.corner[axis];
            this.corner[axis] = corner[axis];
        }
        if (isMove) {
            this.window.moveTo(corner);
            this.keepToValid();
        }
        return isMove;
    }

    public narrowTo(part: Box): void {
        if (!part.equals(this.window.box)) {
            this.window.narrowTo(part);
            this.keepToValid();
        }
    }

    /** Moves the focus to a position in the world, and the window's middle to the cell that holds it. */
    public centerOn(position: ArrayLike<number>, cellSize: number): boolean {
        for (let axis = 0; axis < this.focus.length; axis++) {
            this.focus[axis] = position[axis] / cellSize;
            this.nextCorner[axis] = Math.floor(this.focus[axis]) - (this.window.size >> 1);
        }
        return this.moveTo(this.nextCorner);
    }

    /** Notes that some cells have changed. The box can reach beyond the window, and be endless. */
    public invalidate(box: Box): void {
        const { changed } = this;
        this.stale.add(changed.copyFrom(box).intersectInPlace(this.window.valid));
        this.slabChanges.encloseInPlace(changed.copyFrom(box).intersectInPlace(this.slab));
    }

    /** Forgets all that was written. */
    public clear(): void {
        this.window.valid.clear();
        this.keepToValid();
    }

    /** Writes one box of missing cells, and returns their number: at most `limit`, and 0 if none can be written now. */
    public fillMissing(limit: number): number {
        const { piece, slab, slabLeft } = this;
        this.updated.clear();
        if (slabLeft.isEmpty && !this.startSlab(limit)) {
            return 0;
        }
        slabLeft.takeToRef(limit, piece);
        if (!this.fillPiece(this.dropSlab)) {
            return 0;
        }
        if (slabLeft.isEmpty) {
            this.window.markFilled(this.updated.copyFrom(slab));
            this.stale.add(this.slabChanges);
            this.dropSlab();
        }
        return piece.cellCount;
    }

    /** The same for stale cells, the oldest first. */
    public fillStale(limit: number): number {
        const { piece, staleLeft } = this;
        this.updated.clear();
        if (staleLeft.isEmpty && this.stale.takeToRef(piece)) {
            staleLeft.start(piece);
        }
        if (!staleLeft.takeToRef(limit, piece) || !this.fillPiece(this.postponeStale)) {
            return 0;
        }
        return this.updated.copyFrom(piece).cellCount;
    }

    private fillPiece(undo: (this: FillScheduler) => void): boolean {
        let isFilled = false;
        try {
            isFilled = this.filler.fill(this.piece);
        } finally {
            if (!isFilled) {
                undo.call(this);
            }
        }
        return isFilled;
    }

    private keepToValid(): void {
        this.stale.intersectInPlace(this.window.valid);
        this.staleLeft.intersectInPlace(this.window.valid);
        this.dropSlab();
    }

    private dropSlab(): void {
        this.slab.clear();
        this.slabLeft.clear();
        this.slabChanges.clear();
    }

    /** Puts the piece, and the rest of its box, behind the other stale boxes. */
    private postponeStale(): void {
        do {
            this.invalidate(this.piece);
        } while (this.staleLeft.takeToRef(Infinity, this.piece));
    }

    private startSlab(limit: number): boolean {
        const { window, slab } = this;
        const isFound = !window.isComplete && (window.valid.isEmpty ? this.findSeed(limit) : this.findSlab(limit));
        this.slabLeft.start(isFound ? slab : slab.clear());
        return isFound;
    }

    /** As near to the focus as fits in one tile: a square or, in a volume, whole layers of z, the cheapest to write. */
    private findSeed(limit: number): boolean {
        const { min, max, dimensions } = this.slab.copyFrom(this.window.box);
        const isFlat = dimensions === 2;
        const widest = isFlat ? Math.max(1, Math.floor(Math.sqrt(limit))) : layersWithin(this.slab, 2, limit);
        for (let axis = 0; axis < dimensions; axis++) {
            const middle = clamp(Math.floor(this.focus[axis]), min[axis], max[axis] - 1);
            this.keepToTile(axis, middle);
            const width = Math.min(isFlat || axis === 2 ? widest : Infinity, max[axis] - min[axis]);
            min[axis] = clamp(middle - (width >> 1), min[axis], max[axis] - width);
            max[axis] = min[axis] + width;
        }
        return this.filler.canStart?.(this.slab) ?? true;
    }

    /** The sides take turns. A slab has only the layers that `limit` allows, since a move drops one that is not done. */
    private findSlab(limit: number): boolean {
        const { window, slab } = this;
        const { min, max } = slab;
        for (let tried = 0; tried < window.sideCount; tried++) {
            const side = this.nextSide;
            this.nextSide = (side + 1) % window.sideCount;
            if (!window.slabToRef(side, slab)) {
                continue;
            }
            const axis = side >> 1;
            if (side & 1) {
                max[axis] = min[axis] + layersWithin(slab, axis, limit);
            } else {
                min[axis] = max[axis] - layersWithin(slab, axis, limit);
            }
            this.keepToTile(axis, side & 1 ? min[axis] : max[axis] - 1);
            if (this.filler.canStart?.(slab) ?? true) {
                return true;
            }
        }
        return false;
    }

    /** Cuts the slab, along one axis, to the tile that holds a cell. */
    private keepToTile(axis: number, cell: number): void {
        const { tileSize } = this.filler;
        if (tileSize) {
            const { min, max } = this.slab;
            const start = Math.floor(cell / tileSize) * tileSize;
            min[axis] = Math.max(min[axis], start);
            max[axis] = Math.min(max[axis], start + tileSize);
        }
    }
}
