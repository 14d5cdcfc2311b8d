import { Box } from "../box.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import type { SplatInput } from "../layers/coverInput.js";
import type { MapPoint } from "../mapping.js";
import type { ILease, ILeaseListener } from "../source.js";

/** Data that rules read. Levels are the heights', and areas are in their samples of level 0, with `max` − 1 included. */
export interface IRuleInput {
    /** 0, or less for what is finer than the heights. */
    readonly finestLevel: number;
    lease(level: number, listener?: ILeaseListener): ILease;
    has(level: number, area: Box): boolean;
    onChange(listener: (area: Box) => void): () => void;
}

const box = new Box();
const channels = new Float64Array(4);

/** The corners of the cells of a level that an area reaches into. */
function cornersToRef({ min, max, isEmpty }: Box, level: number, result: Box): Box {
    const scale = 2 ** -level;
    for (let axis = 0; axis < 2; axis++) {
        result.min[axis] = Math.floor(min[axis] * scale);
        result.max[axis] = Math.floor((max[axis] - 1) * scale) + 2;
    }
    return isEmpty ? result.clear() : result;
}

const holdMiddle = (lease: ILease, { min, max }: Box, held: Box): void =>
    lease.hold(held, Math.floor((min[0] + max[0]) / 2), Math.floor((min[1] + max[1]) / 2));

export class HeightsInput implements IRuleInput {
    public readonly finestLevel = 0;

    private readonly extents: Box[] = [];

    public constructor(private readonly source: EditedHeights) {}

    public lease(level: number, listener?: ILeaseListener): ILease {
        const lease = this.source.lease(level, listener);
        return {
            hold: (area) => holdMiddle(lease, this.samplesToRef(level, area, box), box),
            release: () => lease.release(),
        };
    }

    public has(level: number, area: Box): boolean {
        return this.samplesToRef(level, area, box).isEmpty || this.source.has(level, box);
    }

    public onChange(listener: (area: Box) => void): () => void {
        return this.source.onChange(listener);
    }

    public samplesToRef(level: number, area: Box, result: Box): Box {
        return cornersToRef(area, level, result).intersectInPlace((this.extents[level] ??= this.source.extent(level)));
    }
}

/** A map whose first channel multiplies the density. */
export class DensityInput implements IRuleInput {
    public readonly finestLevel: number;

    public constructor(public readonly map: SplatInput) {
        this.finestLevel = 0 - map.levelFor(1);
    }

    public lease(level: number, listener?: ILeaseListener): ILease {
        const lease = this.map.source.lease(this.map.levelFor(2 ** level), listener);
        return {
            hold: (area) => holdMiddle(lease, this.aim(level, area), this.map.box),
            release: () => lease.release(),
        };
    }

    public has(level: number, area: Box): boolean {
        return this.aim(level, area).isEmpty || this.map.source.has(this.map.level, this.map.box);
    }

    public onChange(listener: (area: Box) => void): () => void {
        return this.map.source.onChange((texels) => listener(this.map.toHeights(texels)));
    }

    /** From 0 to 1, and 0 off the map. */
    public shareAt(level: number, point: MapPoint): number {
        const { map } = this;
        const step = 2 ** level;
        const x = point[0] / step;
        const y = point[1] / step;
        if (map.aim(step, box.set(Math.floor(x), Math.floor(y), Math.floor(x) + 2, Math.floor(y) + 2)).isEmpty) {
            return 0;
        }
        map.load();
        map.sample(x, y, channels);
        return Math.min(map.source.kind === "imagery" ? Math.floor(channels[0]) / 255 : channels[0], 1);
    }

    private aim(level: number, area: Box): Box {
        return this.map.aim(2 ** level, cornersToRef(area, level, box));
    }
}
