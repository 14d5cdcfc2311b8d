import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Box } from "../../core/box.js";
import { blockAt, blockSize } from "../../core/edits/blocks.js";
import { EditedHeights } from "../../core/edits/editedHeights.js";
import { smallestScale } from "../../core/mapping.js";
import type { ISourcePose, Source } from "../../core/source.js";
import type { IFileSource, IGeoreference } from "../../sources/openOptions.js";

/** A terrain's edited heights as a source: with their holes, their place on the map, and the terrain's in the world. */
export class SurfaceSource extends EditedHeights implements IFileSource {
    public readonly georeference: IGeoreference | null;

    private readonly holeListeners = new Set<(box: Box) => void>();
    /** Whether the source is another terrain's surface, and has had holes. */
    private inheritsHoles = false;

    /** Lasts until `signal` aborts. Over another terrain's surface, `node` starts where that one is. */
    public constructor(
        base: Source,
        private readonly node: TransformNode,
        signal: AbortSignal,
    ) {
        super(base);
        this.georeference = (base as Partial<IFileSource>).georeference ?? null;
        const pose = this.base.getPose?.();
        if (pose) {
            node.position.fromArray(pose.position);
            node.scaling.fromArray(pose.scale);
        }
        this.base.watchHoles?.((box) => {
            this.inheritsHoles = true;
            this.updateHoles(box);
        }, signal);
    }

    public override getPose(): ISourcePose {
        const { m } = this.node.computeWorldMatrix(true);
        return {
            position: [m[12], m[13], m[14]],
            scale: [m[0], m[5], m[10]].map((factor) => factor || smallestScale),
            isRightHanded: this.node.getScene().useRightHandedSystem,
        };
    }

    public override isHole(x: number, y: number): boolean {
        return super.isHole(x, y) || (this.inheritsHoles && this.base.isHole!(x, y));
    }

    public override watchHoles(listener: (box: Box) => void, signal: AbortSignal): void {
        // Later changes to the source's holes come through `updateHoles`.
        const once = new AbortController();
        this.base.watchHoles?.(listener, once.signal);
        once.abort();
        this.holes.blocks.forEach((cells, column, row) => {
            const [left, bottom] = blockAt(column, row).min;
            const around = new Box();
            const cell = new Box();
            cells.forEach((value, at) => {
                const [x, y] = [left + (at % blockSize), bottom + Math.floor(at / blockSize)];
                if (value > 0) {
                    around.encloseInPlace(cell.set(x, y, x + 1, y + 1));
                }
            });
            listener(around);
        });
        this.holeListeners.add(listener);
        signal.addEventListener("abort", () => this.holeListeners.delete(listener));
    }

    protected override updateHoles(box: Box): void {
        const layOver = (tile: Box, cells: Float32Array): void => {
            const width = tile.size(0);
            cells.forEach(
                (_, at) => (cells[at] = +this.isHole(tile.min[0] + (at % width), tile.min[1] + Math.floor(at / width))),
            );
        };
        this.holeTable.update(box, this.inheritsHoles ? { layOver } : this.holes);
        this.holeListeners.forEach((listener) => listener(box));
    }
}
