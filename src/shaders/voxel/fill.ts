import { shapeReach } from "../../core/voxel/voxelShape.js";

/** What the shader that fills a voxel clipmap is written for. */
export interface IFillPlan {
    /** The user's code. */
    generator: string;
    resolution: number;
    format: "r32f" | "r16f" | "rgba8";
    /** The side of the texture that holds the shapes. */
    shapeColumns: number;
    /** Each uniform's name, and its number of components. */
    uniforms: [string, number][];
    /** Each texture's name, and its dimension as WebGPU calls it. */
    textures: [string, GPUTextureViewDimension][];
}

/**
 * A slab's parameters are four vectors of integers: the workgroups to dispatch (xyz) and the first shape (w); the
 * lowest voxel and the number of shapes; the size and whether there is a coarser level; the bits of the voxel size (x)
 * and, where they apply, the words in a row of half floats (y) or the first layer of a draw and its layers (y, z).
 */
export const slabWords = 16;
export const workgroupSize = 64;
/** Errors from this line on are not in the user's code. */
const firstOwnLine = 100000;

const largestHalf = "65504.0";
const glslSamplers: Record<string, string> = { "2d": "2D", "2d-array": "2DArray", "3d": "3D", cube: "Cube" };

/** A fragment shader that fills up to `layers` consecutive layers of a level at once, one for each draw buffer. */
export function fillGlsl(plan: IFillPlan, layers: number): string {
    const { resolution, shapeColumns } = plan;
    const outputs = Array.from({ length: layers }, (_, layer) => `clipmapLayers[${layer}] = values[${layer}];`);
    return `#version 300 es
precision highp float;
precision highp int;
uniform ivec4 clipmapSlab[4];
uniform highp sampler3D clipmapCoarser;
uniform highp sampler2DArray clipmapShapes;
${plan.uniforms.map(([name, size]) => `uniform ${size > 1 ? `vec${size}` : "float"} ${name};`).join("\n")}
${plan.textures.map(([name, dimension]) => `uniform highp sampler${glslSamplers[dimension]} ${name};`).join("\n")}
layout(location = 0) out vec4 clipmapLayers[${layers}];
ivec3 clipmapWrap(ivec3 voxel) {
    ivec3 negative = voxel >> 31;
    return (((voxel ^ negative) % ${resolution}) ^ negative) + (negative & ${resolution});
}
bool hasCoarser() {
    return clipmapSlab[2].w != 0;
}
vec4 readCoarser(ivec3 voxel) {
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 8 && hasCoarser(); corner++) {
        sum += texelFetch(clipmapCoarser, clipmapWrap((voxel + ((ivec3(corner) >> ivec3(0, 1, 2)) & 1)) >> 1), 0);
    }
    return sum * 0.125;
}
#line 1
${plan.generator}
#line ${firstOwnLine}
vec4 clipmapShape(int shape, int part) {
    int at = 5 * (clipmapSlab[0].w + shape) + part;
    return texelFetch(clipmapShapes, ivec3(at % ${shapeColumns}, at / ${shapeColumns}, 0), 0);
}
vec4 clipmapFill(ivec3 offset) {
    float size = intBitsToFloat(clipmapSlab[3].x);
    vec4 value = generate(clipmapSlab[1].xyz + offset, size);
    for (int shape = 0; shape < clipmapSlab[1].w; shape++) {
        vec4 center = clipmapShape(shape, 0);
        vec4 rest = clipmapShape(shape, 1);
        vec4 turn = clipmapShape(shape, 3);
        vec3 p = (vec3(offset) - center.xyz) * size - rest.xyz;
        vec3 t = 2.0 * cross(p, turn.xyz);
        p = abs(p + turn.w * t + cross(t, turn.xyz)) - clipmapShape(shape, 2).xyz;
        float away = length(max(p, 0.0)) + min(max(p.x, max(p.y, p.z)), 0.0) - center.w;
        if (rest.w != 0.0 && away < ${shapeReach}.0 * size) {
            value.x = rest.w * min(rest.w * value.x, away);
        } else if (away <= 0.0) {
            value = clipmapShape(shape, 4);
        }
    }
    return ${plan.format === "r16f" ? `clamp(value, -${largestHalf}, ${largestHalf})` : "value"};
}
void main() {
    vec4 values[${layers}];
    for (int layer = 0; layer < clipmapSlab[3].z; layer++) {
        ivec3 offset = clipmapWrap(ivec3(gl_FragCoord.xy, clipmapSlab[3].y + layer) - clipmapSlab[1].xyz);
        values[layer] = clipmapFill(offset);
    }
    ${outputs.join("\n")}
}`;
}

