import { Box } from "../box.js";
import { check } from "../checks.js";
import { clamp } from "../clamp.js";
import { levelSize } from "../sampleFormat.js";
import { priorities, type ILease } from "../source.js";
import type { FieldLevel } from "./fieldLevel.js";
import { GroundPatch, noGround } from "./groundPatch.js";
import type { HeightsShape } from "./heightsShape.js";
import { along, Instance, type IDistanceTransform } from "./instance.js";
import type { LevelBuilder } from "./levelBuilder.js";

/** One level's claim on the source. */
interface IClaim {
    builder: LevelBuilder;
    sourceLevel: number;
    lease: ILease;
    /** Cells that were composited from coarser heights, or from none, because theirs had not arrived. */
    makeshift: Box;
    /** The source has given up on something. It says so only once, so from then on no cell waits for it. */
    hasFailed: boolean;
}

const needed = new Box(2);
const changed = new Box(3);
let samples = new Float32Array(0);

/** A height source in a field. Each level reads the coarsest of the source's levels that is as fine as its cells. */
export class HeightsInstance extends Instance<HeightsShape> {
    private readonly claims = new Map<FieldLevel, IClaim>();
    private readonly reported = new WeakSet<Error>();
    private readonly patch: GroundPatch;
    /** Set with the first claim, as an instance whose transform is refused is never released. */
    private stopListening?: () => void;
    /** The parts of the transform that have been given, and so do not follow the source's terrain. */
    private readonly isGiven = { position: false, scale: false };
    /** For each of the source's two axes, its level-0 index as [0] × world x + [1] × world z + [2]. */
    private readonly toSource = [new Float64Array(3), new Float64Array(3)];

    public constructor(
        shape: HeightsShape,
        private readonly builders: LevelBuilder[],
        private readonly onError: (error: Error) => void,
    ) {
        super(shape);
        this.patch = new GroundPatch(builders[0].level.band);
    }

    /** Keeps the parts that a transform has from following the source's terrain. */
    public keep({ position, scale }: IDistanceTransform): void {
        this.isGiven.position ||= position !== undefined;
        this.isGiven.scale ||= scale !== undefined;
    }

    /** The transform that catches up with the source's terrain, or null if there is no need. */
    public findMove(): IDistanceTransform | null {
        const { isGiven } = this;
        const pose = this.shape.source.getPose?.();
        const move = pose && {
            position: isGiven.position ? this.position : pose.position,
            scale: isGiven.scale ? this.scale : pose.scale,
        };
        return move && super.wouldChange(move) ? move : null;
    }

    public override wouldChange(transform: IDistanceTransform): boolean {
        const isChanged = super.wouldChange(transform);
        const { rotation = this.rotation, scale = 1 } = transform;
        const tilt = Math.hypot(rotation[0], rotation[2]) / Math.hypot(rotation[1], rotation[3]);
        check(tilt < 1e-6, "The rotation of heights", "about the y axis alone", `[${Array.from(rotation)}]`);
        check(along(scale, 1) > 0, "The y scale of heights", "above 0", along(scale, 1));
        return isChanged;
    }

    protected fitBounds(): void {
        const { source, north } = this.shape;
        const { axes, position, scale } = this;
        this.toSource.forEach((row, axis) => {
            const name = axis ? "z" : "x";
            const step = scale[2 * axis] * source.spacing[name] * (axis ? north : 1);
            row[0] = axes[6 * axis] / step;
            row[1] = axes[6 * axis + 2] / step;
            row[2] = -row[0] * position[0] - row[1] * position[2] - source.placement[name] / source.spacing[name];
        });
        this.min.fill(-Infinity);
        this.max.fill(Infinity);

        for (const builder of this.builders) {
            const { level } = builder;
            const sourceLevel = Math.max(
                0,
                Math.floor(Math.log2(level.cellSize * Math.min(this.density(0), this.density(1))) + 1e-9),
            );
            const old = this.claims.get(level);
            if (old?.sourceLevel !== sourceLevel) {
                old?.lease.release();
                this.claims.set(level, this.claim(builder, sourceLevel));
            }
        }
    }

