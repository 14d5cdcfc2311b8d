import { texture, uniformArray, type IShaderFunction } from "./shaderFunction.js";

// What voxel clipmaps and distance fields share. Shaders address a volume by `q`: cells of level 0, counted from an
// anchor near the focus, which keeps float32 exact in a world of any size. A `texel` is the same point in one level's
// texture, before it wraps around.

/** The index of each vector in a volume's `$State` array. */
export const volumeIndex = {
    /** The anchor's world position (xyz), and the width of a cell of level 0 (w). */
    world: 0,
    /** The resolution (x), the number of levels (y), and a band in cells (z). */
    layout: 1,
    /** The lowest and the highest q that a ray may visit. */
    extent: 2,
    /** For a distance field, the lowest and the highest q of its instances. */
    contents: 4,
    /**
     * Five vectors for each level: the anchor's texel (xyz) and a fade's progress (w); the lowest and the highest texel
     * that may be read; the same two for the box that fades out.
     */
    levels: 6,
} as const;

export const vectorsPerVolumeLevel = 5;

export const volumeStateLength = (levels: number): number => volumeIndex.levels + vectorsPerVolumeLevel * levels;

const levelVector = (index: number): string =>
    `$State[${volumeIndex.levels + index} + ${vectorsPerVolumeLevel} * level]`;

/** Expressions that read the state, in either language. Those of a level use the variable `level`. */
export const volume = {
    anchor: `$State[${volumeIndex.world}].xyz`,
    cellSize: `$State[${volumeIndex.world}].w`,
    resolution: `$State[${volumeIndex.layout}].x`,
    levels: `$State[${volumeIndex.layout}].y`,
    band: `$State[${volumeIndex.layout}].z`,
    extentLow: `$State[${volumeIndex.extent}].xyz`,
    extentHigh: `$State[${volumeIndex.extent + 1}].xyz`,
    contentsLow: `$State[${volumeIndex.contents}].xyz`,
    contentsHigh: `$State[${volumeIndex.contents + 1}].xyz`,
    anchorTexel: `${levelVector(0)}.xyz`,
    progress: `${levelVector(0)}.w`,
    low: `${levelVector(1)}.xyz`,
    high: `${levelVector(2)}.xyz`,
    oldLow: `${levelVector(3)}.xyz`,
    oldHigh: `${levelVector(4)}.xyz`,
};

/** What a shader that reads a volume is written for. */
export interface IVolumeLayout {
    readonly levels: number;
    /** Whether the device can filter the format. If not, the shader does, from eight texels. */
    readonly isFiltered: boolean;
}

/** The texture of a level. The first one's sampler, `$Level0Sampler`, serves them all. */
export const levelTexture = (level: number): string => `$Level${level}`;

/**
 * Reads a level at a texel, which is clamped first and wrapped after, so that it never reads the far side of the window.
 * All other functions of a volume count on this one having been declared.
 */
