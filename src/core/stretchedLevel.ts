import { Box } from "./box.js";
import type { LevelSource } from "./levelLoader.js";
import { createBlend } from "./resampleBlend.js";
import type { ILease, ILeaseListener, Samples, Source } from "./source.js";

/** One level of wrapping imagery, stretched from west to east to fill a mip, so that the sampler can repeat it. */
export class StretchedLevel implements LevelSource {
    public readonly tileSize: number;
    /** The source's texels in one of the mip's; at most 1. */
    private readonly step: number;
    private readonly wanted = new Box();
    private readonly row: Uint8Array;

    public constructor(
        private readonly source: Source,
        level: number,
        width: number,
    ) {
        this.tileSize = source.tileSize;
        this.step = source.width / 2 ** level / width;
        this.row = new Uint8Array(4 * (width + 3));
    }

    public onChange(listener: (box: Box) => void): () => void {
        return this.source.onChange(({ min, max }) => listener(new Box().set(-Infinity, min[1], Infinity, max[1])));
    }

    public lease(level: number, listener?: ILeaseListener): ILease {
        const lease = this.source.lease(level, listener);
        return { hold: (box, x, y) => lease.hold(this.unstretch(box), x, y), release: () => lease.release() };
    }

    public has(level: number, box: Box): boolean {
        return this.source.has(level, this.unstretch(box));
    }

    public read(level: number, box: Box, target: Samples): void {
        const { row } = this;
        const line = this.unstretch(box);
        const blend = createBlend("imagery", row, target);
        let written = 0;
        for (let y = box.min[1]; y < box.max[1]; y++) {
            this.source.read(level, line.set(line.min[0], y, line.max[0], y + 1), row);
            for (let x = box.min[0]; x < box.max[0]; x++) {
                const position = this.position(x) - line.min[0];
                const [left, share] = [Math.floor(position), position % 1];
                blend.add(left, 1 - share);
                blend.add(left + 1, share);
                blend.write(written++);
            }
        }
    }

    /** Where the centre of one of the mip's texels lies among the centres of the source's. */
    private position(x: number): number {
        return (x + 0.5) * this.step - 0.5;
    }

    private unstretch({ min, max }: Box): Box {
        const [left, right] = [Math.floor(this.position(min[0])), Math.floor(this.position(max[0] - 1)) + 2];
        return this.wanted.set(left, min[1], right, max[1]);
    }
}
