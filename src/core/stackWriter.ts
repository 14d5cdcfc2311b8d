import { Box } from "./box.js";
import { bytesPerSlope, slopeReach, SlopeStack, type SlopeOutput } from "./slopeStack.js";
import type { Samples } from "./source.js";
import type { StackLayout } from "./stackLayout.js";
import { Staging } from "./staging.js";
import type { ToroidalWindow } from "./toroidalWindow.js";
import type { HeightBounds } from "./heightBounds.js";

/** Where a clip stack's samples and faults go. */
export interface IStackOutput {
    /** Writes a rectangle into a level's layer of the stack, or its mip of the pyramid. */
    write?(level: number, x: number, y: number, width: number, height: number, samples: Samples): void;
    /** In its place, for a source whose samples only the GPU can work out. */
    draw?(level: number, chunk: Box): void;
    /** For heights that need normals. */
    writeSlopes?: SlopeOutput;
    /** A tile has failed. */
    onError(error: Error, isFinal: boolean): void;
    /** A user's function has thrown, as it will probably do at every level. */
    onThrow(error: Error): void;
}

interface ILevel {
    readonly level: number;
    readonly window: ToroidalWindow;
    readonly bounds: HeightBounds | null;
}

const part = new Box();

/** Passes on what the levels of a clip stack read: cut at the windows' seams, and with the slopes of heights. */
export class StackWriter {
    public readonly slopes: SlopeStack | null;

    private readonly whole: Staging<Samples>;
    private readonly parts: Staging<Samples>;

    public constructor(
        layout: StackLayout,
        public readonly output: IStackOutput,
    ) {
        this.slopes = output.writeSlopes ? new SlopeStack(layout, output.writeSlopes) : null;
        const { array, channels } = layout.format;
        [this.whole, this.parts] = [0, 1].map(() => new Staging<Samples>(array, channels));
    }

    public get bytesPerSample(): number {
        return this.whole.bytesPerSample + (this.slopes ? bytesPerSlope : 0);
    }

    /** Finds what must be read to write a chunk. Slopes need the samples next to it too, where those are valid. */
    public reachToRef({ valid }: ToroidalWindow, chunk: Box, reach: Box): Box {
        reach.copyFrom(chunk);
        for (let axis = 0; axis < 2 && this.slopes && !valid.isEmpty; axis++) {
            reach.min[axis] = Math.min(chunk.min[axis], Math.max(chunk.min[axis] - slopeReach, valid.min[axis]));
            reach.max[axis] = Math.max(chunk.max[axis], Math.min(chunk.max[axis] + slopeReach, valid.max[axis]));
        }
        return reach;
    }

    /** Where to read the samples of `reach` into, before `write`. */
    public roomFor(reach: Box): Samples {
        return this.whole.view(reach.cellCount);
    }

    public write({ level, window, bounds }: ILevel, chunk: Box, reach: Box): void {
        for (let index = 0; index < window.partCount; index++) {
            if (window.partToRef(chunk, index, part)) {
                const samples = this.parts.cut(this.whole, reach, part);
                bounds?.record(part, samples);
                const x = window.storageIndex(part.min[0]);
                const y = window.storageIndex(part.min[1]);
                this.output.write!(level, x, y, part.size(0), part.size(1), samples);
            }
        }
        this.slopes?.write(level, reach, this.roomFor(reach) as Float32Array);
    }
}
