import type { SparseGrid } from "./sparseGrid.js";

/** What a tile's column and row are multiplied by to find its slot. */
export const holeHash = [0x9e3779b1, 0x85ebca6b] as const;

/**
 * The holes as a hash table for a square texture, so that they keep their exact outline at any distance.
 * A slot is a tile of 8 × 4 cells: its column and row, modulo 2^24, and two halves of 16 bits. Most slots are all 0.
 */
export function buildHoleTable(holes: SparseGrid): { size: number; slots: Float32Array } {
    const tiles: number[][] = [];
    holes.forEachBlock(({ min, max }, values) => {
        const width = max[0] - min[0];
        for (let y = 0; y < width; y += 4) {
            for (let x = 0; x < width; x += 8) {
                let bits = 0;
                for (let bit = 0; bit < 32; bit++) {
                    bits |= +(values[(y + (bit >> 3)) * width + x + (bit & 7)] > 0) << bit;
                }
                if (bits) {
                    tiles.push([
                        ((min[0] + x) >> 3) & 0xffffff,
                        ((min[1] + y) >> 2) & 0xffffff,
                        bits & 0xffff,
                        bits >>> 16,
                    ]);
                }
            }
        }
    });
    const size = 2 ** Math.max(4, Math.ceil(Math.log2(4 * tiles.length) / 2));
    const slots = new Float32Array(4 * size * size);
    for (const tile of tiles) {
        let slot = (Math.imul(tile[0], holeHash[0]) ^ Math.imul(tile[1], holeHash[1])) >>> 8;
        while (slots[4 * (slot %= size * size) + 2] + slots[4 * slot + 3] > 0) {
            slot++;
        }
        slots.set(tile, 4 * slot);
    }
    return { size, slots };
}
