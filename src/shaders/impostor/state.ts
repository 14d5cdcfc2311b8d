/** The index of each vector in an impostor's `$State`. */
export const impostorIndex = {
    /** The hull's centre (xyz), and 1 in a left-handed scene or else −1. */
    center: 0,
    /** Its radius, half height and reach, and the height of a view in texels. */
    hull: 1,
    /** Its waist, steepness, lead and depth. */
    card: 2,
    /** In a draw: the eye (w is 1), or the way to one that is infinitely far (w is 0). In a bake: see bake.glsl.ts. */
    pass: 3,
} as const;
export const impostorStateLength = 4;

export const impostorState = (name: keyof typeof impostorIndex): string => `$State[${impostorIndex[name]}]`;

export const [waist, steepness, lead, depth] = [..."xyzw"].map((part) => `${impostorState("card")}.${part}`);
