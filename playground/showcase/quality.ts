import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";

export interface IQuality {
    gridSize: number;
    normalDetail: number;
    textureSize: number;
    anisotropy: number;
    /** The most texels along a side of the layers' cache, whose memory grows with their square. */
    cacheSize: number;
    /** Scales how far plants are drawn. */
    plantRange: number;
    /** Those of a tree from near by, a multiple of 10. */
    treeTriangles: number;
    /** The height of each view of an impostor, in texels. */
    impostorSize: number;
    /** The side of each shadow map, or 0 for no shadows. */
    shadowSize: number;
    /** Whether lakes mirror the land, or only the sky. */
    hasMirror: boolean;
    /** The most rendered pixels along one CSS pixel. */
    pixelRatio: number;
}

export const qualities = {
    low: {
        gridSize: 127,
        normalDetail: 2,
        textureSize: 256,
        anisotropy: 2,
        cacheSize: 512,
        plantRange: 0.3,
        treeTriangles: 800,
        impostorSize: 32,
        shadowSize: 0,
        hasMirror: false,
        pixelRatio: 1,
    },
    medium: {
        gridSize: 127,
        normalDetail: 4,
        textureSize: 512,
        anisotropy: 4,
        cacheSize: 1024,
        plantRange: 0.6,
        treeTriangles: 3000,
        impostorSize: 64,
        shadowSize: 1024,
        hasMirror: false,
        pixelRatio: 1,
    },
    high: {
        gridSize: 255,
        normalDetail: 4,
        textureSize: 512,
        anisotropy: 8,
        cacheSize: 1024,
        plantRange: 1,
        treeTriangles: 6000,
        impostorSize: 128,
        shadowSize: 2048,
        hasMirror: true,
        pixelRatio: 1.5,
    },
} satisfies Record<string, IQuality>;

/** Low for a phone or a software renderer, medium for graphics that share the CPU's memory, and otherwise high. */
export function suggestQuality(engine: AbstractEngine): keyof typeof qualities {
    // Both engines have this, though their common class does not.
    const { vendor, renderer } = (engine as Engine).getInfo();
    const device = `${vendor} ${renderer}`;
    if (matchMedia("(pointer: coarse)").matches || /swiftshader|llvmpipe|basic render/i.test(device)) {
        return "low";
    }
    return /intel|adreno|mali/i.test(device) ? "medium" : "high";
}
