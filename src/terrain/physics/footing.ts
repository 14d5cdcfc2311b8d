import { Box } from "../../core/box.js";
import { freezeEdits } from "../../core/edits/frozenEdits.js";
import type { Ground } from "../ground.js";
import type { IPose } from "./havok/havok.js";
import { mostCells } from "./patches.js";
import { patchSize } from "./patchShapes.js";
import type { Rider } from "./rider.js";
import { boxOfPatch, samplesUnder, Sheet, type IPlace, type ISheetOptions } from "./sheet.js";

/** The samples under a rider, and one more on each side, while the terrain is at a place. */
export function boxUnder(rider: Rider, place: IPlace): Box {
    const [[left, right], [bottom, top]] = samplesUnder(place, rider.roughBounds);
    return new Box().set(left - 1, bottom - 1, right + 2, top + 2);
}

/** Where a rider was, and the edits under it, at a time when it had no colliders to remember the ground by. */
export class Footing implements IPose {
    public readonly position;
    public readonly rotation;

    private readonly parts: { box: Box; layOver: ReturnType<typeof freezeEdits> }[] = [];

    public constructor(
        private readonly ground: Ground,
        rider: Rider,
        private readonly place: IPlace,
    ) {
        this.position = rider.position.clone();
        this.rotation = rider.rotation.clone();
        const under = boxUnder(rider, place);
        const { min, max } = Math.max(under.size(0), under.size(1)) <= 2 * mostCells ? under : under.clear();
        for (let row = Math.floor(min[1] / patchSize); row * patchSize < max[1] - 1; row++) {
            for (let column = Math.floor(min[0] / patchSize); column * patchSize < max[0] - 1; column++) {
                const box = boxOfPatch(ground, column, row);
                if (box.size(0) > 1 && box.size(1) > 1) {
                    this.parts.push({ box, layOver: freezeEdits(ground.surface, box) });
                }
            }
        }
    }

    /** Lends the ground of then to `use`. Null if the source's heights for it are not at hand. */
    public withSheets<T>(options: ISheetOptions, use: (sheets: Sheet[]) => T): T | null {
        const { ground, parts, place } = this;
        const { base } = ground.surface.stack[0];
        const heights = parts.map(({ box }) => new Float32Array(box.cellCount));
        if (!parts.every(({ box }, at) => ground.query.readBox(box, heights[at], base))) {
            return null;
        }
        const sheets = parts.map(({ box, layOver }, at) =>
            Sheet.Of(layOver(heights[at]), box, place, options, ground.scene),
        );
        const result = use(sheets);
        sheets.forEach(({ shapes }) => shapes.forEach((shape) => shape.dispose()));
        return result;
    }
}
