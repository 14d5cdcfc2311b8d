import { uniformArray, type IShaderFunction } from "./shaderFunction.js";

// Babylon draws depth, picking ids, pre-pass data and clip planes with shaders that know nothing of displacement. A
// terrain's own shader does those jobs instead, in statements that come after all else and that defines switch on.

/** The values of the define CLIPMAP_OUTPUT. */
export const passOutput = { color: 0, linearDepth: 1, screenDepth: 2, viewDepth: 3, pickingId: 4 } as const;

/** The index of each part of the pass's `$State` array. */
export const passIndex = {
    /** Six clip planes. One that is not in use is all 0. */
    clipPlanes: 0,
    /** The rows that give view-space x, y and z from a world position. */
    view: 6,
    /** The anchor's world x and z and the cells in a world unit; then its cell over 4096 (xy), and the rest (zw). */
    holes: 9,
} as const;

export const passStateLength = 11;

export const passState = uniformArray("$State", passStateLength);

export const toView: IShaderFunction = {
    name: "$ToView",
    needs: [passState],
    glsl: `
vec3 $ToView(vec4 point) {
    return point * mat3x4($State[${passIndex.view}], $State[${passIndex.view + 1}], $State[${passIndex.view + 2}]);
}`,
    wgsl: `
fn $ToView(point: vec4f) -> vec3f {
    return point * mat3x4f($State[${passIndex.view}], $State[${passIndex.view + 1}], $State[${passIndex.view + 2}]);
}`,
};

/** The pass's view-projection matrix, by columns. */
const camera = uniformArray("$Camera", 4);

/** What a step in the world adds to a clip-space position. */
export const stepInClipSpace: IShaderFunction = {
    name: "$Step",
    needs: [camera],
    glsl: `
vec4 $Step(vec3 offset) {
    return mat3x4($Camera[0], $Camera[1], $Camera[2]) * offset;
}`,
    wgsl: `
fn $Step(offset: vec3f) -> vec4f {
    return mat3x4f($Camera[0], $Camera[1], $Camera[2]) * offset;
}`,
};

export const isClipped: IShaderFunction = {
    name: "$IsClipped",
    needs: [passState],
    glsl: `
bool $IsClipped(vec4 point) {
    float beyond = 0.0;
    for (int plane = 0; plane < 6; plane++) {
        beyond = max(beyond, dot(point, $State[plane]));
    }
    return beyond > 0.0;
}`,
    wgsl: `
fn $IsClipped(point: vec4f) -> bool {
    var beyond = 0.0;
    for (var plane = 0; plane < 6; plane++) {
        beyond = max(beyond, dot(point, $State[plane]));
    }
    return beyond > 0.0;
}`,
};

/** What the depth renderer or the GPU picker expects of a pixel. They set `depthValues` and `meshID` by name. */
function passColorBody(language: "glsl" | "wgsl"): string {
    const [local, vec4, fragment, uniforms] =
        language === "glsl"
            ? ["float", "vec4", "gl_FragCoord", ""]
            : ["var", "vec4f", "fragmentInputs.position", "uniforms."];
    return `
    ${local} value = ${fragment}.z;
#if CLIPMAP_OUTPUT == ${passOutput.linearDepth}
#ifndef IS_NDC_HALF_ZRANGE
    value = 2.0 * value - 1.0;
#endif
#ifdef USE_REVERSE_DEPTHBUFFER
    value = -value;
#endif
    value = (value / ${fragment}.w + ${uniforms}depthValues.x) / ${uniforms}depthValues.y;
#elif CLIPMAP_OUTPUT == ${passOutput.viewDepth}
    value = $ToView(point).z;
#endif
#if CLIPMAP_OUTPUT == ${passOutput.pickingId}
    ${language === "glsl" ? vec4 : local} digits = floor(${uniforms}meshID / ${vec4}(16777216.0, 65536.0, 256.0, 1.0));
    return ${vec4}((digits.yzw - 256.0 * digits.xyz) / 255.0, 1.0);
#elif defined(CLIPMAP_PACKED)
    ${language === "glsl" ? vec4 : local} digits = fract(value * ${vec4}(16581375.0, 65025.0, 255.0, 1.0));
    return digits - ${vec4}(0.0, digits.xyz) / 255.0;
#else
    return ${vec4}(value, 0.0, 0.0, 1.0);
#endif`;
}

export const passColor: IShaderFunction = {
    name: "$Color",
    needs: [toView],
    glsl: `
vec4 $Color(vec4 point) {${passColorBody("glsl")}
}`,
    wgsl: `
fn $Color(point: vec4f) -> vec4f {${passColorBody("wgsl")}
}`,
};

/** Statements that replace the pixel's colour in a depth or picking pass. `color` is a call to `passColor`. */
export function writePassColor(isWgsl: boolean, color: string): string {
    return `#if CLIPMAP_OUTPUT > 0\n${isWgsl ? "fragmentOutputs.color" : "gl_FragColor"} = ${color};\n#endif\n`;
}

/** Statements that write the pre-pass's textures other than colour. `values` has a 4-vector for each kind's define. */
export function writePrePass(isWgsl: boolean, values: Record<string, string>): string {
    const declaration = isWgsl ? "var clipmapTargets: array<vec4f, 8>;" : "vec4 clipmapTargets[8] = vec4[8](ZEROS);";
    const kinds = Object.entries(values).map(
        ([kind, value]) => `#ifdef PREPASS_${kind}\nclipmapTargets[PREPASS_${kind}_INDEX] = ${value};\n#endif`,
    );
    const targets = Array.from({ length: 8 }, (_, index) => {
        const isOurs = ["COLOR", "OBJECT_ID", "MESH_BLEND_TAG"].map(
            (kind) => `(!defined(PREPASS_${kind}) || PREPASS_${kind}_INDEX != ${index})`,
        );
        const write = isWgsl
            ? `fragmentOutputs.fragData${index} = clipmapTargets[${index}];`
            : `WRITE_GEOMETRY_FRAGMENT_OUTPUT(${index}, clipmapTargets[${index}]);`;
        return `#if SCENE_MRT_COUNT > ${index} && ${isOurs.join(" && ")}\n${write}\n#endif`;
    });
    const zeros = Array(8).fill("vec4(0.0)").join(", ");
    return ["#ifdef PREPASS", declaration.replace("ZEROS", zeros), ...kinds, ...targets, "#endif\n"].join("\n");
}
