import { maxDepth } from "../core/stackLayout.js";
import { powerOfTwo } from "./arithmetic.js";
import { texture, uniformArray, type IShaderFunction } from "./shaderFunction.js";

// Shaders address a clipmap by `q`: samples of level 0, counted from an anchor near the focus, which keeps float32
// exact in a world of any size.

/** The index of each vector in a clipmap's `$State` array. */
export const stateIndex = {
    /** Samples in a unit of uv (xy), and the anchor in those samples (zw). */
    uv: 0,
    /** The source's lowest (xy) and highest (zw) q. */
    extent: 1,
    /** The scale (xy) and offset (zw) from q to the pyramid's uv. */
    pyramid: 2,
    /** The stack's size, its depth, the coarsest level, and the margin. */
    layout: 3,
    /** The finest level that shows, the finest of the pyramid that does, the most taps, and the coarsest that is late. */
    detail: 4,
    /** The anchor's world x and z (xy), and samples in a world unit (zw). */
    world: 5,
    /** The focus in uv (xy) and in q (zw). */
    center: 6,
    /** The anchor from the layout's origin, in a low (xy) and a high part (zw): either alone is exact in float32. */
    anchor: 7,
    /** The world slope of a stored slope of 1 (xy), the samples after which x repeats or 0 (z), and a level's reach (w). */
    scale: 8,
} as const;

export const stateLength = stateIndex.scale + 1;

export const stackState = uniformArray("$State", stateLength);

/**
 * For each level of the stack, the part that has arrived, which is read only while the level is late. Each component is
 * one side, in the level's samples from the anchor's, plus half its range. From its lowest bit it has the side that fades
 * out, the side that fades in, and in x and y the high and the low bits of the fade's progress.
 */
export const stackFades = uniformArray("$Fades", maxDepth, "int");
export const fadeBits = { edge: 13, progress: 5 } as const;

/** @internal The names under which a shader knows one clipmap. */
export type IStackNames = Readonly<Record<"state" | "fades" | "stack" | "pyramid" | "slopes", string>>;

export const stackNames = (prefix: string): IStackNames => ({
    state: `${prefix}State`,
    fades: `${prefix}Fades`,
    stack: `${prefix}Stack`,
    pyramid: `${prefix}Pyramid`,
    slopes: `${prefix}Slopes`,
});

const vector = (name: keyof typeof stateIndex): string => `$State[${stateIndex[name]}]`;

/** Expressions that read the state, in either language. */
export const state = {
    virtualSize: `${vector("uv")}.xy`,
    uvAnchor: `${vector("uv")}.zw`,
    lowest: `${vector("extent")}.xy`,
    highest: `${vector("extent")}.zw`,
    toPyramid: vector("pyramid"),
    size: `${vector("layout")}.x`,
    depth: `${vector("layout")}.y`,
    coarsest: `${vector("layout")}.z`,
    margin: `${vector("layout")}.w`,
    finest: `${vector("detail")}.x`,
    finestInPyramid: `${vector("detail")}.y`,
    anisotropy: `${vector("detail")}.z`,
    coarsestLate: `${vector("detail")}.w`,
    worldAnchor: `${vector("world")}.xy`,
    samplesPerUnit: `${vector("world")}.zw`,
    center: `${vector("center")}.xy`,
    focus: `${vector("center")}.zw`,
    anchor: vector("anchor"),
    slopeScale: `${vector("scale")}.xy`,
    period: `${vector("scale")}.z`,
    reach: `${vector("scale")}.w`,
};

/** Where x wraps, the shortest way to go a distance. */
export const shortestWay: IShaderFunction = {
    name: "$ShortestWay",
    needs: [stackState],
    glsl: `
vec2 $ShortestWay(vec2 q) {
    float period = ${state.period};
    return vec2(q.x - period * floor(q.x / max(period, 1.0) + 0.5), q.y);
}`,
    wgsl: `
fn $ShortestWay(q: vec2f) -> vec2f {
    let period = ${state.period};
    return vec2f(q.x - period * floor(q.x / max(period, 1.0) + 0.5), q.y);
}`,
};

export const fromUV: IShaderFunction = {
    name: "$FromUV",
    needs: [shortestWay],
    glsl: `
vec2 $FromUV(vec2 point) {
    return $ShortestWay(point * ${state.virtualSize} - ${state.uvAnchor});
}`,
    wgsl: `
fn $FromUV(point: vec2f) -> vec2f {
    return $ShortestWay(point * ${state.virtualSize} - ${state.uvAnchor});
}`,
};

/** How far round a texture the anchor lies, where one step of q is `scale` of a turn. */
export const anchorTurn: IShaderFunction = {
    name: "$Turn",
    needs: [stackState],
    glsl: `
vec2 $Turn(float scale) {
    vec4 turns = fract(${state.anchor} * scale);
    return turns.xy + turns.zw;
}`,
    wgsl: `
fn $Turn(scale: f32) -> vec2f {
    let turns = fract(${state.anchor} * scale);
    return turns.xy + turns.zw;
}`,
};

/** The scale (xy) and offset (zw) from q to a level's layer of the stack or its mip of the pyramid, which both repeat. */
export const toLevelUV: IShaderFunction = {
    name: "$ToLevelUV",
    needs: [anchorTurn, powerOfTwo],
    glsl: `
vec4 $ToLevelUV(int level, int mip) {
    float scale = clipmapPow2(-level) / ${state.size};
    return mip < 0 ? vec4(scale, scale, $Turn(scale) - 0.5) : ${state.toPyramid};
}`,
    wgsl: `
fn $ToLevelUV(level: i32, mip: i32) -> vec4f {
    let scale = clipmapPow2(-level) / ${state.size};
    var result: vec4f;
    if (mip < 0) {
        result = vec4f(scale, scale, $Turn(scale) - 0.5);
    } else {
        result = ${state.toPyramid};
    }
    return result;
}`,
};

/** Moves a point to where a filter of one level meets no texel beyond the source's edge. */
export const withinEdges: IShaderFunction = {
    name: "$WithinEdges",
    needs: [stackState, powerOfTwo],
    glsl: `
vec2 $WithinEdges(vec2 q, int level) {
    float inset = clipmapPow2(level - 1);
    return max(min(q, ${state.highest} - inset), ${state.lowest} + inset);
}`,
    wgsl: `
fn $WithinEdges(q: vec2f, level: i32) -> vec2f {
    let inset = clipmapPow2(level - 1);
    return max(min(q, ${state.highest} - inset), ${state.lowest} + inset);
}`,
};

/** The stack and the pyramid. */
export const levelTextures = (isFiltered: boolean): IShaderFunction[] => [
    texture("$Stack", "2d_array", isFiltered),
    texture("$Pyramid", "2d", isFiltered),
];

/** One texel, unfiltered. `mip` is the level less the depth, and `last` the highest texel of its layer or mip. */
export const loadTexel: IShaderFunction = {
    name: "$Load",
    needs: levelTextures(false),
    glsl: `
vec4 $Load(ivec2 texel, int last, int level, int mip) {
    return mip < 0 ? texelFetch($Stack, ivec3(texel & last, level), 0) : texelFetch($Pyramid, texel & last, mip);
}`,
    wgsl: `
fn $Load(texel: vec2i, last: i32, level: i32, mip: i32) -> vec4f {
    var value: vec4f;
    if (mip < 0) {
        value = textureLoad($Stack, texel & vec2i(last), level, 0);
    } else {
        value = textureLoad($Pyramid, texel & vec2i(last), mip);
    }
    return value;
}`,
};
