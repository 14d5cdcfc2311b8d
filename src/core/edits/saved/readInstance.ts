import { check } from "../../checks.js";
import { isAddedId, mostScale, nameOfRecord } from "../../scatter/instanceRecord.js";
import type { IAddedRecord, InstanceRecord, IRemovedRecord } from "../../scatter/instanceRecord.js";
import { parseCandidate } from "../../scatter/placement.js";
import { furthestSample } from "../../source.js";

const areNumbers = (list: readonly number[], count: number, most = Infinity): boolean =>
    Array.isArray(list) &&
    list.length === count &&
    list.every((each) => Number.isFinite(each) && Math.abs(each) <= most);

/** Checks a saved instance, and counts its place in the samples of heights that may have more detail. */
export function readInstance(saved: object, gridLevel: number, _: unknown, name?: string): InstanceRecord {
    const { scatter, id, lattice, at, rotation, scale } = saved as IRemovedRecord & IAddedRecord;
    const isSound = lattice
        ? areNumbers(lattice, 3) && !!parseCandidate(id)
        : isAddedId(id) &&
          areNumbers(at, 2, furthestSample) &&
          areNumbers(rotation, 4) &&
          Math.abs(Math.hypot(...rotation) - 1) < 1e-3 &&
          areNumbers([scale], 1, mostScale) &&
          scale > 0;
    const isNamed =
        typeof scatter === "string" && typeof id === "string" && name === nameOfRecord({ scatter, id, lattice });
    check(isSound && isNamed, "A saved instance", "whole", saved);
    return lattice
        ? { scatter, id, lattice }
        : { scatter, id, at: at.map((index) => index * 2 ** gridLevel), rotation, scale };
}
