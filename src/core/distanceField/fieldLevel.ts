import type { Box } from "../box.js";
import { BoxList } from "../boxList.js";
import { clamp } from "../clamp.js";
import { ToroidalWindow } from "../toroidalWindow.js";
import { bilinear, mix } from "./arithmetic.js";
import type { IBounded } from "./looseOctree.js";

interface IThick {
    readonly thickness: number;
}

/**
 * One level's distances. Cell c lies at c × `cellSize` in the world, and is stored at c mod `window.size` along each
 * axis, x fastest. Only the cells in `window.valid` mean anything.
 */
export class FieldLevel {
    public readonly window: ToroidalWindow;
    /** Distances in world units, from −`limit` to `limit`. */
    public readonly data: Float32Array;
    public readonly limit: number;
    /** A distance of this size or more is saturated: the limit may have cut the cells that it comes from. */
    public readonly saturation: number;
    /** In world units. */
    public readonly minThickness: number;
    private readonly watchers: BoxList[] = [];

    /** `band` and `minThickness` are in cells. */
    public constructor(
        resolution: number,
        public readonly cellSize: number,
        public readonly band: number,
        minThickness: number,
    ) {
        this.window = new ToroidalWindow(3, resolution);
        this.data = new Float32Array(resolution ** 3);
        this.limit = Math.fround(band * cellSize);
        this.saturation = (band - 0.5) * cellSize;
        this.minThickness = minThickness * cellSize;
    }

    /**
     * Starts a list of the valid cells that a copy of `data` lacks: at first all of them, then those that change.
     * Its owner empties it with `takeToRef`, and cuts each box at the seams with `window.partToRef`.
     */
    public watch(): BoxList {
        const changes = new BoxList();
        changes.add(this.window.valid);
        this.watchers.push(changes);
        return changes;
    }

    public unwatch(changes: BoxList): void {
        const index = this.watchers.indexOf(changes);
        if (index >= 0) {
            this.watchers.splice(index, 1);
        }
    }

    public reportMove(): void {
        for (const changes of this.watchers) {
            changes.intersectInPlace(this.window.valid);
        }
    }

    public reportChange(box: Box): void {
        for (const changes of this.watchers) {
            changes.add(box);
        }
    }

    /** Where a cell is in `data`. */
    public indexOf(cell: ArrayLike<number>): number {
        const { window } = this;
        return (
            (window.storageIndex(cell[0]) +
                window.size * (window.storageIndex(cell[1]) + window.size * window.storageIndex(cell[2]))) |
            0
        );
    }

    /** How far from an instance's bounds it can change a cell. */
    public get reach(): number {
        return this.limit + this.minThickness / 2;
    }

    /** How far this level grows something of a thickness, on each side. */
    public growthOf({ thickness }: IThick): number {
        return Math.max(this.minThickness - thickness, 0) / 2;
    }

    /** Finds the cells that something within `bounds` can change. */
    public reachToRef(bounds: IBounded & IThick, cells: Box): Box {
        const reach = this.limit + this.growthOf(bounds);
        for (let axis = 0; axis < 3; axis++) {
            cells.min[axis] = Math.ceil((bounds.min[axis] - reach) / this.cellSize);
            cells.max[axis] = Math.floor((bounds.max[axis] + reach) / this.cellSize) + 1;
        }
        return cells;
    }

    /** The nearest coordinate, in cells, that lies among the valid cells. */
    public clampAlong(axis: number, cell: number): number {
        const { valid } = this.window;
        return clamp(cell, valid.min[axis], valid.max[axis] - 1);
    }

    /** Whether a point, in cells, lies among the valid cells. */
    public covers(x: number, y: number, z: number): boolean {
        const { min, max } = this.window.valid;
        return x >= min[0] && x <= max[0] - 1 && y >= min[1] && y <= max[1] - 1 && z >= min[2] && z <= max[2] - 1;
    }

    /** The trilinear value at a point, in cells. It is clamped first and wrapped after, so it never reads the far side. */
    public read(x: number, y: number, z: number): number {
        const { window, data } = this;
        const { size } = window;
        x = this.clampAlong(0, x);
        y = this.clampAlong(1, y);
        z = this.clampAlong(2, z);
        const i = window.storageIndex(Math.floor(x)) | 0;
        const j = window.storageIndex(Math.floor(y)) | 0;
        const k = window.storageIndex(Math.floor(z)) | 0;
        const stepX = i === size - 1 ? -i : 1;
        const stepY = (j === size - 1 ? -j : 1) * size;
        const stepZ = (k === size - 1 ? -k : 1) * size * size;
        const at = i + size * (j + size * k);
        x -= Math.floor(x);
        y -= Math.floor(y);
        return mix(
            bilinear(data, at, stepX, stepY, x, y),
            bilinear(data, at + stepZ, stepX, stepY, x, y),
            z - Math.floor(z),
        );
    }
}
