import { show } from "../../checks.js";
import { forEachInSlicesAsync } from "../../slices.js";
import { readSpline } from "../../splines/readSpline.js";
import type { ISplineRecord } from "../../splines/splineRecord.js";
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

/** Reads records in short tasks, and does all that it can for them before they are applied. */
export async function fromRecordSectionAsync(
    { head }: ISection,
    gridLevel: number,
    heights: EditedHeights,
): Promise<IRecord[]> {
    const kind = head.kind as IRecord["kind"];
    if (!Object.hasOwn(readers, kind)) {
        throw new Error(`These edits hold records of the unknown kind ${show(kind)}. Update babylon-clipmaps.`);
    }
    const saved = head.records as { name?: string; value: object }[];
    if (!Array.isArray(saved)) {
        throw damaged();
    }
    const records: IRecord[] = [];
    const read = (index: number): void => {
        const { name } = saved[index];
        const [id, value] = [name ?? ++lastId, readers[kind](saved[index].value, gridLevel, heights, name)];
        if (kind === "splines") {
            heights.splines.prepare(+id, value as ISplineRecord);
        }
        records.push({ kind, id, value });
    };
    try {
        await forEachInSlicesAsync(saved.length, read, undefined, 1);
        return records;
    } catch (cause) {
        throw Object.assign(damaged(), { cause });
    }
}
