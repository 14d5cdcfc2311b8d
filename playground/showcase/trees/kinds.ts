// What tells one kind of tree from another. Lengths are in metres, and colours are three sRGB bytes.

/** How the limbs of one order leave their parents. Pairs run from a parent's lowest limb to its highest. */
export interface IOrder {
    count: number;
    /** The share of its parent that has none. */
    bare: number;
    /** From the parent, in radians. */
    angle: [number, number];
    /** As shares of the parent's length: the lowest, the middle and the highest. */
    length: [number, number, number];
    /** How far a limb turns to the sky along its length. Below 0 it hangs. */
    rise: number;
    wander: number;
    /** Whether they leave to the left and the right only, as in a frond. */
    isFlat?: boolean;
}

export interface ITreeKind {
    trunk: { height: number; radius: number; wander: number };
    orders: IOrder[];
    /** The area of all leaf cards together. */
    leafArea: number;
    /** How far a card turns from its twig, and how far it rolls about it from lying level, in radians. */
    leafSpread: [turn: number, roll: number];
    foliage: "needles" | "tufts" | "leaves";
    leafColors: [shaded: number[], sunlit: number[]];
    bark: "furrowed" | "papery";
    barkColors: [cracks: number[], ridges: number[]];
}

export const treeKinds = {
    spruce: {
        trunk: { height: 19, radius: 0.27, wander: 0.01 },
        orders: [
            { count: 110, bare: 0.12, angle: [2.05, 1.1], length: [0.19, 0.125, 0.02], rise: 0.4, wander: 0.08 },
            {
                count: 4,
                bare: 0.25,
                angle: [0.95, 0.6],
                length: [0.42, 0.38, 0.22],
                rise: -1.1,
                wander: 0.1,
                isFlat: true,
            },
        ],
        leafArea: 1150,
        leafSpread: [0.45, 1.5],
        foliage: "needles",
        leafColors: [
            [42, 66, 40],
            [82, 110, 58],
        ],
        bark: "furrowed",
        barkColors: [
            [48, 40, 34],
            [106, 90, 76],
        ],
    },
    pine: {
        trunk: { height: 20, radius: 0.3, wander: 0.05 },
        orders: [
            { count: 30, bare: 0.5, angle: [1.7, 0.9], length: [0.19, 0.2, 0.08], rise: 0.5, wander: 0.25 },
            { count: 7, bare: 0.4, angle: [1, 0.6], length: [0.42, 0.36, 0.22], rise: 0.5, wander: 0.25, isFlat: true },
        ],
        leafArea: 620,
        leafSpread: [0.7, 1.3],
        foliage: "tufts",
        leafColors: [
            [52, 76, 46],
            [98, 120, 66],
        ],
        bark: "furrowed",
        barkColors: [
            [62, 44, 34],
            [150, 106, 74],
        ],
    },
    birch: {
        trunk: { height: 15, radius: 0.19, wander: 0.05 },
        orders: [
            { count: 26, bare: 0.26, angle: [1, 0.5], length: [0.26, 0.25, 0.09], rise: 0.25, wander: 0.16 },
            { count: 7, bare: 0.3, angle: [1, 0.8], length: [0.42, 0.42, 0.34], rise: -1.5, wander: 0.2 },
        ],
        leafArea: 600,
        leafSpread: [0.8, 3],
        foliage: "leaves",
        leafColors: [
            [72, 100, 46],
            [114, 136, 64],
        ],
        bark: "papery",
        barkColors: [
            [46, 42, 40],
            [214, 210, 198],
        ],
    },
    oak: {
        trunk: { height: 11, radius: 0.48, wander: 0.12 },
        orders: [
            { count: 15, bare: 0.27, angle: [1.4, 0.45], length: [0.52, 0.48, 0.27], rise: 0.35, wander: 0.28 },
            { count: 6, bare: 0.3, angle: [1, 0.6], length: [0.5, 0.45, 0.3], rise: 0.25, wander: 0.3 },
            { count: 4, bare: 0.3, angle: [1, 0.6], length: [0.5, 0.5, 0.4], rise: 0, wander: 0.3 },
        ],
        leafArea: 1150,
        leafSpread: [0.9, 1.4],
        foliage: "leaves",
        leafColors: [
            [54, 84, 36],
            [102, 130, 52],
        ],
        bark: "furrowed",
        barkColors: [
            [44, 38, 32],
            [108, 96, 80],
        ],
    },
    juniper: {
        trunk: { height: 2.6, radius: 0.14, wander: 0.25 },
        orders: [
            { count: 13, bare: 0.08, angle: [1.35, 0.5], length: [0.66, 0.56, 0.28], rise: 0.6, wander: 0.3 },
            { count: 6, bare: 0.35, angle: [0.9, 0.6], length: [0.4, 0.4, 0.3], rise: 0.5, wander: 0.3 },
        ],
        leafArea: 70,
        leafSpread: [0.7, 3],
        foliage: "tufts",
        leafColors: [
            [62, 80, 52],
            [108, 122, 76],
        ],
        bark: "furrowed",
        barkColors: [
            [62, 54, 48],
            [136, 122, 106],
        ],
    },
} satisfies Record<string, ITreeKind>;

export type TreeName = keyof typeof treeKinds;
