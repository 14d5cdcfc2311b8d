import type { Box } from "../core/box.js";
import type { ClipStack } from "../core/clipStack.js";
import { createMapPoint, type IVector, type Mapping } from "../core/mapping.js";
import type { Source } from "../core/source.js";
import { wrap } from "../core/wrap.js";
import { fadeBits, stateIndex, stateLength } from "../shaders/stackState.js";

/** Stands in for infinity, which shaders need not support, and is safe to scale. */
const far = 1e30;
/** Where the anchor's low part ends, and where its high part does: a whole turn of any level of any stack. */
const [lowSpan, highSpan] = [2 ** 22, 2 ** 44];
const farthestEdge = 2 ** (fadeBits.edge - 1) - 1;

/** A clip stack's state as shaders read it. The large numbers cancel here, in float64, before they reach the GPU. */
export class StackUniforms {
    public readonly values = new Float32Array(4 * stateLength);
    public readonly fades: Int32Array;
    /** The sample of level 0 from which shaders count. */
    public readonly anchor = createMapPoint();
    /** The coarsest level that shows less than its whole window, or -1. Shaders read `fades` up to it. */
    public coarsestLate = -1;

    private readonly place = { x: 0, y: 0, z: 0 };

    public constructor(
        private readonly source: Source,
        private readonly stack: ClipStack,
        private readonly mapping: Mapping,
    ) {
        const { size, depth, levelCount, margin, virtualSize, reach } = stack.layout;
        this.fades = new Int32Array(4 * depth);
        this.values.set([size, depth, levelCount - 1, margin], 4 * stateIndex.layout);
        this.values.set([source.wraps ? virtualSize[0] : 0, reach], 4 * stateIndex.scale + 2);
    }

    /** @param near a point near the centre, whose sample becomes the anchor */
    public update(anisotropy: number, center: ArrayLike<number> = this.stack.demand.center, near = center): void {
        const { values, anchor, source, stack } = this;
        const { size, depth, virtualSize, uvShift, isEndless, origin } = stack.layout;
        const { scale } = this.mapping;
        const { hasPoints } = source.format;
        for (let axis = 0; axis < 2; axis++) {
            const wraps = source.wraps && axis === 0;
            const hasEdges = !isEndless && !wraps;
            const pyramidSpan = wraps ? virtualSize[axis] : size * (1 << depth);
            anchor[axis] = Math.round(near[axis]);
            const low = wrap(anchor[axis] - origin, lowSpan);
            values[4 * stateIndex.uv + axis] = virtualSize[axis];
            values[4 * stateIndex.uv + 2 + axis] = anchor[axis] + uvShift;
            values[4 * stateIndex.extent + axis] = hasEdges ? -anchor[axis] : -far;
            values[4 * stateIndex.extent + 2 + axis] = hasEdges ? virtualSize[axis] - +hasPoints - anchor[axis] : far;
            values[4 * stateIndex.pyramid + axis] = 1 / pyramidSpan;
            values[4 * stateIndex.pyramid + 2 + axis] = anchor[axis] / pyramidSpan;
            values[4 * stateIndex.world + 2 + axis] = 1 / scale[axis];
            values[4 * stateIndex.center + axis] = (center[axis] + uvShift) / virtualSize[axis];
            values[4 * stateIndex.center + 2 + axis] = center[axis] - anchor[axis];
            values[4 * stateIndex.anchor + axis] = low;
            values[4 * stateIndex.anchor + 2 + axis] = wrap(anchor[axis] - origin - low, highSpan);
            values[4 * stateIndex.scale + axis] = scale[2] / scale[axis] / (stack.slopes?.gain ?? 1);
        }
        this.coarsestLate = stack.coarsestLate;
        values[4 * stateIndex.detail] = stack.finestLevel;
        values[4 * stateIndex.detail + 1] = stack.finestPyramidLevel;
        values[4 * stateIndex.detail + 2] = anisotropy;
        values[4 * stateIndex.detail + 3] = this.coarsestLate;
        for (let level = 0; level <= this.coarsestLate && level < depth; level++) {
            this.packFade(level);
        }
    }

    /** After `update`: shaders see only the levels from `finest` to `coarsest`, and all of each that the windows hold. */
    public pin(finest: number, coarsest: number, ignoresWindows: boolean): void {
        const { values } = this;
        values[4 * stateIndex.layout + 2] = coarsest;
        values[4 * stateIndex.detail] = finest;
        values[4 * stateIndex.detail + 3] = this.coarsestLate = -1;
        values[4 * stateIndex.scale + 3] = ignoresWindows ? 1e15 : this.stack.layout.reach;
    }

    /**
     * The anchor in the world as shaders see it: less the scene's floating origin, which each camera has its own of.
     * The result is reused by the next call.
     */
    public placeAnchor(offset: Readonly<IVector>): Readonly<IVector> {
        const place = this.mapping.toWorld(this.anchor, this.place);
        this.values[4 * stateIndex.world] = place.x -= offset.x;
        this.values[4 * stateIndex.world + 1] = place.z -= offset.z;
        place.y -= offset.y;
        return place;
    }

    private packFade(level: number): void {
        const { from, to, progress } = this.stack.fades[level];
        const { edge, progress: digit } = fadeBits;
        const steps = Math.min(Math.round(progress * 4 ** digit), 4 ** digit - 1);
        for (let side = 0; side < 4; side++) {
            const edges = this.packEdge(from, level, side) | (this.packEdge(to, level, side) << edge);
            this.fades[4 * level + side] = edges | ((side ? steps % (1 << digit) : steps >> digit) << (2 * edge));
        }
    }

    /** The high sides are negated, so that shaders treat all four alike. */
    private packEdge({ min, max, isEmpty }: Box, level: number, side: number): number {
        const axis = side & 1;
        const start = Math.floor(this.anchor[axis] / (1 << level));
        const edge = isEmpty ? Infinity : side < 2 ? min[axis] - start : start - max[axis];
        return Math.min(Math.max(edge, -farthestEdge), farthestEdge) + farthestEdge + 1;
    }
}
