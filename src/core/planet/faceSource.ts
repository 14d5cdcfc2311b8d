import { Box } from "../box.js";
import { DerivedSource } from "../derivedSource.js";
import type { ILease, ILeaseListener, Samples, Source } from "../source.js";
import { apron, Cube } from "./cube.js";

/** Slopes read this far beyond a face's edge. The taps along a slanted pixel of imagery may take all of the apron. */
const slopeMargin = 4;

const moved = new Box();

/** One face of an atlas, counted from the corner of its slot. So all faces have their edges at the same indices. */
export class FaceSource extends DerivedSource {
    private readonly cube: Cube;
    /** The slot's corner in the atlas. */
    private readonly corner: readonly number[];

    public constructor(atlas: Source, face: number) {
        const cube = Cube.Of(atlas);
        // The apron beyond is left out, so that a pyramid has room for the last sample.
        const side = 1.75 * cube.cells;
        const first = atlas.format.hasPoints ? 0 : atlas.spacing.x / 2;
        super(atlas, { width: side, height: side, placement: { x: first, z: first, isMap: true } });
        this.cube = cube;
        this.corner = [0, 1].map((along) => cube.middle(face, along) - cube.cells);
    }

    public override levelBox(level: number): Box {
        const { hasPoints } = this.format;
        return this.cube.boxToRef(0, level, hasPoints ? slopeMargin : apron, hasPoints, new Box());
    }

    public override lease(level: number, listener?: ILeaseListener): ILease {
        const lease = super.lease(level, listener);
        const [right, up] = this.corner.map((start) => Math.floor(start / 2 ** level));
        return {
            hold: (box, x, y) => lease.hold(this.inAtlas(level, box), x + right, y + up),
            release: () => lease.release(),
        };
    }

    public override has(level: number, box: Box): boolean {
        return super.has(level, this.inAtlas(level, box));
    }

    public override read(level: number, box: Box, target: Samples): void {
        super.read(level, this.inAtlas(level, box), target);
    }

    public override fromBase({ min, max }: Box): Box {
        const [x, y] = this.corner;
        return new Box().set(min[0] - x, min[1] - y, max[0] - x, max[1] - y);
    }

    private inAtlas(level: number, { min, max }: Box): Box {
        const x = Math.floor(this.corner[0] / 2 ** level);
        const y = Math.floor(this.corner[1] / 2 ** level);
        return moved.set(min[0] + x, min[1] + y, max[0] + x, max[1] + y);
    }
}
