import { check, checkFinite, checkPositive } from "../checks.js";
import { stirText } from "./random.js";

/** Where instances stand, and how they vary. */
export interface IScatterRules {
    /** Instances in a square unit of the world, averaged over clumps and clearings, where all the rules are met. */
    density: number;
    /** The distance from the focus, in world units, by which the last instance has faded out. 200 by default. */
    range?: number;
    /**
     * The distance beyond which instances thin out, so that there are only as many again however far `range` is. Memory
     * follows its square. By default, the distance within which there are 150,000.
     */
    thinFrom?: number;
    /** The lowest and the highest ground, in the source's own heights, before the terrain is moved or scaled. */
    height?: readonly [number, number];
    /** The gentlest and the steepest ground, in degrees, in the world. */
    slope?: readonly [number, number];
    /** The smallest and the largest instance, in times the mesh. [0.8, 1.2] by default. */
    scale?: readonly [number, number];
    /** Whether each instance is turned about its y axis at random. True by default. */
    turn?: boolean;
    /** From 0, the default, for upright instances to 1 for ones that are square to the slope. */
    lean?: number;
    /** From 0 for an even carpet to 1, the default, for clumps of twice the density and bare clearings. */
    clumping?: number;
    /** The width of a clump or a clearing, in world units. By default, that of 15 instances in a row, or half the range if that is less. */
    clumpSize?: number;
    /** Chooses the arrangement. By default it follows from the name, so that two scatters do not coincide. */
    seed?: number;
}

export type CompleteRules = Required<IScatterRules>;

const instancesBeforeThinning = 150_000;

function checkPair(option: string, pair: readonly [number, number], lowest: number, highest: number): void {
    const isPair = Array.isArray(pair) && pair.length === 2 && pair.every((value) => typeof value === "number");
    const limits = lowest > -Infinity ? `, both from ${lowest} to ${highest}` : "";
    const isValid = isPair && lowest <= pair[0] && pair[0] <= pair[1] && pair[1] <= highest;
    check(isValid, option, `[min, max] in that order${limits}`, pair);
}

/** Checks the rules, and fills in the defaults. The seed becomes 32 bits. */
export function completeRules(name: string, rules: IScatterRules): CompleteRules {
    const { density, range = 200, height = [-Infinity, Infinity], slope = [0, 90], scale = [0.8, 1.2] } = rules;
    const {
        turn = true,
        lean = 0,
        clumping = 1,
        clumpSize = Math.min(15 / Math.sqrt(density), range / 2),
        thinFrom = Math.sqrt(instancesBeforeThinning / (Math.PI * density)),
        seed,
    } = rules;
    checkPositive("density", density);
    checkPositive("range", range);
    checkPositive("thinFrom", thinFrom);
    checkPair("height", height, -Infinity, Infinity);
    checkPair("slope", slope, 0, 90);
    checkPair("scale", scale, 0, 1e6);
    check(typeof turn === "boolean", "turn", "true or false", turn);
    for (const [option, share] of Object.entries({ lean, clumping })) {
        check(typeof share === "number" && share >= 0 && share <= 1, option, "a number from 0 to 1", share);
    }
    checkPositive("clumpSize", clumpSize);
    checkFinite("seed", seed ?? 0);
    return {
        ...{ density, range, thinFrom, turn, lean, clumping, clumpSize },
        height: [...height],
        slope: [...slope],
        scale: [...scale],
        seed: stirText(String(seed ?? name)),
    };
}
