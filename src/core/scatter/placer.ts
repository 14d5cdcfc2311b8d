import { Box } from "../box.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import { HeightRange } from "../heightBounds.js";
import { HeightCell, HeightQuery } from "../heightQuery.js";
import type { LayerCover } from "../layers/layerCover.js";
import { createMapPoint } from "../mapping.js";
import { cellsInRange, matrixIndex, matrixLength, thinningShare, type Cell } from "./cell.js";
import { largestBox, type CellGrid } from "./grid.js";
import { Clumps, random, stir } from "./random.js";
import type { IScatterRules } from "./rules.js";

/** The layers that a scatter stands on. */
export interface ILayerChoice {
    readonly cover: LayerCover;
    readonly mask: number;
}

const { atan, ceil, cos, floor, max, min, PI, sin, sqrt } = Math;

/** Samples read, or candidates tried, between two looks at the clock. */
export const stepSize = 1024;
/** How much of its square a candidate may stand in. The rest keeps neighbours apart. */
const jitter = 0.85;
/** Which of a candidate's random numbers decides what. */
const [forOrder, forX, forY, forChance, forTurn, forScale] = [0, 1, 2, 3, 4, 5];

/**
 * Places the instances of one cell at a time, in steps. A cell is cut into squares with one candidate each. They are
 * tried in a shuffled order, so that the first few of a cell's instances are spread over all of it.
 */
export class Placer {
    /** The most instances in a cell. */
    public readonly capacity: number;

    private readonly squaresPerSide: number;
    /** The chance that a candidate is kept, halfway between a clump and a clearing. */
    private readonly chance: number;
    private readonly order: Uint32Array;
    private readonly matrices: Float32Array;
    private readonly samples = new Float32Array(largestBox ** 2);
    private readonly rows = new Box();
    private readonly heights = new HeightRange();
    private readonly query: HeightQuery;
    /** The candidate in hand, the cell of the ground under it, and the normal there. */
    private readonly point = createMapPoint();
    private readonly ground = new HeightCell();
    private readonly normal = { x: 0, y: 1, z: 0 };
    private readonly clumps: Clumps;
    private rowsRead = 0;
    private tried = 0;
    private count = 0;

    public constructor(
        private readonly surface: EditedHeights,
        private readonly rules: Required<IScatterRules>,
    ) {
        const mean = rules.density * (rules.range / cellsInRange) ** 2;
        this.squaresPerSide = max(1, ceil(sqrt(mean * (1 + rules.clumping))));
        this.capacity = this.squaresPerSide ** 2;
        this.chance = mean / this.capacity;
        this.order = new Uint32Array(this.capacity);
        this.matrices = new Float32Array(this.capacity * matrixLength);
        this.clumps = new Clumps(rules.seed);
        this.query = new HeightQuery(surface, 0);
    }

    public begin(): void {
        this.rowsRead = this.tried = this.count = 0;
        this.heights.clear();
        for (let index = 0; index < this.capacity; index++) {
            this.order[index] = index;
        }
    }

    /** Does some of the work, and says whether that was the last. Until then the cell keeps the instances that it had. */
    public step(cell: Cell, grid: CellGrid, layers: ILayerChoice | null): boolean {
        if (this.rowsRead < cell.box.size(1)) {
            this.readRows(cell.box, grid.level);
            return false;
        }
        this.tryCandidates(cell, grid, layers);
        if (this.tried < this.capacity) {
            return false;
        }
        cell.count = this.count;
        cell.matrices.set(this.matrices.subarray(0, this.count * matrixLength));
        cell.heights.min = this.heights.min;
        cell.heights.max = this.heights.max;
        return true;
    }

    private readRows(box: Box, level: number): void {
        const first = box.min[1] + this.rowsRead;
        const end = min(first + ceil(stepSize / box.size(0)), box.max[1]);
        const target = this.samples.subarray(this.rowsRead * box.size(0));
        this.surface.read(level, this.rows.set(box.min[0], first, box.max[0], end), target);
        this.rowsRead += end - first;
    }

