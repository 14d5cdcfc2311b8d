import { onlyIf, uniformArray, type IShaderFunction } from "./shaderFunction.js";

// A node material has no clip planes and writes no pre-pass unless its graph has blocks for them. These do both instead.

export const passNames = { prefix: "clipmapPass", state: "clipmapPassState", motion: "clipmapPassMotion" };

/** The index of each part of the pass's `$State` array. */
export const passIndex = {
    /** Six clip planes. One that is not in use is all 0. */
    clipPlanes: 0,
    /** The rows that give view-space x, y and z from a world position, then z from 0 at `minZ` to 1 at `maxZ`. */
    view: 6,
} as const;

export const passStateLength = 10;

const passState = uniformArray("$State", passStateLength);

const rows = (name: string, first: number): string => [0, 1, 2, 3].map((row) => `${name}[${first + row}]`).join(", ");

export const toView: IShaderFunction = {
    name: "$ToView",
    needs: [passState],
    glsl: `vec4 $ToView(vec4 point) { return point * mat4(${rows("$State", passIndex.view)}); }`,
    wgsl: `fn $ToView(point: vec4f) -> vec4f { return point * mat4x4f(${rows("$State", passIndex.view)}); }`,
};

/** A still point's move on the screen since the last frame, in both of Babylon's encodings: cube root (xy) and linear (zw). */
export const velocity: IShaderFunction = onlyIf("CLIPMAP_MOTION", {
    name: "$Velocity",
    needs: [onlyIf("CLIPMAP_MOTION", uniformArray("$Motion", 8))],
    glsl: `
vec4 $Velocity(vec4 point) {
    vec4 now = point * mat4(${rows("$Motion", 0)});
    vec4 before = point * mat4(${rows("$Motion", 4)});
    vec2 moved = 0.5 * (now.xy / now.w - before.xy / before.w);
    return vec4(0.5 * sign(moved) * pow(abs(moved), vec2(1.0 / 3.0)) + 0.5, -moved);
}`,
    wgsl: `
fn $Velocity(point: vec4f) -> vec4f {
    let now = point * mat4x4f(${rows("$Motion", 0)});
    let before = point * mat4x4f(${rows("$Motion", 4)});
    let moved = 0.5 * (now.xy / now.w - before.xy / before.w);
    return vec4f(0.5 * sign(moved) * pow(abs(moved), vec2f(1.0 / 3.0)) + 0.5, -moved);
}`,
});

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