export const fillVertexGlsl = `#version 300 es
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

/**
 * A compute shader whose invocations count through a slab's voxels, so that a thin slab wastes none. Half floats cannot
 * be stored to a texture, so they go to a buffer, two to an invocation. The user's code comes first, for its lines.
 */
export function fillWgsl(plan: IFillPlan): string {
    const { resolution, shapeColumns } = plan;
    const isHalf = plan.format === "r16f";
    const storage = `texture_storage_3d<${plan.format === "r32f" ? "r32float" : "rgba8unorm"}, write>`;
    const variables = [
        "<uniform> clipmapSlab: array<vec4i, 4>",
        isHalf ? "<storage, read_write> clipmapLevel: array<u32>" : ` clipmapLevel: ${storage}`,
        " clipmapCoarser: texture_3d<f32>",
        " clipmapShapes: texture_2d_array<f32>",
        "<uniform> uniforms: ClipmapUniforms",
        ...plan.textures.flatMap(([name, dimension]) => [
            ` ${name}: texture_${dimension.replace("-", "_")}<f32>`,
            ` ${name}Sampler: sampler`,
        ]),
    ];
    const store = isHalf
        ? `var pair: vec2f;
    for (var x = 0; x < 2; x++) {
        pair[x] = clipmapFill(vec3i(2 * offset.x + x, offset.yz)).x;
    }
    clipmapLevel[row * clipmapSlab[3].y + offset.x] = pack2x16float(clamp(pair, vec2f(-${largestHalf}), vec2f(${largestHalf})));`
        : "textureStore(clipmapLevel, clipmapWrap(clipmapSlab[1].xyz + offset), clipmapFill(offset));";
    return `${plan.generator}
struct ClipmapUniforms {
${plan.uniforms.map(([name, size]) => `@align(16) ${name}: ${size > 1 ? `vec${size}f` : "f32"},`).join("\n")}
    clipmapEnd: vec4f,
}
${variables.map((variable, binding) => `@group(0) @binding(${binding}) var${variable};`).join("\n")}
fn clipmapWrap(voxel: vec3i) -> vec3i {
    let negative = voxel >> vec3u(31);
    return (((voxel ^ negative) % ${resolution}) ^ negative) + (negative & vec3i(${resolution}));
}
fn hasCoarser() -> bool {
    return clipmapSlab[2].w != 0;
}
fn readCoarser(voxel: vec3i) -> vec4f {
    var sum = vec4f(0.0);
    for (var corner = 0; corner < 8 && hasCoarser(); corner++) {
        sum += textureLoad(clipmapCoarser, clipmapWrap((voxel + ((vec3i(corner) >> vec3u(0, 1, 2)) & vec3i(1))) >> vec3u(1)), 0);
    }
    return sum * 0.125;
}
fn clipmapShape(shape: i32, part: i32) -> vec4f {
    let at = 5 * (clipmapSlab[0].w + shape) + part;
    return textureLoad(clipmapShapes, vec2i(at % ${shapeColumns}, at / ${shapeColumns}), 0, 0);
}
fn clipmapFill(offset: vec3i) -> vec4f {
    let size = bitcast<f32>(clipmapSlab[3].x);
    var value: vec4f = generate(clipmapSlab[1].xyz + offset, size);
    for (var shape = 0; shape < clipmapSlab[1].w; shape++) {
        let center = clipmapShape(shape, 0);
        let rest = clipmapShape(shape, 1);
        let turn = clipmapShape(shape, 3);
        var p = (vec3f(offset) - center.xyz) * size - rest.xyz;
        let t = 2.0 * cross(p, turn.xyz);
        p = abs(p + turn.w * t + cross(t, turn.xyz)) - clipmapShape(shape, 2).xyz;
        let away = length(max(p, vec3f(0.0))) + min(max(p.x, max(p.y, p.z)), 0.0) - center.w;
        if (rest.w != 0.0 && away < ${shapeReach}.0 * size) {
            value.x = rest.w * min(rest.w * value.x, away);
        } else if (away <= 0.0) {
            value = clipmapShape(shape, 4);
        }
    }
    return value;
}
@compute @workgroup_size(${workgroupSize})
fn clipmapMain(@builtin(global_invocation_id) id: vec3u) {
    let size = clipmapSlab[2];
    let width = ${isHalf ? "(size.x + 1) / 2" : "size.x"};
    let row = i32(id.x) / width;
    let offset = vec3i(i32(id.x) - row * width, row % size.y, row / size.y);
    if (offset.z >= size.z) {
        return;
    }
    ${store}
}`;
}