    private tryCandidates(cell: Cell, grid: CellGrid, layers: ILayerChoice | null): void {
        const { order, rules, point, capacity, squaresPerSide } = this;
        const cellBits = stir(stir(rules.seed, cell.column), cell.row);
        const clumpsInCell = rules.range / cellsInRange / rules.clumpSize;
        const end = min(this.tried + stepSize, capacity);
        this.ground.level = grid.level;
        for (let index = this.tried; index < end; index++) {
            const bits = stir(cellBits, index);
            const swap = index + floor(random(bits, forOrder) * (capacity - index));
            const square = order[swap];
            order[swap] = order[index];
            const x = ((square % squaresPerSide) + 0.5 + jitter * (random(bits, forX) - 0.5)) / squaresPerSide;
            const y = (floor(square / squaresPerSide) + 0.5 + jitter * (random(bits, forY) - 0.5)) / squaresPerSide;
            const clump = this.clumps.at((cell.column + x) * clumpsInCell, (cell.row + y) * clumpsInCell);
            const chance = this.chance * (1 + rules.clumping * clump);
            const draw = random(bits, forChance);
            point[0] = (cell.column + x) * grid.side[0];
            point[1] = (cell.row + y) * grid.side[1];
            if (draw < chance && draw < chance * this.shareOfGround(cell.box, grid, layers)) {
                this.add(cell, grid, bits, index);
            }
        }
        this.tried = end;
    }

    /** Reads the ground under the candidate, and says how well it suits, from 0 to 1. */
    private shareOfGround(box: Box, { level, mapping, face }: CellGrid, layers: ILayerChoice | null): number {
        const { query, samples, rules, point, ground } = this;
        if (
            !(face ? isOn(face, point) : query.contains(point)) ||
            query.isInHole(point) ||
            this.surface.isKeptClear(point)
        ) {
            return 0;
        }
        const first = query.cellToRef(point, level, ground.box).min;
        const width = box.size(0) | 0;
        const at = ((first[1] - box.min[1]) * width + first[0] - box.min[0]) | 0;
        for (let corner = 0; corner < 4; corner++) {
            ground.corners[corner] = samples[at + (corner & 1) + (corner >> 1) * width];
        }
        const height = ground.dropInPlace(point)[2];
        const { x, z } = mapping.normalToRef(ground, point, this.normal);
        const slope = atan(sqrt(x * x + z * z)) * (180 / PI);
        if (
            height < max(rules.height[0], mapping.seaLevel) ||
            height > rules.height[1] ||
            slope < rules.slope[0] ||
            slope > rules.slope[1]
        ) {
            return 0;
        }
        const area = mapping.areaAt?.(point) ?? 1;
        return layers ? area * layers.cover.shareAt(level, point[0], point[1], height, slope, layers.mask) : area;
    }

    /** Makes the candidate an instance. */
    private add(cell: Cell, { side }: CellGrid, bits: number, index: number): void {
        const { matrices, point, normal, rules, heights } = this;
        const at = this.count++ * matrixLength;
        const size = rules.scale[0] + (rules.scale[1] - rules.scale[0]) * random(bits, forScale);
        const angle = rules.turn ? 2 * PI * random(bits, forTurn) : 0;
        const cosine = size * cos(angle);
        const sine = size * sin(angle);
        const towardsX = rules.lean * normal.x;
        const towardsZ = rules.lean * normal.z;
        const upY = 1 / sqrt(1 + towardsX * towardsX + towardsZ * towardsZ);
        const upX = towardsX * upY;
        const upZ = towardsZ * upY;
        // The turned x and z axes, then tilted by the shortest arc from y to `up`.
        for (let axis = 0; axis <= 8; axis += 8) {
            const x = axis ? sine : cosine;
            const z = axis ? cosine : -sine;
            const along = x * upX + z * upZ;
            matrices[at + axis] = x - (along * upX) / (1 + upY);
            matrices[at + axis + 1] = -along;
            matrices[at + axis + 2] = z - (along * upZ) / (1 + upY);
        }
        matrices[at + 4] = size * upX;
        matrices[at + 5] = size * upY;
        matrices[at + 6] = size * upZ;
        matrices[at + matrixIndex.slot] = cell.slot;
        matrices[at + matrixIndex.reach] = 1 - (thinningShare * index) / this.capacity;
        matrices[at + matrixIndex.x] = point[0] - cell.column * side[0];
        matrices[at + matrixIndex.height] = point[2];
        matrices[at + matrixIndex.y] = point[1] - cell.row * side[1];
        heights.min = min(heights.min, point[2]);
        heights.max = max(heights.max, point[2]);
    }
}

function isOn({ min, max }: Box, point: Float64Array): boolean {
    return point[0] >= min[0] && point[0] < max[0] && point[1] >= min[1] && point[1] < max[1];
}
