import type { Box } from "../../core/box.js";
import { freezeEdits } from "../../core/edits/frozenEdits.js";
import type { Mapping } from "../../core/mapping.js";
import type { Surface } from "../surface/surface.js";
import type { IPose } from "./havok/havok.js";
import { isVast, patchesIn } from "./patches.js";
import type { Rider } from "./rider.js";
import { boxOfPatch, Sheet, type ISheetOptions } from "./sheet.js";

/** The samples under a rider, and one more on each side, while the terrain is at a place. */
export const boxesUnder = (rider: Rider, place: Mapping): Box[] => place.samplesUnder(rider.roughBounds, 1);

/** Where a rider was, and the edits under it, at a time when it had no colliders to remember the ground by. */
export class Footing implements IPose {
    public readonly position;
    public readonly rotation;

    private readonly parts: { box: Box; read: ReturnType<typeof freezeEdits> }[] = [];

    public constructor(
        private readonly surface: Surface,
        rider: Rider,
        public readonly place: Mapping,
    ) {
        this.position = rider.position.clone();
        this.rotation = rider.rotation.clone();
        for (const under of boxesUnder(rider, place).filter((box) => !isVast(box))) {
            for (const [column, row] of patchesIn(under)) {
                const box = boxOfPatch(surface, column, row);
                if (box.size(0) > 1 && box.size(1) > 1) {
                    this.parts.push({ box, read: freezeEdits(surface.query, box) });
                }
            }
        }
    }

    /** Lends the ground of then to `use`. Null if the source's heights for it are not at hand. */
    public withSheets<T>(options: ISheetOptions, use: (sheets: Sheet[]) => T): T | null {
        const { surface, parts, place } = this;
        const grounds = parts.map(({ read }) => read());
        if (grounds.includes(null)) {
            return null;
        }
        const sheets = parts.map(({ box }, at) => Sheet.Of(grounds[at]!, box, place, options, surface.scene));
        const result = use(sheets);
        sheets.forEach(({ shapes }) => shapes.forEach((shape) => shape.dispose()));
        return result;
    }
}
