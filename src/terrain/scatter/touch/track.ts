import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mapping } from "../../../core/mapping.js";

/** A place on a ray, and the point under it at an altitude of 0. */
export interface IStation {
    readonly distance: number;
    readonly foot: Vector3;
}

/** Where on the map a ray is followed, and in what steps. */
export interface ITrackOptions {
    /** It is followed within `reach` of the points under these. */
    readonly centers: readonly Vector3[];
    readonly reach: number;
    /** The longest stretch. */
    readonly step: number;
}

export const footOf = (mapping: Mapping, point: Vector3): Vector3 =>
    mapping.upToRef(point, new Vector3()).scaleInPlace(-mapping.altitudeOf(point)).addInPlace(point);

/** Cuts a ray into stretches that are short on the map, nearest first. Halving them serves flat ground and round alike. */
export function* stretchesOf(
    mapping: Mapping,
    { origin, direction, length }: { origin: Vector3; direction: Vector3; length: number },
    { centers, reach, step }: ITrackOptions,
): Generator<[IStation, IStation]> {
    const stationAt = (distance: number): IStation => ({
        distance,
        foot: footOf(mapping, direction.scale(distance).addInPlace(origin)),
    });
    const feet = centers.map((center) => footOf(mapping, center));
    const ahead = [stationAt(length)];
    for (let from = stationAt(0); ahead.length > 0;) {
        const to = ahead.at(-1)!;
        const chord = Vector3.Distance(from.foot, to.foot);
        const ends = [from, to];
        const isNear = feet.some((center) => ends.every(({ foot }) => Vector3.Distance(foot, center) <= reach + chord));
        // Near a planet's centre, the shortest way is long on the map.
        if (isNear && chord > step && to.distance - from.distance > Math.max(step / 16, 1e-12 * to.distance)) {
            ahead.push(stationAt((from.distance + to.distance) / 2));
            continue;
        }
        if (isNear && chord <= step) {
            yield [from, to];
        }
        from = ahead.pop()!;
    }
}