export function readLevel({ levels, isFiltered }: IVolumeLayout): IShaderFunction {
    const needs = [
        uniformArray("$State", volumeStateLength(levels)),
        ...Array.from({ length: levels }, (_, level) => texture(levelTexture(level), "3d", level === 0 && isFiltered)),
    ];
    const choose = (read: (texture: string) => string): string =>
        Array.from({ length: levels }, (_, level) => {
            const statement = `return ${read(levelTexture(level))};`;
            return level < levels - 1 ? `if (level == ${level}) { ${statement} }` : statement;
        }).join("\n");
    const clamped = `clamp(texel, ${volume.low}, ${volume.high})`;
    const uvw = `(${clamped} + 0.5) / ${volume.resolution}`;
    if (isFiltered) {
        return {
            name: "$Read",
            needs,
            glsl: `
vec4 $Read(int level, vec3 texel) {
    vec3 at = ${uvw};
    ${choose((texture) => `textureLod(${texture}, at, 0.0)`)}
}`,
            wgsl: `
fn $Read(level: i32, texel: vec3f) -> vec4f {
    let at = ${uvw};
    ${choose((texture) => `textureSampleLevel(${texture}, $Level0Sampler, at, 0.0)`)}
}`,
        };
    }
    return {
        name: "$Read",
        needs,
        glsl: `
vec4 $Fetch(int level, ivec3 at) {
    ${choose((texture) => `texelFetch(${texture}, at, 0)`)}
}
vec4 $Read(int level, vec3 texel) {
    vec3 at = ${clamped};
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 8; index++) {
        ivec3 corner = (ivec3(index) >> ivec3(0, 1, 2)) & 1;
        vec3 w = abs(vec3(1 - corner) - fract(at));
        sum += w.x * w.y * w.z * $Fetch(level, (ivec3(at) + corner) % int(${volume.resolution}));
    }
    return sum;
}`,
        wgsl: `
fn $Fetch(level: i32, at: vec3i) -> vec4f {
    ${choose((texture) => `textureLoad(${texture}, at, 0)`)}
}
fn $Read(level: i32, texel: vec3f) -> vec4f {
    let at = ${clamped};
    var sum = vec4f(0.0);
    for (var index = 0; index < 8; index++) {
        let corner = (vec3i(index) >> vec3u(0, 1, 2)) & vec3i(1);
        let w = abs(vec3f(1 - corner) - fract(at));
        sum += w.x * w.y * w.z * $Fetch(level, (vec3i(at) + corner) % i32(${volume.resolution}));
    }
    return sum;
}`,
    };
}

/** The q of a world position. */
export const toVolume: IShaderFunction = {
    name: "$FromWorld",
    glsl: `
vec3 $FromWorld(vec3 position) {
    return (position - ${volume.anchor}) / ${volume.cellSize};
}`,
    wgsl: `
fn $FromWorld(position: vec3f) -> vec3f {
    return (position - ${volume.anchor}) / ${volume.cellSize};
}`,
};

/** Where a ray from q enters and leaves the volume, in cells. It misses if x is above y. */
export const clipRay: IShaderFunction = {
    name: "$ClipRay",
    glsl: `
vec2 $ClipRay(vec3 q, vec3 direction, float maxDistance) {
    vec3 pace = 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
    vec3 low = (${volume.extentLow} - q) * pace;
    vec3 high = (${volume.extentHigh} - q) * pace;
    vec3 enter = min(low, high);
    vec3 leave = max(low, high);
    float end = ${volume.extentLow}.x < ${volume.extentHigh}.x ? maxDistance / ${volume.cellSize} : -1.0;
    return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), min(leave.z, end)));
}`,
    wgsl: `
fn $ClipRay(q: vec3f, direction: vec3f, maxDistance: f32) -> vec2f {
    let pace = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let low = (${volume.extentLow} - q) * pace;
    let high = (${volume.extentHigh} - q) * pace;
    let enter = min(low, high);
    let leave = max(low, high);
    let end = select(-1.0, maxDistance / ${volume.cellSize}, ${volume.extentLow}.x < ${volume.extentHigh}.x);
    return vec2f(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), min(leave.z, end)));
}`,
};

/** The direction of a gradient, or `otherwise` where it has none. */
export const normalOr: IShaderFunction = {
    name: "clipmapNormalOr",
    glsl: `
vec3 clipmapNormalOr(vec3 gradient, vec3 otherwise) {
    return dot(gradient, gradient) > 1e-24 ? normalize(gradient) : otherwise;
}`,
    wgsl: `
fn clipmapNormalOr(gradient: vec3f, otherwise: vec3f) -> vec3f {
    return select(otherwise, normalize(gradient), dot(gradient, gradient) > 1e-24);
}`,
};

/** What the depth buffer holds for a point in clip space. WebGL's clip space reaches down to −1. */
export const toDepth: IShaderFunction = {
    name: "clipmapDepth",
    glsl: `
float clipmapDepth(vec4 clip) {
    return clamp(0.5 * clip.z / max(clip.w, 1e-12) + 0.5, 0.0, 1.0);
}`,
    wgsl: `
fn clipmapDepth(clip: vec4f) -> f32 {
    return clamp(clip.z / max(clip.w, 1e-12), 0.0, 1.0);
}`,
};
