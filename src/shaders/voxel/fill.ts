import { fillVoxel, generatorHelpers } from "./generated/fill.js";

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
const int clipmapResolution = ${resolution}, clipmapShapeColumns = ${shapeColumns};
${generatorHelpers.glsl}
#line 1
${plan.generator}
#line ${firstOwnLine}
${fillVoxel.glsl}
void main() {
    vec4 values[${layers}];
    for (int layer = 0; layer < clipmapSlab[3].z; layer++) {
        ivec3 offset = clipmapWrap(ivec3(gl_FragCoord.xy, clipmapSlab[3].y + layer) - clipmapSlab[1].xyz);
        values[layer] = ${plan.format === "r16f" ? `clamp(clipmapFill(offset), -${largestHalf}, ${largestHalf})` : "clipmapFill(offset)"};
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
const clipmapResolution = ${resolution};
const clipmapShapeColumns = ${shapeColumns};
${generatorHelpers.wgsl}
${fillVoxel.wgsl}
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
