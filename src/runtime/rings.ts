import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Box } from "../core/box.js";
import { maxRings, type RingLayout } from "../core/ringLayout.js";
import { frameIndex, ringFrameLength, ringIndex, ringStateLength, type IRingNames } from "../shaders/rings.js";
import { stateIndex } from "../shaders/stackState.js";
import { pixelsPerUnit } from "./cameras.js";
import type { Chart } from "./chart.js";
import { RingPieces } from "./ringPieces.js";
import type { TextureClipmap } from "./textureClipmap.js";

/** One view's rings on one chart, and the state that the ring blocks read. */
export class Rings {
    public readonly pieces: RingPieces;

    private readonly frameValues = new Float32Array(4 * ringFrameLength);
    private readonly values = new Float32Array(4 * ringStateLength);
    /** `values`, cut after each number of vectors, so that a pass sends no more than it uses. */
    private readonly views: Float32Array[] = [];
    /** The ground that is drawn, in samples of level 0, with `max` included. */
    private readonly extent = new Box();
    private finest = 0;
    private entries = 0;

    /** @param limit the most rings; a bounded source uses only those that it needs */
    public constructor(
        public readonly heights: TextureClipmap,
        public readonly chart: Chart,
        public readonly layout: RingLayout,
        private readonly limit: number,
    ) {
        this.pieces = new RingPieces(chart, layout);
    }

    /** Culls for the pass that is being drawn, and returns the instances of the patch to draw. */
    public cull(): number {
        const { values, pieces } = this;
        const count = (this.entries = pieces.cull(this.heights.getScene(), this.eye, values, 4 * ringIndex.pieces));
        values[4 * ringIndex.listing] = count > 0 ? pieces.patches / count : 1;
        values[4 * ringIndex.layout + 2] = count > 0 ? this.layout.patchSize : 0;
        return pieces.patches;
    }

    /** Sends the pieces that `cull` has left. They travel as uniforms, of which each pass has its own. */
    public bind(effect: Effect, names: IRingNames): void {
        const vectors = ringIndex.pieces + ((this.entries + 3) >> 2);
        this.bindFrame(effect, names);
        effect.setFloatArray4(names.state, (this.views[vectors] ??= this.values.subarray(0, 4 * vectors)));
    }

    /** Sends all but the pieces, for what stands on the rings. */
    public bindLayout(effect: Effect, names: IRingNames): void {
        this.bindFrame(effect, names);
        effect.setFloatArray4(
            names.state,
            (this.views[ringIndex.pieces] ??= this.values.subarray(0, 4 * ringIndex.pieces)),
        );
    }

    /** The camera that the present pass looks from, or casts shadows for. A probe has a place of its own. */
    public get eye(): Camera | null {
        const scene = this.heights.getScene();
        return scene._forcedViewPosition || this.pieces.margin ? null : scene.activeCamera;
    }

    /** Mirrors, other targets and displaced ground may show what no camera has asked for. */
    private get isPassForeseen(): boolean {
        const scene = this.heights.getScene();
        const camera = scene.activeCamera;
        const isOwnPass = !!camera && scene.getEngine().currentRenderPassId === camera.renderPassId;
        return isOwnPass && !this.pieces.margin && this.heights._viewer!.cameras.includes(camera.rigParent ?? camera);
    }

    private bindFrame(effect: Effect, names: IRingNames): void {
        const { frameValues: values, chart } = this;
        const scene = this.heights.getScene();
        const anchor = chart.placeAnchor(scene.floatingOriginOffset);
        chart.bindShape?.(effect, scene.floatingOriginOffset, this.finest);
        const at = 4 * frameIndex.anchor;
        values[at] = anchor.x;
        values[at + 1] = anchor.y;
        values[at + 2] = anchor.z;
        values[at + 3] = Math.log2(1 / (pixelsPerUnit(scene) * chart.mapping.cellSize));
        values[4 * frameIndex.scale + 3] = this.isPassForeseen
            ? chart.stack.coarsestLateInView
            : chart.uniforms.coarsestLate;
        effect.setFloatArray4(names.frame, values);
    }

    /** Lays the rings out for a frame, once the heights are final. */
    public place(): void {
        const { values, layout, extent } = this;
        const { mapping, stack, uniforms } = this.chart;
        const { center, distance } = stack.demand;
        // A ring that only just reaches a planet's face is wholly morphed there, and so the same as the next.
        const reaching = Math.floor(Math.log2(distance / layout.radius)) + 1;
        const finest = (this.finest = Math.max(Math.floor(stack.finestLevel), reaching));
        const count = this.findExtent(finest);
        for (let axis = 0; axis < 2; axis++) {
            const anchor = uniforms.anchor[axis];
            values[4 * ringIndex.layout + axis] = center[axis] - anchor;
            values[4 * ringIndex.extent + axis] = extent.min[axis] - anchor;
            values[4 * ringIndex.extent + 2 + axis] = extent.max[axis] - anchor;
            for (let level = finest; level < count; level++) {
                const cell = 1 << level;
                const anchorCell = Math.floor(anchor / cell);
                const at = 4 * (ringIndex.corners + level) + axis;
                values[at] = layout.corner(Math.floor(center[axis] / cell)) - anchorCell;
                values[at + 2] = anchorCell * cell - anchor;
            }
        }
        for (let index = 0; index < 4; index++) {
            this.frameValues[4 * frameIndex.uv + index] = uniforms.values[4 * stateIndex.uv + index];
        }
        this.frameValues[4 * frameIndex.scale] = mapping.scale[0];
        this.frameValues[4 * frameIndex.scale + 1] = mapping.scale[2];
        this.frameValues[4 * frameIndex.scale + 2] = mapping.scale[1];
        values[4 * ringIndex.layout + 3] = layout.radius;
        this.pieces.place(finest, stack.hasPicture && !extent.isEmpty ? count : 0, extent);
    }

    /** Finds the ground to draw, and returns the number of rings that reach over it. */
    private findExtent(finest: number): number {
        const { extent, layout } = this;
        const { stack, extent: whole } = this.chart;
        const { isEndless, depth } = stack.layout;
        const { center } = stack.demand;
        let farthest = stack.demand.distance;
        for (let axis = 0; axis < 2; axis++) {
            if (isEndless) {
                const arrived = stack.fades[depth - 1].to;
                extent.min[axis] = (arrived.min[axis] + 1) * (1 << (depth - 1));
                extent.max[axis] = (arrived.max[axis] - 1) * (1 << (depth - 1));
            } else {
                extent.min[axis] = whole.min[axis];
                extent.max[axis] = whole.max[axis];
            }
            farthest = Math.max(farthest, center[axis] - extent.min[axis], extent.max[axis] - center[axis]);
        }
        let count = finest + 1;
        while (count < Math.min(this.limit, maxRings) && layout.radius * (1 << (count - 1)) < farthest) {
            count++;
        }
        // The outermost ring snaps like any other, so its border is folded onto a line that moves smoothly.
        const reach = layout.radius * (1 << (count - 1));
        for (let axis = 0; axis < 2; axis++) {
            extent.min[axis] = Math.max(extent.min[axis], center[axis] - reach);
            extent.max[axis] = Math.min(extent.max[axis], center[axis] + reach);
        }
        return count;
    }
}