    /** Moves the claims to the levels' windows, and says whether nothing more is expected to arrive. */
    public follow(): boolean {
        const { source } = this.shape;
        let isComplete = true;
        for (const claim of this.claims.values()) {
            const { builder, sourceLevel, makeshift } = claim;
            const { level } = builder;
            if (!makeshift.intersectInPlace(level.window.box).isEmpty && this.has(level, makeshift, sourceLevel)) {
                builder.invalidateCells(makeshift);
                makeshift.clear();
            }
            const { min, max } = this.findSamples(level, level.window.box, sourceLevel);
            claim.lease.hold(needed, (min[0] + max[0]) / 2, (min[1] + max[1]) / 2);
            isComplete &&=
                needed.isEmpty || source.has(sourceLevel, needed) || (claim.hasFailed && !source.pendingTiles);
        }
        return isComplete;
    }

    /** Whether the heights of some cells are still on their way. */
    public isAwaited(level: FieldLevel, cells: Box): boolean {
        const { hasFailed, sourceLevel } = this.claims.get(level)!;
        return !hasFailed && !this.has(level, cells, sourceLevel);
    }

    public release(): void {
        this.stopListening?.();
        this.claims.forEach(({ lease }) => lease.release());
    }

    public composite(level: FieldLevel, part: Box): void {
        const claim = this.claims.get(level)!;
        for (
            let sourceLevel = claim.sourceLevel;
            sourceLevel < claim.sourceLevel + this.builders.length;
            sourceLevel++
        ) {
            if (this.has(level, part, sourceLevel)) {
                if (!needed.isEmpty) {
                    this.readColumns(level, part, sourceLevel);
                    this.patch.composite(level, part);
                }
                return;
            }
            claim.makeshift.encloseInPlace(part);
        }
    }

    private claim(builder: LevelBuilder, sourceLevel: number): IClaim {
        const claim = { builder, sourceLevel, makeshift: new Box(3), hasFailed: false };
        const lease = this.shape.source.lease(sourceLevel, {
            priority: priorities.shading,
            onArrival() {
                // What `follow` waits for may never be whole, so each arrival is worth another try.
                if (claim.hasFailed) {
                    builder.invalidateCells(claim.makeshift);
                }
            },
            onError: (error, isFinal) => {
                claim.hasFailed ||= isFinal;
                // Each level's lease hears of the same fault.
                if (!this.reported.has(error)) {
                    this.reported.add(error);
                    this.onError(error);
                }
            },
        });
        this.stopListening ??= this.shape.source.onChange((box) =>
            this.claims.forEach(({ builder, sourceLevel }) =>
                builder.invalidateCells(this.findCells(builder.level, box, sourceLevel)),
            ),
        );
        return Object.assign(claim, { lease });
    }

    /** Level-0 samples in a world unit, along one of the source's axes. */
    private density(axis: number): number {
        return Math.hypot(this.toSource[axis][0], this.toSource[axis][1]);
    }

    /** Whether the samples of some cells have arrived. Leaves their box in `needed`. */
    private has(level: FieldLevel, cells: Box, sourceLevel: number): boolean {
        return this.findSamples(level, cells, sourceLevel).isEmpty || this.shape.source.has(sourceLevel, needed);
    }

    private findSamples({ cellSize }: FieldLevel, { min, max }: Box, sourceLevel: number): Box {
        const { source } = this.shape;
        const margin = this.patch.margin + 1;
        for (let axis = 0; axis < 2; axis++) {
            const row = this.toSource[axis];
            const middle = ((row[0] * (min[0] + max[0] - 1) + row[1] * (min[2] + max[2] - 1)) / 2) * cellSize + row[2];
            const reach =
                (Math.abs(row[0]) * ((max[0] - min[0]) / 2 + margin) +
                    Math.abs(row[1]) * ((max[2] - min[2]) / 2 + margin)) *
                cellSize;
            const size = levelSize(source.format, axis ? source.height : source.width, sourceLevel);
            needed.min[axis] = Math.max(
                Math.floor((middle - reach) / 2 ** sourceLevel),
                size < Infinity ? 0 : -Infinity,
            );
            needed.max[axis] = Math.min(Math.floor((middle + reach) / 2 ** sourceLevel) + 2, size);
        }
        return needed;
    }

