import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { checkKeys } from "../../../core/checkKeys.js";
import { check, checkPositive, isObject } from "../../../core/checks.js";

/** The shape that a scatter's instances have for physics. Lengths are in the mesh's units, and scale with each instance. */
export interface IScatterCollider {
    /**
     * A cylinder that stands on the foot, the mesh's convex hull, its triangles, or a shape of your own whose origin is
     * the foot. By default a cylinder if there is a `radius` or a `height`, and otherwise the triangles.
     */
    shape?: "cylinder" | "hull" | "mesh" | PhysicsShape;
    /** A cylinder's. By default it holds the whole mesh. */
    radius?: number;
    /** A cylinder's. By default it reaches the mesh's top. */
    height?: number;
    /** 0.5 by default. */
    friction?: number;
    /** 0 by default. */
    restitution?: number;
}

const keys = ["shape", "radius", "height", "friction", "restitution"] as const;

/** Checks the option, and fills in its `shape`. */
export function readCollider(option: boolean | IScatterCollider | undefined): IScatterCollider | null {
    if (option === undefined || option === false) {
        return null;
    }
    const given = option === true ? {} : option;
    const isOptions = isObject(given) && !("getBoundingBox" in given);
    check(isOptions, "collider", `true, false or { ${keys.join(", ")} }`, option);
    checkKeys("collider", given, keys);
    const {
        radius,
        height,
        friction,
        restitution,
        shape = (radius ?? height) === undefined ? "mesh" : "cylinder",
    } = given;
    const isOwn = typeof shape === "object" && !!shape?.getBoundingBox;
    const expected = '"cylinder", "hull", "mesh" or a PhysicsShape';
    check(isOwn || shape === "cylinder" || shape === "hull" || shape === "mesh", "collider.shape", expected, shape);
    for (const [name, value] of Object.entries({ radius, height })) {
        if (value !== undefined) {
            check(shape === "cylinder", `collider.${name}`, 'left out unless the shape is "cylinder"', value);
            checkPositive(`collider.${name}`, value);
        }
    }
    for (const [name, value] of Object.entries({ friction, restitution })) {
        if (value !== undefined) {
            check(!isOwn, `collider.${name}`, "left out for a shape of your own, which has its material", value);
            check(Number.isFinite(value) && value >= 0, `collider.${name}`, "a number of 0 or more", value);
        }
    }
    return { shape, radius, height, friction, restitution };
}
