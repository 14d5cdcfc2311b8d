import { checkKeys } from "../../core/checkKeys.js";
import { check, checkPositive } from "../../core/checks.js";
import type { IInstanceRules, ScatterInstances } from "./instances.js";

interface IAvoidable {
    readonly _instances: ScatterInstances;
    readonly _levels: { readonly width: number };
}

/**
 * @param width how far the largest of the avoiding kind reaches from its upright axis
 * @param isSibling whether a value is a scatter of the same terrain
 */
export function readAvoided(
    avoid: readonly (IAvoidable | { scatter: IAvoidable; distance?: number })[],
    width: number,
    isSibling: (value: unknown) => value is IAvoidable,
): IInstanceRules["avoided"] {
    check(Array.isArray(avoid), "avoid", "an array of scatters", avoid);
    return avoid.map((each, index) => {
        const given = isSibling(each) ? { scatter: each } : each;
        const scatter = given?.scatter;
        check(isSibling(scatter), `avoid[${index}]`, "a scatter of the same terrain, or { scatter, distance }", each);
        checkKeys(`avoid[${index}]`, given, ["scatter", "distance"]);
        const distance = given.distance ?? width + scatter._levels.width;
        const most = Math.floor(10 / Math.sqrt(scatter._instances.placer.rules.density));
        const option = `avoid[${index}].distance`;
        checkPositive(option, distance);
        check(distance <= most, option, `at most ${most}, ten times the gap between that kind's instances`, distance);
        return { instances: scatter._instances, distance };
    });
}
