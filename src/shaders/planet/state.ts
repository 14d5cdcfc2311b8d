// A planet's shaders work in the body's axes, with differences from an anchor near the focus. Its map is the grid of the face
// being drawn, in samples of the heights, from that anchor.
import { shapeUniform } from "../shaderFunction.js";

/** The index of each vector in the planet's state. */
export const planetIndex = {
    /** The anchor on a cube from −1 to 1 (xyz), and the angle across a cell (w). */
    cube: 0,
    /** The anchor's up (xyz), and that over `cube` (w). */
    up: 1,
    /** The face's x (xyz), and how far the focus is from the face (w). */
    alongX: 2,
    /** The face's y (xyz), and the finest ring that it has (w). */
    alongY: 3,
    /** The way out of the face (xyz), and how far out it lies from the anchor (w). */
    outward: 4,
    /** Each axis in the world (xyz). In w: the radius, the eccentricity squared, and the radius over `radii.x`. */
    axes: 5,
    /** The anchor's world position (xyz) and its height (w). */
    anchor: 8,
    /** At the anchor: the way along up to the polar axis (x), and to the equator's plane over that (y). Then a cell's size along the level x and z. */
    radii: 9,
    /** The sea's height (x), how far inside the face `cube` is (y), and the layers before the face's pyramid (z). */
    rest: 10,
} as const;

export const planetStateLength = planetIndex.rest + 1;

export const planet = (name: keyof typeof planetIndex, after = 0): string =>
    `${shapeUniform}[${planetIndex[name] + after}]`;

/** A level's room along the third axis is packed in five bits, of which the highest value stands for any more. */
export const mostRoom = 31;
