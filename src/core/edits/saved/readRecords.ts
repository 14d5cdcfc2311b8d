import { show } from "../../checks.js";
import { readSpline } from "../../splines/readSpline.js";
import type { EditedHeights } from "../editedHeights.js";
import type { IRecord } from "../records.js";
import { readInstance } from "./readInstance.js";
import { damaged } from "./readSections.js";
import type { ISection } from "./sections.js";

/**
 * Checks a saved value and makes it the terrain's, or throws. `gridLevel` is the level that was the finest when it was saved.
 */
type RecordReader = (saved: object, gridLevel: number, heights: EditedHeights, name?: string) => object;

const readers: Record<IRecord["kind"], RecordReader> = { splines: readSpline, instances: readInstance };

/** Numbers for records that have no name. They are never used again, and come before those that calls give out. */
let lastId = -(2 ** 52);

export function fromRecordSection({ head }: ISection, gridLevel: number, heights: EditedHeights): IRecord[] {
    const kind = head.kind as IRecord["kind"];
    if (!Object.hasOwn(readers, kind)) {
        throw new Error(`These edits hold records of the unknown kind ${show(kind)}. Update babylon-clipmaps.`);
    }
    try {
        return (head.records as { name?: string; value: object }[]).map(({ name, value }) => ({
            kind,
            id: name ?? ++lastId,
            value: readers[kind](value, gridLevel, heights, name),
        }));
    } catch (cause) {
        throw Object.assign(damaged(), { cause });
    }
}
