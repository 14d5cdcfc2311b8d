import { check } from "../checks.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import { furthestSample } from "../source.js";
import { checkPointCount, checkSpline, isFitted, type ISplineRecord } from "./splineRecord.js";

const isWithin = (value: unknown, most: number): boolean => typeof value === "number" && Math.abs(value) < most;

/** Checks a saved spline, and counts its points in the samples of heights that may have more detail. */
export function readSpline(saved: object, gridLevel: number, heights: EditedHeights, name?: string): ISplineRecord {
    const record = saved as ISplineRecord;
    const { points, unit, paint = "" } = record;
    checkPointCount(points.length, record);
    const isSound =
        name === undefined &&
        typeof paint === "string" &&
        unit.length === 3 &&
        unit.every((step) => isWithin(step, 1e30) && step > 1e-30) &&
        (!heights.body || unit.every((step) => step === 1)) &&
        points.every(
            ({ at, height = 0, grades = [] }) =>
                at.length === 2 &&
                at.every((index) => isWithin(index, furthestSample)) &&
                isWithin(height, 1e36) &&
                grades.every((grade) => isWithin(grade, 1e15)),
        ) &&
        isFitted(record);
    check(isSound, "A saved spline", "whole", saved);
    const scale = heights.body ? 1 : 2 ** gridLevel;
    const scaled = points.map((point) => ({ ...point, at: point.at.map((index) => index * scale) }));
    return checkSpline(
        { ...record, points: scaled, unit: [unit[0] / scale, unit[1] / scale, unit[2]] },
        heights.splines.space,
    );
}
