import { maxPieces, maxRings, rowPadding } from "../core/ringLayout.js";
import { powerOfTwo } from "./arithmetic.js";
import { uniformArray, type IShaderFunction } from "./shaderFunction.js";

/** The index of each vector in the rings' `$Frame` array, which places them. Positions are in q, as in stackState.ts. */
export const frameIndex = {
    /** The anchor's world position (xyz), and the level at which a sample covers two pixels at a depth of 1 (w). */
    anchor: 0,
    /** World units in a sample along x, in a unit of height, and in a sample along z. */
    scale: 1,
    /** Samples in a unit of uv (xy), and the anchor in those samples (zw). */
    uv: 2,
} as const;

/** The index of each vector in the rings' `$State` array, which only vertices read. */
export const ringIndex = {
    /** The focus (xy), the patch's size in cells, and the rings' radius. */
    layout: 0,
    /** The lowest (xy) and highest (zw) q that is drawn. */
    extent: 1,
    /** Each ring's corner, as a multiple of its cell (xy) plus a rest (zw): either alone is exact in float32. */
    corners: 2,
    /** The instances that each entry of `pieces` stands for (x): 1 if they are quarters, and 4 if they are whole. */
    listing: 2 + maxRings,
    /** What to draw, four entries to a vector, as `encodePiece` and `encodeQuarter` give them. */
    pieces: 3 + maxRings,
} as const;

export const ringFrameLength = frameIndex.uv + 1;
export const ringStateLength = ringIndex.pieces + Math.ceil(maxPieces / 4);

export const ringFrame = uniformArray("$Frame", ringFrameLength);
/** What stands on the rings needs no pieces. `ringVertex` declares the whole, and `ringCenter` and `ringPoint` count on either. */
export const ringLayoutState = uniformArray("$State", ringIndex.pieces);

export type IRingNames = Readonly<Record<"state" | "frame", string>>;
export const ringNames = (prefix: string): IRingNames => ({ state: `${prefix}State`, frame: `${prefix}Frame` });

export function encodePiece(level: number, column: number, row: number, shiftX: number, shiftY: number): number {
    return column | (row << 2) | (shiftX << 4) | (shiftY << 5) | (level << 8);
}

/** @param quarter 1 for the eastern half of a piece, plus 2 for the northern */
export const encodeQuarter = (piece: number, quarter: number): number => piece | (quarter << 6);

const vector = (name: keyof typeof ringIndex): string => `$State[${ringIndex[name]}]`;
export const frame = (name: keyof typeof frameIndex): string => `$Frame[${frameIndex[name]}]`;
const cornerOfLevel = `$State[${ringIndex.corners} + level]`;

export const ringRadius = `${vector("layout")}.w`;

/** Where piece `index` starts; the twin of `RingLayout.cut`. */
const cut: IShaderFunction = {
    name: "clipmapRingCut",
    glsl: `
vec2 clipmapRingCut(vec2 index, vec2 holeShift, float size) {
    vec2 inner = index * size - 1.0 + holeShift - step(3.0, index);
    return mix(inner, vec2(4.0 * size - 2.0), step(4.0, index)) * step(1.0, index);
}`,
    wgsl: `
fn clipmapRingCut(index: vec2f, holeShift: vec2f, size: f32) -> vec2f {
    let inner = index * size - 1.0 + holeShift - step(vec2f(3.0), index);
    return mix(inner, vec2f(4.0 * size - 2.0), step(vec2f(4.0), index)) * step(vec2f(1.0), index);
}`,
};

/** What brings each field of an entry down to its units. Floats do it, as many GPUs are slow at dividing integers. */
const toUnits = (bits: number[]): string => bits.map((bit) => (2 ** -bit).toFixed(8)).join(", ");
const fields = { low: toUnits([0, 2, 4, 5]), high: toUnits([6, 7, 8]) };

