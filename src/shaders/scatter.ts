import { shrinkingShare, slotCount } from "../core/scatter/cell.js";
import type { IDisplacementCode } from "./displacement.js";
import { cornerWeights, drawnTriangle } from "./generated/drawnTriangle.js";
import { sampleHeight } from "./generated/heights.js";
import { toWorld } from "./generated/mapping.js";
import { ringLayoutState } from "./generated/rings.js";
import { ringIndex, ringNames } from "./rings.js";
import { declarer, uniformArray, type IShaderFunction } from "./shaderFunction.js";
import { stackNames, state } from "./stackState.js";

/** The index of each vector in a scatter's `$State` array. Positions are in q, as in stackState.ts. */
export const scatterIndex = {
    /** The focus's q (xz) and height (y). */
    focus: 0,
    /** Shares of the range in a sample along x, in a unit of height, and in a sample along y. */
    scale: 1,
    /** The matrix from one part of the user's mesh to an instance. */
    part: 2,
    /** For each slot: its cell's corner (xy), and how far its instances have grown (z). */
    slots: 6,
} as const;

export const scatterStateLength = scatterIndex.slots + slotCount;

const [own, rings, heights] = ["clipmapScatter", "clipmapRings", "clipmapHeights"];

export const scatterNames = { state: `${own}State`, rings: ringNames(rings), heights: stackNames(heights) };

const finestRing: IShaderFunction = {
    name: "$FinestRing",
    glsl: `float $FinestRing() { return floor(${state.finest}); }`,
    wgsl: `fn $FinestRing() -> f32 { return floor(${state.finest}); }`,
};

const extent = `$State[${ringIndex.extent}]`;

const isDrawn: IShaderFunction = {
    name: "$IsDrawn",
    glsl: `bool $IsDrawn(vec2 q) { return q == clamp(q, ${extent}.xy, ${extent}.zw); }`,
    wgsl: `fn $IsDrawn(q: vec2f) -> bool { return all(q >= ${extent}.xy) && all(q <= ${extent}.zw); }`,
};

const [focus, scale] = [scatterIndex.focus, scatterIndex.scale].map((index) => `$State[${index}].xyz`);
const part = [0, 1, 2, 3].map((column) => `$State[${scatterIndex.part + column}]`).join(", ");

/** An instance's world matrix, from the one that `matrixIndex` describes. A focus below it counts as level with it. */
const instanceMatrix: IShaderFunction = {
    name: "$Matrix",
    needs: [uniformArray("$State", scatterStateLength), cornerWeights],
    glsl: `
mat4 $Matrix(vec4 x, vec4 y, vec4 z, vec4 place) {
    vec4 cell = $State[${scatterIndex.slots} + int(x.w)];
    vec2 q = cell.xy + place.xz;
    vec3 away = (${focus} - vec3(q.x, place.y, q.y)) * ${scale};
    float room = y.w - length(vec3(away.x, max(away.y, 0.0), away.z));
    float size = cell.z * smoothstep(0.0, ${shrinkingShare}, room);
    if (size < 0.001 || !${rings}IsDrawn(q)) {
        return mat4(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0, 0.0, 0.0, 1.0));
    }
    mat3 corners = ${rings}Triangle(q, ${heights}FinestRing());
    vec3 heights = vec3(0.0);
    for (int index = 0; index < 3; index++) {
        heights[index] = ${heights}Sample(corners[index].xy, corners[index].z, vec3(0.0)).r;
    }
    vec4 ground = ${rings}WorldPosition(q, dot(heights, clipmapCornerWeights(corners, q)));
    return mat4(vec4(size * x.xyz, 0.0), vec4(size * y.xyz, 0.0), vec4(size * z.xyz, 0.0), ground) * mat4(${part});
}`,
    wgsl: `
fn $Matrix(x: vec4f, y: vec4f, z: vec4f, place: vec4f) -> mat4x4f {
    let cell = $State[${scatterIndex.slots} + i32(x.w)];
    let q = cell.xy + place.xz;
    let away = (${focus} - vec3f(q.x, place.y, q.y)) * ${scale};
    let room = y.w - length(vec3f(away.x, max(away.y, 0.0), away.z));
    let size = cell.z * smoothstep(0.0, ${shrinkingShare}, room);
    if (size < 0.001 || !${rings}IsDrawn(q)) {
        return mat4x4f(vec4f(0.0), vec4f(0.0), vec4f(0.0), vec4f(0.0, 0.0, 0.0, 1.0));
    }
    let corners = ${rings}Triangle(q, ${heights}FinestRing());
    var heights = vec3f(0.0);
    for (var index = 0; index < 3; index++) {
        heights[index] = ${heights}Sample(corners[index].xy, corners[index].z, vec3f(0.0)).r;
    }
    let ground = ${rings}WorldPosition(q, dot(heights, clipmapCornerWeights(corners, q)));
    return mat4x4f(vec4f(size * x.xyz, 0.0), vec4f(size * y.xyz, 0.0), vec4f(size * z.xyz, 0.0), ground) * mat4x4f(${part});
}`,
};

export function scatterCode(isWgsl: boolean): IDisplacementCode {
    const declare = declarer(isWgsl);
    const { state, fades, stack, pyramid } = scatterNames.heights;
    const columns = [0, 1, 2, 3].map((column) => `${isWgsl ? "vertexInputs." : ""}world${column}`);
    return {
        uniforms: [scatterNames.state, ...Object.values(scatterNames.rings), state, fades],
        samplers: [stack, pyramid],
        vertex: {
            declarations:
                declare(heights, [sampleHeight, finestRing]) +
                declare(rings, [ringLayoutState, drawnTriangle, toWorld, isDrawn]) +
                declare(own, [instanceMatrix]),
            matrix: `${own}Matrix(${columns.join(", ")})`,
        },
    };
}
