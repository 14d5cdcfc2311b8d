import { Box } from "../box.js";
import { furthestSample, levelSize, Source, type ILease, type ILeaseListener, type Samples } from "../source.js";
import type { SparseGrid } from "./sparseGrid.js";
import { SparsePyramid } from "./sparsePyramid.js";

/** What is added to the source's heights, 1 for each cell that is a hole, or the share that one material is painted on. */
export type EditLayer = "offsets" | "holes" | `paint ${string}`;

export const paintOf = (name: string): EditLayer => `paint ${name}`;
export const isPaint = (layer: unknown): layer is EditLayer => typeof layer === "string" && layer.startsWith("paint ");

/** New values for a box of level 0. */
export interface IChange {
    readonly layer: EditLayer;
    readonly box: Box;
    readonly values: Float64Array;
}

/**
 * A source of heights with edits laid over it. Edits are offsets, filtered into each level on their own, so every level
 * shows them whichever of the source's tiles are at hand.
 */
export class EditedHeights extends Source {
    public readonly kind = "heights";
    public readonly wraps = false;
    public readonly width;
    public readonly height;
    public readonly spacing;
    public readonly placement;
    public readonly tileSize;
    public override readonly addedLevels;
    public readonly layers = new Map<EditLayer, SparsePyramid>();
    public readonly offsets = this.grid("offsets");
    public readonly holes = this.grid("holes");
    /** Counts the changes to the holes. */
    public holesVersion = 0;
    public onPaint: ((box: Box) => void) | null = null;

    private readonly offsetLevels = this.pyramid("offsets");
    private readonly listeners = new Map<ILease, ILeaseListener>();
    private hasOffsets = false;

    public constructor(public readonly base: Source) {
        super();
        this.width = base.width;
        this.height = base.height;
        this.spacing = base.spacing;
        this.placement = base.placement;
        this.tileSize = base.tileSize;
        this.addedLevels = base.addedLevels;
    }

    public get pendingTiles(): number {
        return this.base.pendingTiles;
    }

    public lease(level: number, listener: ILeaseListener): ILease {
        const held = this.base.lease(level, listener);
        const lease: ILease = {
            hold: held.hold.bind(held),
            release: () => {
                this.listeners.delete(lease);
                held.release();
            },
        };
        this.listeners.set(lease, listener);
        return lease;
    }

    public has(level: number, box: Box): boolean {
        return this.base.has(level, box);
    }

    public read(level: number, box: Box, target: Samples): void {
        this.base.read(level, box, target);
        if (this.hasOffsets) {
            this.offsetLevels.level(level).addTo(box, target as Float32Array);
        }
    }

    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const isAtHand = this.base.readCell(level, cell, target);
        if (isAtHand && this.hasOffsets) {
            this.offsetLevels.level(level).addTo(cell, target);
        }
        return isAtHand;
    }

    public override isHole(x: number, y: number): boolean {
        return this.holes.get(x, y) > 0;
    }

    /** The source belongs to whoever opened it. */
    public dispose(): void {}

    /** The samples that a level has. */
    public extent(level: number): Box {
        const first = this.width < Infinity ? 0 : -furthestSample;
        const [right, top] = [this.width, this.height].map((size) =>
            Math.min(levelSize("heights", size, level), furthestSample),
        );
        return new Box().set(first, first, right, top);
    }

    /** The values of level 0 that a change to a layer replaces. */
    public grid(layer: EditLayer): SparseGrid {
        return this.pyramid(layer).finest;
    }

    /** Makes a change, and returns the one that takes it back. */
    public apply({ layer, box, values }: IChange): IChange {
        const before = this.grid(layer).read(box);
        this.pyramid(layer).write(box, values);
        this.holesVersion += +(layer === "holes");
        this.hasOffsets = this.offsets.blocks.size > 0;
        if (isPaint(layer)) {
            this.onPaint?.(box);
        } else {
            this.listeners.forEach((listener) => listener.onChange(box));
        }
        return { layer, box, values: before };
    }

    private pyramid(layer: EditLayer): SparsePyramid {
        if (!this.layers.has(layer)) {
            this.layers.set(layer, new SparsePyramid((level) => this.extent(level)));
        }
        return this.layers.get(layer)!;
    }
}
