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
