import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mapping } from "../../core/mapping.js";
import type { IPiece } from "./piece.js";
import type { IGroundGrid } from "./readGround.js";

/** A grid's samples, once placed. */
interface IPlacedGrid extends IGroundGrid {
    readonly positions: Float32Array;
    readonly charted: Float32Array;
    /** One more than the index of each sample's vertex, and 0 while it has none. */
    readonly vertices: Uint32Array;
}

const [point, alongX, alongY] = [new Vector3(), new Vector3(), new Vector3()];

/** Turns grids of heights into the vertices and triangles of one mesh. Each generator stops after a row's work. */
export class Triangulator {
    /** Where the mesh lies. Float32 holds its position exactly, as a world matrix may have no more. */
    public readonly position: Vector3;
    public readonly rotation?: Quaternion;

    private readonly positions: Float32Array;
    private readonly normals: Float32Array;
    private readonly uvs: Float32Array;
    private readonly indices: Uint32Array;
    private vertexCount = 0;
    private indexCount = 0;
    /** The vertices on the edges of faces, by name. */
    private readonly seams = new Map<string, number>();
    /** Whether the grid's x and y turn the other way than the world's x and z. */
    private readonly isMirrored: boolean;

    /** @param last the terrain's last sample along each axis */
    public constructor(
        private readonly piece: IPiece,
        private readonly grids: IGroundGrid[],
        private readonly mapping: Mapping,
        private readonly last: Float64Array,
    ) {
        const count = grids.reduce((sum, { cells }) => sum + (cells.size(0) + 1) * (cells.size(1) + 1), 0);
        [this.positions, this.normals, this.uvs] = [3, 3, 2].map((size) => new Float32Array(size * count));
        this.indices = new Uint32Array(6 * count);
        this.isMirrored = mapping.scale[0] * mapping.scale[1] < 0;
        const [{ heights }] = grids;
        const height = mapping.curvature ? heights[heights.length >> 1] : 0;
        const { x, y, z } = mapping.toWorld([piece.middle[0], piece.middle[1], height], point);
        this.position = new Vector3(Math.fround(x), Math.fround(y), Math.fround(z));
        this.rotation = piece.turnOf?.(mapping);
    }

    public *run(): Generator<void, Record<"positions" | "normals" | "uvs", Float32Array> & { indices: Uint32Array }> {
        for (const grid of this.grids) {
            const { cells, samples } = grid;
            const [positions, charted] = [3, 2].map((size) => new Float32Array(size * samples.cellCount));
            const placed = { ...grid, positions, charted, vertices: new Uint32Array(samples.cellCount) };
            for (let row = samples.min[1]; row < samples.max[1]; row++) {
                yield this.placeRow(placed, row);
            }
            for (let row = cells.min[1]; row < cells.max[1]; row++) {
                yield this.joinRow(placed, row);
            }
        }
        const uvs = this.uvs.slice(0, 2 * this.vertexCount);
        const [positions, normals] = [this.positions, this.normals].map((all) => all.slice(0, 3 * this.vertexCount));
        yield;
        return { positions, normals, uvs, indices: this.indices.slice(0, this.indexCount) };
    }

    private placeRow({ samples, heights, positions, charted }: IPlacedGrid, row: number): void {
        const { piece, mapping, position, last } = this;
        const toLocal = this.rotation?.conjugate() ?? Quaternion.Identity();
        const [step, width] = [2 ** piece.level, samples.size(0)];
        const onMap = [0, Math.min(row * step, last[1]), 0];
        for (let column = samples.min[0]; column < samples.max[0]; column++) {
            const at = (row - samples.min[1]) * width + column - samples.min[0];
            onMap[0] = Math.min(column * step, last[0]);
            // A coarse level's last sample may lie beyond the terrain's edge, and is drawn back onto it.
            const [overX, overY] = [column - onMap[0] / step, row - onMap[1] / step];
            const height = drawnBack(heights, at, overX);
            onMap[2] = overY ? height + overY * (drawnBack(heights, at - width, overX) - height) : height;
            mapping.toWorld(onMap, point).subtractInPlace(position);
            point.applyRotationQuaternionInPlace(toLocal).toArray(positions, 3 * at);
            piece.chart(onMap[0], onMap[1], charted, 2 * at);
        }
    }

    /** Cells are split as the rings split them, and wound as Babylon's own grounds are in either handedness. */
    private joinRow(grid: IPlacedGrid, row: number): void {
        const { cells, samples, holes, charted } = grid;
        const { indices, isMirrored } = this;
        const width = samples.size(0);
        for (let column = cells.min[0]; column < cells.max[0]; column++) {
            const at = (row - samples.min[1]) * width + column - samples.min[0];
            if (!holes[at] && this.piece.reaches?.(charted, 2 * at, 2 * (at + width)) !== false) {
                const first = this.vertexAt(grid, at);
                const right = this.vertexAt(grid, at + 1);
                const above = this.vertexAt(grid, at + width);
                const opposite = this.vertexAt(grid, at + width + 1);
                const to = this.indexCount;
                indices[to] = indices[to + 3] = first;
                indices[to + 1] = isMirrored ? opposite : right;
                indices[to + 2] = isMirrored ? right : opposite;
                indices[to + 4] = isMirrored ? above : opposite;
                indices[to + 5] = isMirrored ? opposite : above;
                this.indexCount += 6;
            }
        }
    }

    private vertexAt(grid: IPlacedGrid, at: number): number {
        return (grid.vertices[at] ||= this.addVertex(grid, at) + 1) - 1;
    }

    private addVertex({ samples, positions, charted }: IPlacedGrid, at: number): number {
        const [width, step] = [samples.size(0), 2 ** this.piece.level];
        const [column, row] = [at % width, Math.floor(at / width)];
        const seam = this.piece.seamAt?.((samples.min[0] + column) * step, (samples.min[1] + row) * step);
        if (seam) {
            if (this.seams.has(seam)) {
                return this.seams.get(seam)!;
            }
            this.seams.set(seam, this.vertexCount);
        }
        const vertex = this.vertexCount++;
        point.fromArray(positions, 3 * at).toArray(this.positions, 3 * vertex);
        this.uvs[2 * vertex] = 0.5 + charted[2 * at] / this.piece.size[0];
        this.uvs[2 * vertex + 1] = 0.5 + charted[2 * at + 1] / this.piece.size[1];
        // From neighbours that need not be in the mesh, so that pieces side by side are lit alike.
        between(positions, at - +(column > 0), at + +(column < width - 1), alongX);
        between(positions, row > 0 ? at - width : at, row < samples.size(1) - 1 ? at + width : at, alongY);
        Vector3.CrossToRef(alongX, alongY, point).normalize();
        point.scaleInPlace(this.isMirrored ? 1 : -1).toArray(this.normals, 3 * vertex);
        return vertex;
    }
}

/** The height a share of the way from a sample to the one before it. */
function drawnBack(heights: Float32Array, at: number, share: number): number {
    return share ? heights[at] + share * (heights[at - 1] - heights[at]) : heights[at];
}

function between(positions: Float32Array, from: number, to: number, result: Vector3): void {
    result.fromArray(positions, 3 * to).subtractInPlace(point.fromArray(positions, 3 * from));
}
