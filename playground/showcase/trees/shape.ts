import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Triangles as plain arrays, wound as Babylon's own meshes are. Colours are RGBA, and grey. */
export class Shape {
    public readonly positions: number[] = [];
    public readonly normals: number[] = [];
    public readonly uvs: number[] = [];
    public readonly colors: number[] = [];
    public readonly indices: number[] = [];

    public vertex(position: Vector3, normal: Vector3, u: number, v: number, light: number): void {
        this.positions.push(...position.asArray());
        this.normals.push(...normal.normalizeToNew().asArray());
        this.uvs.push(u, v);
        this.colors.push(light, light, light, 1);
    }

    /** Joins the last vertices, which were added row by row, into a sheet with this many cells. */
    public sheet(columns: number, rows: number): void {
        const first = this.positions.length / 3 - (columns + 1) * (rows + 1);
        for (let cell = 0; cell < columns * rows; cell++) {
            const low = first + cell + Math.floor(cell / columns);
            const high = low + columns + 1;
            this.indices.push(low, high, low + 1, low + 1, high, high + 1);
        }
    }
}
