import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { mix } from "../../shared/patterns.js";
import type { ITreeKind } from "./kinds.js";

/** A trunk, a branch or a twig. */
export interface ILimb {
    points: Vector3[];
    length: number;
    /** At its base. */
    radius: number;
    /** The share of it that has no leaves. */
    bare: number;
}

const steps = 10;

export const inBall = (random: () => number): Vector3 =>
    new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).scaleInPlace(2);

/** A level direction at right angles to another. */
const sideOf = (way: Vector3): Vector3 =>
    Math.abs(way.y) > 0.999 ? Vector3.Right() : Vector3.Up().cross(way).normalize();

/** The direction at right angles to `way` that is `turn` radians round from its side. */
export function around(way: Vector3, turn: number): Vector3 {
    const side = sideOf(way);
    return side.scale(Math.cos(turn)).add(way.cross(side).scale(Math.sin(turn)));
}

/** The point at a share of a limb's length, with the limb's direction and radius there. */
export function along({ points, radius }: ILimb, share: number): { point: Vector3; way: Vector3; radius: number } {
    const step = Math.min(Math.floor(share * steps), steps - 1);
    return {
        point: Vector3.Lerp(points[step], points[step + 1], share * steps - step),
        way: points[step + 1].subtract(points[step]).normalize(),
        radius: radius * mix(1, 0.06, share),
    };
}

/** All the limbs of a tree, the trunk first. */
export function growLimbs({ trunk, orders }: ITreeKind, random: () => number): ILimb[] {
    const limbs: ILimb[] = [];
    const grow = (start: Vector3, way: Vector3, length: number, radius: number, depth: number): void => {
        const { rise, wander } = orders[depth - 1] ?? { rise: 0.8, wander: trunk.wander };
        const points = [start];
        for (let step = 0; step < steps; step++) {
            points.push(points[step].add(way.scale(length / steps)));
            way = way.add(inBall(random).scale(wander));
            way.addInPlaceFromFloats(0, rise / steps, 0).normalize();
        }
        const limb = { points, length, radius, bare: depth === orders.length ? 0.1 : depth === 0 ? 0.92 : 0.5 };
        limbs.push(limb);
        const order = orders[depth];
        for (let index = 0; index < (order?.count ?? 0); index++) {
            const share = (index + random()) / order.count;
            const fork = along(limb, mix(order.bare, 0.98, share));
            const turn = (order.isFlat ? Math.PI : 2.4) * index + 0.7 * (random() - 0.5);
            const angle = mix(...order.angle, share) + 0.25 * (random() - 0.5);
            const out = fork.way.scale(Math.cos(angle)).add(around(fork.way, turn).scale(Math.sin(angle)));
            const [low, middle, high] = order.length;
            const part = share < 0.5 ? mix(low, middle, 2 * share) : mix(middle, high, 2 * share - 1);
            const reach = length * part * mix(0.8, 1.2, random());
            grow(fork.point, out, reach, Math.min(0.7 * fork.radius, radius * part), depth + 1);
        }
    };
    // The trunk starts under the ground, so that no gap shows on a slope.
    grow(new Vector3(0, -0.04 * trunk.height, 0), Vector3.Up(), 1.04 * trunk.height, trunk.radius, 0);
    return limbs;
}
