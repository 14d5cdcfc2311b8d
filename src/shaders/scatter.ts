import { prefixes } from "./displacement.js";
import { ringNames } from "./rings.js";
import { stackNames } from "./stackState.js";

/** The index of each vector in a scatter's `$State` array. Steps are those of an instance's place, as in pool.ts. */
export const scatterIndex = {
    /** The focus in steps (xz), its height (y), and the world units in a unit of height (w). */
    focus: 0,
    /** The q of those steps (xy), and the samples in a step (zw). */
    steps: 1,
    /** The world units in a step (x), `range` (y), `thinFrom` (z), and the side of the pool's textures (w). */
    reach: 2,
    /** Where this level of detail starts to come (x) and how fast (y), and the same for the next (zw). */
    band: 3,
    /** The instances in this draw's whole pages (x) and in all (y), the copies in the mesh (z), and the vertices of one (w). */
    batch: 4,
    /** What to draw, four to a vector: the addresses of whole pages, and then those of single instances. */
    list: 5,
} as const;

/** The entries of one draw. WebGL2 guarantees a vertex only 256 vectors; WebGPU has room for more, and dearer draws. */
export const mostListed = (isWgsl: boolean): number => (isWgsl ? 1536 : 384);
export const scatterStateLength = (isWgsl: boolean): number => scatterIndex.list + mostListed(isWgsl) / 4;

/** Each instance changes its level of detail this share nearer or farther than the next, and takes `fadingShare` to do it. */
export const [staggerShare, fadingShare] = [0.1, 0.06];

const { rings, heights, scatter } = prefixes;

export const scatterNames = {
    state: `${scatter}State`,
    places: `${scatter}Places`,
    turns: `${scatter}Turns`,
    feet: `${scatter}Feet`,
    rings: ringNames(rings),
    heights: stackNames(heights),
};
