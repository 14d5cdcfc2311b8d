import { Buffer, type VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { matrixLength, type Cell } from "../../core/scatter/cell.js";

/** A buffer of thin-instance matrices for each slot, which all the parts of a scatter's mesh share. */
export class CellBuffers {
    /** For each slot, its matrices as the attributes that Babylon's shaders know. */
    public readonly attributes: Record<string, VertexBuffer>[];
    public readonly bytes: number;

    private readonly buffers: Buffer[];

    public constructor(
        engine: AbstractEngine,
        private readonly slots: readonly Cell[],
    ) {
        this.buffers = slots.map(({ matrices }) => new Buffer(engine, matrices, true, matrixLength, false, true));
        this.attributes = this.buffers.map((buffer) => {
            const columns = [0, 1, 2, 3].map((column) => buffer.createVertexBuffer(`world${column}`, 4 * column, 4));
            return Object.fromEntries(columns.map((column) => [column.getKind(), column]));
        });
        this.bytes = slots.length * slots[0].matrices.byteLength;
    }

    public write({ slot, matrices }: Cell, first: number, count: number): void {
        const start = first * matrixLength;
        this.buffers[slot].updateDirectly(matrices.subarray(start, start + count * matrixLength), start, count);
    }

    /** Makes the buffers again after the GPU has lost them. Babylon does so only for those that a mesh holds. */
    public restore(): void {
        for (const cell of this.slots) {
            this.buffers[cell.slot]._rebuild();
            this.write(cell, 0, cell.count);
        }
    }

    public dispose(): void {
        this.buffers.forEach((buffer) => buffer.dispose());
    }
}
