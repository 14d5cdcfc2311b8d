import { Box } from "../../core/box.js";
import { HeightRange } from "../../core/heightBounds.js";
import type { Patch } from "../../core/scatter/patch.js";

/** What a view knows of a patch that it shows. */
export class Standing {
    /** The patch's area, in the chart's samples. */
    public readonly area = new Box();
    /** In world units: no instance is nearer to the focus, or farther. */
    public nearest = 0;
    public farthest = 0;
    /** How many of the instances are near enough to show, or nearly, and what that was found for. */
    public count = 0;
    public readonly countFor = { end: 0, instances: -1 };
    /** How far the area is from the rings' centre, in samples, and the finest and the coarsest ring over it. */
    public fromRings = 0;
    public finestRing = 0;
    public coarsestRing = 0;

    /** The heights that the instances may stand at, and what those were found for. */
    public readonly heights = new HeightRange();
    public readonly heightsFor = { ring: -1, ground: -1, instances: -1 };
    /** What the instances' feet were last found for. */
    public readonly feetFor = {
        x: NaN,
        y: NaN,
        away: NaN,
        finest: NaN,
        ground: -1,
        instances: -1,
        window: -1,
        pages: 0,
    };

    public constructor(
        public readonly patch: Patch,
        corner: readonly number[],
    ) {
        const { min, max } = patch.area;
        this.area.set(min[0] - corner[0], min[1] - corner[1], max[0] - corner[0], max[1] - corner[1]);
    }
}