    /** The cells that a box of level-0 samples feeds. */
    private findCells({ cellSize, window }: FieldLevel, box: Box, sourceLevel: number): Box {
        changed.copyFrom(window.box);
        for (const axis of [0, 1]) {
            let low = 0;
            let high = 0;
            this.toSource.forEach((row, own) => {
                // The filter that makes a coarse level, then the interpolation, spread a change by a few of its samples.
                const spread = 3 * 2 ** sourceLevel;
                const cellsPerSample = row[axis] / this.density(own) ** 2 / cellSize;
                const ends = [box.min[own] - spread, box.max[own] + spread].map(
                    (end) => cellsPerSample && (end - row[2]) * cellsPerSample,
                );
                low += Math.min(...ends);
                high += Math.max(...ends);
            });
            changed.min[2 * axis] = Math.floor(low) - this.patch.margin;
            changed.max[2 * axis] = Math.ceil(high) + this.patch.margin + 1;
        }
        return changed;
    }

    /** Reads the samples in `needed`, and fills the patch from the triangles between them. */
    private readColumns({ cellSize }: FieldLevel, part: Box, sourceLevel: number): void {
        const { source } = this.shape;
        const { patch, position, scale } = this;
        const rowU = this.toSource[0];
        const rowV = this.toSource[1];
        const stride = needed.size(0);
        // A row more, which the last sample of a bounded source weighs by 0.
        if (samples.length <= needed.cellCount + stride) {
            samples = new Float32Array(needed.cellCount + stride + 1);
        }
        source.read(sourceLevel, needed, samples);

        const width = part.size(0) + 2 * patch.margin;
        const depth = part.size(2) + 2 * patch.margin;
        patch.resize(width, depth);
        const first = source.width < Infinity ? 0 : -Infinity;
        const shrink = 2 ** -sourceLevel;
        // The ground ends at the column that is nearest to the source's edge.
        const slackU = (this.density(0) * cellSize) / 2;
        const slackV = (this.density(1) * cellSize) / 2;
        for (let k = 0, column = 0; k < depth; k++) {
            const z = (part.min[2] - patch.margin + k) * cellSize;
            for (let i = 0; i < width; i++, column++) {
                const x = (part.min[0] - patch.margin + i) * cellSize;
                const freeU = rowU[0] * x + rowU[1] * z + rowU[2];
                const freeV = rowV[0] * x + rowV[1] * z + rowV[2];
                const u = clamp(freeU, first, source.width - 1);
                const v = clamp(freeV, first, source.height - 1);
                const isOutside = Math.abs(freeU - u) > slackU || Math.abs(freeV - v) > slackV;
                if (isOutside || source.isHole?.(Math.floor(u), Math.floor(v))) {
                    patch.heights[column] = noGround;
                    continue;
                }
                const cellU = Math.floor(u * shrink);
                const cellV = Math.floor(v * shrink);
                const at = (cellU - needed.min[0] + stride * (cellV - needed.min[1])) | 0;
                const height = onTriangles(samples, at, stride, u * shrink - cellU, v * shrink - cellV);
                patch.heights[column] = (height * scale[1] + position[1]) / cellSize;
            }
        }
    }
}

/** The height in a square of samples that is cut as the terrain cuts it, from (0, 0) to (1, 1). */
function onTriangles(heights: Float32Array, at: number, stride: number, u: number, v: number): number {
    const corner = heights[u > v ? at + 1 : at + stride];
    return heights[at] + Math.max(u, v) * (corner - heights[at]) + Math.min(u, v) * (heights[at + stride + 1] - corner);
}
