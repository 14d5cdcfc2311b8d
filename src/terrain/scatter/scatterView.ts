import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../core/box.js";
import { HeightRange } from "../../core/heightBounds.js";
import { createMapPoint } from "../../core/mapping.js";
import { widenToDrawn } from "../../core/ringDetail.js";
import { cellsInRange, slotCount, type Cell } from "../../core/scatter/cell.js";
import type { ScatterField } from "../../core/scatter/field.js";
import { furthestSample } from "../../core/source.js";
import type { IBoundsList } from "../../runtime/boundsList.js";
import type { Rings } from "../../runtime/rings.js";
import { scatterIndex, scatterNames, scatterStateLength } from "../../shaders/scatter.js";

const area = new Box();
const heights = new HeightRange();
const box = new Box(3);

/** The cells of a scatter that have something to draw in this frame, nearest first, and the state that its shader reads. */
export class ScatterView {
    public readonly slots = new Uint8Array(slotCount);
    /** How many of each cell's instances are near enough to show. */
    public readonly counts = new Uint32Array(slotCount);
    public readonly focus = createMapPoint();

    private count = 0;
    private readonly bounds: IBoundsList;
    private readonly values = new Float32Array(4 * scatterStateLength);

    /** @param radius how far an instance reaches from its foot */
    public constructor(
        private readonly rings: Rings,
        private readonly field: ScatterField,
        private readonly range: number,
        private readonly radius: number,
    ) {
        this.bounds = rings.chart.createBounds(slotCount);
    }

    /** With no rings, there is nothing to stand on. */
    public get cellCount(): number {
        return this.rings.pieces.rings > 0 ? this.count : 0;
    }

    /** Moves the focus, and says whether any ground may be in range of it. */
    public follow(position: Vector3): boolean {
        const { focus } = this;
        const { side } = this.field.grid;
        this.rings.chart.project(position, focus);
        if (!(Math.abs(focus[0]) < furthestSample && Math.abs(focus[1]) < furthestSample)) {
            focus.fill(0);
            return false;
        }
        for (let axis = 0; axis < 2; axis++) {
            area.min[axis] = focus[axis] - cellsInRange * side[axis];
            area.max[axis] = focus[axis] + cellsInRange * side[axis];
        }
        this.widenToDrawn(this.toChart(area), heights.clear());
        // With room for peaks that a coarse level has rounded off.
        return heights.min > heights.max || this.heightAbove(heights) < 1.5 * this.range;
    }

    public update(isShown: boolean): void {
        const { values, focus, field } = this;
        const { mapping, uniforms, corner } = this.rings.chart;
        for (let axis = 0; axis < 3; axis++) {
            // Shaders have the height in the middle.
            const from = axis === 1 ? 2 : axis >> 1;
            values[4 * scatterIndex.focus + axis] = focus[from] - (corner[from] ?? 0) - uniforms.anchor[from];
            values[4 * scatterIndex.scale + axis] = mapping.scale[from] / this.range;
        }
        this.count = 0;
        for (let index = 0; index < slotCount && isShown; index++) {
            const cell = field.cells[index];
            if (cell.isShown && cell.count > 0) {
                const at = 4 * (scatterIndex.slots + cell.slot);
                values[at] = cell.column * field.grid.side[0] - corner[0] - uniforms.anchor[0];
                values[at + 1] = cell.row * field.grid.side[1] - corner[1] - uniforms.anchor[1];
                values[at + 2] = cell.growth;
                this.add(cell);
            }
        }
    }

    public aim(planes: readonly Plane[]): void {
        this.bounds.aim(planes, null);
    }

    public isInView(index: number): boolean {
        return this.bounds.isInView(index);
    }

    /** Widens a box in the world to all the cells. */
    public enclose(result: Box): void {
        this.bounds.enclose(this.count, result);
    }

    public bind(effect: Effect, part: Matrix): void {
        const { rings, values } = this;
        part.copyToArray(values, 4 * scatterIndex.part);
        effect.setFloatArray4(scatterNames.state, values);
        rings.bindLayout(effect, scatterNames.rings);
        rings.heights._bind(effect, scatterNames.heights);
    }

    private add(cell: Cell): void {
        const { focus } = this;
        const { side, level } = this.field.grid;
        let squared = (Math.max(this.heightAbove(cell.heights), 0) / this.range) ** 2;
        for (let axis = 0; axis < 2; axis++) {
            area.min[axis] = (axis ? cell.row : cell.column) * side[axis];
            area.max[axis] = area.min[axis] + side[axis];
            const gap = Math.max(area.min[axis] - focus[axis], focus[axis] - area.max[axis], 0);
            squared += (gap / (cellsInRange * side[axis])) ** 2;
        }
        const count = cell.countWithin(Math.sqrt(squared));
        if (count === 0) {
            return;
        }
        heights.min = cell.heights.min;
        heights.max = cell.heights.max;
        this.widenToDrawn(this.toChart(area), heights);
        // Levels finer than the placement's stray from it by less than its spacing.
        const margin = (1 << level) * this.rings.heights.source.spacing.x;
        box.set(area.min[0], area.min[1], area.max[0], area.max[1]);
        box.min[2] = heights.min - margin;
        box.max[2] = heights.max + margin;
        this.bounds.set(this.count, box, this.radius);
        this.slots[this.count] = cell.slot;
        this.counts[this.count++] = count;
    }

    /** In world units, from the highest of some heights up to the focus. */
    private heightAbove({ min, max }: HeightRange): number {
        const scale = this.rings.heights._mapping.scale[2];
        return Math.min((this.focus[2] - min) * scale, (this.focus[2] - max) * scale);
    }

    /** Turns a box of the source into the part of it that the chart has, in place. */
    private toChart(area: Box): Box {
        const { corner, extent } = this.rings.chart;
        for (let axis = 0; axis < 2; axis++) {
            area.min[axis] -= corner[axis];
            area.max[axis] -= corner[axis];
        }
        return this.field.grid.face ? area.intersectInPlace(extent) : area;
    }

    /** Widens `range` to the heights that the coarsest ring over a box of level 0 draws there. */
    private widenToDrawn(area: Box, range: HeightRange): void {
        const { min, max } = area;
        const { stack } = this.rings.chart;
        const { center: focus, distance } = stack.demand;
        const farthest = Math.max(focus[0] - min[0], max[0] - focus[0], focus[1] - min[1], max[1] - focus[1], distance);
        const ring = Math.max(Math.ceil(Math.log2(farthest / this.rings.layout.radius)), Math.floor(stack.finestLevel));
        widenToDrawn(stack, ring, area, range);
    }
}
