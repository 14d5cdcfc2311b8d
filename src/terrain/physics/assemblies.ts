import type { Rider } from "./rider.js";

/**
 * For each load that has joints, all that it is joined to, however indirectly. An assembly that is tied to something
 * else, as a bridge is to its posts, cannot rise as a whole, and is left out.
 * @param joints pairs of `Rider.key`s
 */
export function assembliesOf<Load extends { rider: Rider }>(loads: Load[], joints: object[][]): Map<Load, Load[]> {
    const byKey = new Map(loads.map((load) => [load.rider.key, load]));
    const neighbours = new Map<object, object[]>();
    for (const [first, second] of joints.flatMap((pair) => [pair, pair.toReversed()])) {
        (neighbours.get(first) ?? neighbours.set(first, []).get(first)!).push(second);
    }
    const assemblies = new Map<Load, Load[]>();
    for (const start of neighbours.keys()) {
        const keys = new Set([start]);
        for (const key of keys) {
            neighbours.get(key)!.forEach((next) => keys.add(next));
            neighbours.delete(key);
        }
        const parts = [...keys].flatMap((key) => byKey.get(key) ?? []);
        if (parts.length === keys.size) {
            parts.forEach((part) => assemblies.set(part, parts));
        }
    }
    return assemblies;
}
