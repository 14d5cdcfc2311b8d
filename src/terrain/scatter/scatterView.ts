import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import { HeightRange } from "../../core/heightBounds.js";
import { widenToDrawn } from "../../core/ringDetail.js";
import { cellsInRange, slotCount, type Cell } from "../../core/scatter/cell.js";
import type { ScatterField } from "../../core/scatter/field.js";
import { furthestSample } from "../../core/source.js";
import { isBoxInView } from "../../runtime/ringPieces.js";
import type { Rings } from "../../runtime/rings.js";
import { scatterIndex, scatterNames, scatterStateLength } from "../../shaders/scatter.js";

const area = new Box();
const heights = new HeightRange();
const whole = new Box(3);
const [low, high] = [new Vector3(), new Vector3()];

/** The cells of a scatter that have something to draw in this frame, nearest first, and the state that its shader reads. */
export class ScatterView {
    public cellCount = 0;
    public readonly slots = new Uint8Array(slotCount);
    /** How many of each cell's instances are near enough to show. */
    public readonly counts = new Uint32Array(slotCount);
    /** In samples of level 0. */
    public readonly focus = new Float64Array(2);

    /** The focus in the source's heights. */
    private altitude = 0;

    /** Each cell's centre in the world, then its half size. */
    private readonly boxes = new Float64Array(6 * slotCount);
    private readonly bounds = new Box(3);
    private readonly values = new Float32Array(4 * scatterStateLength);

    /** @param radius how far an instance reaches from its foot */
    public constructor(
        private readonly rings: Rings,
        private readonly field: ScatterField,
        private readonly range: number,
        private readonly radius: number,
    ) {}

    /** Moves the focus, and says whether any ground may be in range of it. */
    public follow(position: Vector3): boolean {
        const { focus } = this;
        const { _frame: frame } = this.rings.heights;
        const { side } = this.field.grid;
        frame.toSamples(position.x, position.z, focus);
        if (!(Math.abs(focus[0]) < furthestSample && Math.abs(focus[1]) < furthestSample)) {
            focus.fill(0);
            return false;
        }
        this.altitude = (position.y - frame.origin[1]) / frame.unit[1];
        for (let axis = 0; axis < 2; axis++) {
            area.min[axis] = focus[axis] - cellsInRange * side[axis];
            area.max[axis] = focus[axis] + cellsInRange * side[axis];
        }
        this.widenToDrawn(area, heights.clear());
        // With room for peaks that a coarse level has rounded off.
        return heights.min > heights.max || this.heightAbove(heights) < 1.5 * this.range;
    }

    public update(meshes: readonly Mesh[]): void {
        const { values, focus, field } = this;
        const { _frame: frame, _uniforms: uniforms } = this.rings.heights;
        for (let axis = 0; axis < 3; axis++) {
            const at = axis >> 1;
            values[4 * scatterIndex.focus + axis] = axis === 1 ? this.altitude : focus[at] - uniforms.anchor[at];
            values[4 * scatterIndex.scale + axis] = frame.unit[axis] / this.range;
        }
        this.cellCount = 0;
        for (let index = 0; index < slotCount && this.rings.pieces.rings > 0; index++) {
            const cell = field.cells[index];
            if (cell.isShown && cell.count > 0) {
                const at = 4 * (scatterIndex.slots + cell.slot);
                values[at] = cell.column * field.grid.side[0] - uniforms.anchor[0];
                values[at + 1] = cell.row * field.grid.side[1] - uniforms.anchor[1];
                values[at + 2] = cell.growth;
                this.add(cell);
            }
        }
        this.enclose(meshes);
    }

    public isInView(index: number, planes: readonly Plane[]): boolean {
        return isBoxInView(this.boxes, 6 * index, planes);
    }

    public bind(effect: Effect, material: Material, part: Matrix): void {
        const { rings, values } = this;
        part.copyToArray(values, 4 * scatterIndex.part);
        effect.setFloatArray4(scatterNames.state, values);
        rings.bindLayout(effect, scatterNames.rings);
        rings.heights._bind(effect, scatterNames.heights);
        if (rings.passes.describe(material).CLIPMAP_OUTPUT > 0) {
            rings.passes.bind(effect, material, scatterNames.pass);
        }
    }

    private add(cell: Cell): void {
        const { focus, boxes } = this;
        const { origin, unit } = this.rings.heights._frame;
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
        this.widenToDrawn(area, heights);
        // Levels finer than the placement's stray from it by less than its spacing.
        const margin = this.radius + (1 << level) * Math.abs(unit[1] * this.rings.heights.source.spacing.x);
        const at = 6 * this.cellCount;
        for (let axis = 0; axis < 3; axis++) {
            const min = axis === 1 ? heights.min : area.min[axis >> 1];
            const max = axis === 1 ? heights.max : area.max[axis >> 1];
            boxes[at + axis] = origin[axis] + 0.5 * (min + max) * unit[axis];
            boxes[at + 3 + axis] = 0.5 * (max - min) * Math.abs(unit[axis]) + (axis === 1 ? margin : this.radius);
        }
        this.slots[this.cellCount] = cell.slot;
        this.counts[this.cellCount++] = count;
    }

    /** In world units, from the highest of some heights up to the focus. */
    private heightAbove({ min, max }: HeightRange): number {
        const scale = this.rings.heights._frame.unit[1];
        return Math.min((this.altitude - min) * scale, (this.altitude - max) * scale);
    }

    /** Widens `range` to the heights that the coarsest ring over a box of level 0 draws there. */
    private widenToDrawn(box: Box, range: HeightRange): void {
        const { min, max } = box;
        const { _stack: stack } = this.rings.heights;
        const { focus } = stack;
        const farthest = Math.max(focus[0] - min[0], max[0] - focus[0], focus[1] - min[1], max[1] - focus[1]);
        const ring = Math.max(Math.ceil(Math.log2(farthest / this.rings.layout.radius)), Math.floor(stack.finestLevel));
        widenToDrawn(stack, ring, box, range);
    }

    /** Keeps the meshes' bounding boxes around all the cells, for shadow generators to fit their maps to. */
    private enclose(meshes: readonly Mesh[]): void {
        const { boxes, bounds } = this;
        // In coarse steps, so that a shadow map that is fitted to them does not swim.
        const step = this.range / cellsInRange;
        for (let axis = 0; axis < 3; axis++) {
            let start = Infinity;
            let end = -Infinity;
            for (let at = axis; at < 6 * this.cellCount; at += 6) {
                start = Math.min(start, boxes[at] - boxes[at + 3]);
                end = Math.max(end, boxes[at] + boxes[at + 3]);
            }
            whole.min[axis] = Math.floor(start / step) * step;
            whole.max[axis] = Math.ceil(end / step) * step;
        }
        if (!whole.isEmpty && !(bounds.contains(whole) && whole.contains(bounds))) {
            const { min, max } = bounds.copyFrom(whole);
            low.set(min[0], min[1], min[2]);
            high.set(max[0], max[1], max[2]);
            meshes.forEach((mesh) => mesh.getBoundingInfo().reConstruct(low, high, mesh.getWorldMatrix()));
        }
    }
}
