import { check, checkPositive } from "../core/checks.js";
import type { IPlacement, ISpacing } from "../core/source.js";

/** The `spacing` option, per axis. */
export function toSpacing(spacing: number | ISpacing): ISpacing {
    if (typeof spacing === "number") {
        checkPositive("spacing", spacing);
        return { x: spacing, z: spacing };
    }
    check(typeof spacing === "object" && spacing !== null, "spacing", "a number or { x, z }", spacing);
    checkPositive("spacing.x", spacing.x);
    checkPositive("spacing.z", spacing.z);
    return { x: spacing.x, z: spacing.z };
}

/** Puts the middle of a bounded source on the world's origin. */
export function centred(width: number, height: number, spacing: ISpacing): IPlacement {
    return { x: (-(width - 1) / 2) * spacing.x, z: (-(height - 1) / 2) * spacing.z, isMap: true };
}