/** This vertex's cell, counted from its ring's corner (xy), and its ring's level (z). */
export const ringVertex: IShaderFunction = {
    name: "$Vertex",
    needs: [uniformArray("$State", ringStateLength), cut],
    glsl: `
vec3 $Vertex() {
    float instances = ${vector("listing")}.x;
    float place = floor((float(gl_InstanceID) + 0.5) / instances);
    int entry = int(place);
    float piece = $State[${ringIndex.pieces} + (entry >> 2)][entry & 3] + 64.0 * (float(gl_InstanceID) - place * instances);
    vec4 low = floor(piece * vec4(${fields.low}));
    vec3 high = floor(piece * vec3(${fields.high}));
    vec2 index = low.xy - 4.0 * low.yz;
    vec2 holeShift = low.zw - 2.0 * vec2(low.w, high.x);
    float size = ${vector("layout")}.z;
    float vertex = float(gl_VertexID);
    float row = floor((vertex + 0.5) / (size + ${rowPadding}.0));
    vec2 inPiece = (high.xy - 2.0 * high.yz) * size + vec2(vertex - row * (size + ${rowPadding}.0), row);
    vec2 cell = clipmapRingCut(index, holeShift, 2.0 * size) + inPiece;
    return vec3(min(cell, clipmapRingCut(index + 1.0, holeShift, 2.0 * size)), high.z);
}`,
    wgsl: `
fn $Vertex() -> vec3f {
    let instances = ${vector("listing")}.x;
    let place = floor((f32(vertexInputs.instanceIndex) + 0.5) / instances);
    let entry = u32(place);
    let piece = $State[${ringIndex.pieces}u + (entry >> 2u)][entry & 3u] + 64.0 * (f32(vertexInputs.instanceIndex) - place * instances);
    let low = floor(piece * vec4f(${fields.low}));
    let high = floor(piece * vec3f(${fields.high}));
    let index = low.xy - 4.0 * low.yz;
    let holeShift = low.zw - 2.0 * vec2f(low.w, high.x);
    let size = ${vector("layout")}.z;
    let vertex = f32(vertexInputs.vertexIndex);
    let row = floor((vertex + 0.5) / (size + ${rowPadding}.0));
    let inPiece = (high.xy - 2.0 * high.yz) * size + vec2f(vertex - row * (size + ${rowPadding}.0), row);
    let cell = clipmapRingCut(index, holeShift, 2.0 * size) + inPiece;
    return vec3f(min(cell, clipmapRingCut(index + 1.0, holeShift, 2.0 * size)), high.z);
}`,
};

/** The focus in a ring's cells. It is not snapped, so the morph never jumps. */
export const ringCenter: IShaderFunction = {
    name: "$Center",
    needs: [powerOfTwo],
    glsl: `
vec2 $Center(float ring) {
    int level = int(ring);
    return (${vector("layout")}.xy - ${cornerOfLevel}.zw) * clipmapPow2(-level) - ${cornerOfLevel}.xy;
}`,
    wgsl: `
fn $Center(ring: f32) -> vec2f {
    let level = i32(ring);
    return (${vector("layout")}.xy - ${cornerOfLevel}.zw) * clipmapPow2(-level) - ${cornerOfLevel}.xy;
}`,
};

/** From a ring's cells to q. Vertices beyond the ground's edge fold onto it. */
export const ringPoint: IShaderFunction = {
    name: "$Point",
    needs: [powerOfTwo],
    glsl: `
vec2 $Point(vec2 cell, float ring) {
    int level = int(ring);
    vec2 q = (cell + ${cornerOfLevel}.xy) * clipmapPow2(level) + ${cornerOfLevel}.zw;
    return clamp(q, ${vector("extent")}.xy, ${vector("extent")}.zw);
}`,
    wgsl: `
fn $Point(cell: vec2f, ring: f32) -> vec2f {
    let level = i32(ring);
    let q = (cell + ${cornerOfLevel}.xy) * clipmapPow2(level) + ${cornerOfLevel}.zw;
    return clamp(q, ${vector("extent")}.xy, ${vector("extent")}.zw);
}`,
};

export const ringUV: IShaderFunction = {
    name: "$UV",
    needs: [ringFrame],
    glsl: `
vec2 $UV(vec2 q) {
    return (q + ${frame("uv")}.zw) / ${frame("uv")}.xy;
}`,
    wgsl: `
fn $UV(q: vec2f) -> vec2f {
    return (q + ${frame("uv")}.zw) / ${frame("uv")}.xy;
}`,
};

/** The finest level that does not shimmer at a clip-space w. From depth, because derivatives jump between triangles. */
export const ringLevelAt: IShaderFunction = {
    name: "$LevelAt",
    needs: [ringFrame],
    glsl: `
float $LevelAt(float depth) {
    return ${frame("anchor")}.w + log2(max(depth, 1e-9));
}`,
    wgsl: `
fn $LevelAt(depth: f32) -> f32 {
    return ${frame("anchor")}.w + log2(max(depth, 1e-9));
}`,
};

/** The same for this pixel. */
export const ringPixelLevel: IShaderFunction = {
    name: "$PixelLevel",
    needs: [ringLevelAt],
    glsl: `
float $PixelLevel() {
    return $LevelAt(1.0 / gl_FragCoord.w);
}`,
    wgsl: `
fn $PixelLevel() -> f32 {
    return $LevelAt(1.0 / fragmentInputs.position.w);
}`,
};
