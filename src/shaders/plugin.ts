import { sampleColor } from "./generated/areas.js";
import { sampleHeight } from "./generated/heights.js";
import { isHole } from "./holes.js";
import { pixelFootprint } from "./generated/lookup.js";
import { fromWorld, toWorld } from "./generated/mapping.js";
import { heightNormal } from "./generated/normals.js";
import { passColor, writePassColor } from "./passes.js";
import { ringPixelLevel, ringUV } from "./generated/rings.js";
import { ringNames } from "./rings.js";
import { declarer } from "./shaderFunction.js";
import { stackNames } from "./stackState.js";
import { morphedVertex } from "./generated/terrain.js";

export const pluginNames = {
    heights: stackNames("clipmapHeights"),
    imagery: stackNames("clipmapImagery"),
    rings: ringNames("clipmapRings"),
    pass: "clipmapPassState",
};

/** The blocks' functions, as text to put into one stage of Babylon's standard or PBR shader, by injection point. */
export function pluginCode(isVertex: boolean, isWgsl: boolean): Record<string, string> {
    const pick = (glsl: string, wgsl: string): string => (isWgsl ? wgsl : glsl);
    const when = (define: string, code: string): string => `\n#ifdef CLIPMAP_${define}\n${code}\n#endif\n`;
    const declare = declarer(isWgsl);

    if (isVertex) {
        const definitions =
            declare("clipmapRings", [morphedVertex, toWorld, ringUV]) +
            declare("clipmapHeights", [sampleHeight, heightNormal]);
        const [vec3, vec4, world] = [pick("vec3", "vec3f"), pick("vec4", "let"), pick("world", "mesh.world")];
        const placement = `${vec4} clipmapVertex = clipmapRingsMorphedVertex();
${pick("float", "let")} clipmapLod = clipmapVertex.z + clipmapVertex.w;
${vec4} clipmapWorldPos = clipmapRingsWorldPosition(clipmapVertex.xy, clipmapHeightsSample(clipmapVertex.xy, clipmapLod, ${vec3}(0.0)).r);
#ifdef NORMAL
normalUpdated = clipmapHeightsNormal(clipmapVertex.xy, clipmapLod, 0.0).xyz * ${vec3}(${world}[0].x, ${world}[1].y, ${world}[2].z);
#endif
#ifdef UV1
uvUpdated = clipmapRingsUV(clipmapVertex.xy);
#endif`;
        return {
            CUSTOM_VERTEX_DEFINITIONS: when("TERRAIN", definitions),
            CUSTOM_VERTEX_UPDATE_POSITION: when("TERRAIN", placement),
            // A local position in float32 would lose its precision far from the origin, so the world position is replaced.
            "!(worldPos(: vec4f)?=finalWorld\\* ?vec4f?\\(positionUpdated,1\\.0\\);)": `$1${when("TERRAIN", "worldPos = clipmapWorldPos;")}`,
        };
    }

    const position = pick("vPositionW", "fragmentInputs.vPositionW");
    const definitions =
        pick(
            "uniform vec2 depthValues;\nuniform float meshID;\n",
            "uniform depthValues: vec2f;\nuniform meshID: f32;\n",
        ) +
        declare("clipmapPass", [passColor, isHole]) +
        declare("clipmapRings", [ringPixelLevel]) +
        declare("clipmapHeights", [fromWorld, heightNormal]) +
        when(
            "IMAGERY",
            declare("clipmapImagery", [fromWorld, pixelFootprint, sampleColor]) +
                pick("vec3 clipmapPaint;", "var<private> clipmapPaint: vec3f;"),
        );
    const paint = `${pick("vec2", "let")} clipmapPoint = clipmapImageryFromWorld(${position});
${pick("vec4", "let")} clipmapArea = clipmapImageryFootprint(clipmapPoint);
clipmapPaint = clipmapImagerySample(clipmapPoint, clipmapArea.w, clipmapArea.xyz).rgb;`;
    const normal = `normalW = clipmapHeightsNormal(clipmapHeightsFromWorld(${position}), clipmapRingsPixelLevel(), 0.0).xyz;`;
    return {
        CUSTOM_FRAGMENT_DEFINITIONS: when("TERRAIN", definitions),
        CUSTOM_FRAGMENT_MAIN_BEGIN: when("IMAGERY", paint),
        "!(normalW(: vec3f)?=normalize\\(\\w*\\.?vNormalW\\);)": `$1${when("TERRAIN", normal)}`,
        CUSTOM_FRAGMENT_UPDATE_DIFFUSE: when("IMAGERY", "diffuseColor *= clipmapPaint;"),
        CUSTOM_FRAGMENT_UPDATE_ALBEDO: when(
            "IMAGERY",
            `surfaceAlbedo *= toLinearSpace${pick("", "Vec3")}(clipmapPaint);`,
        ),
        CUSTOM_FRAGMENT_MAIN_END:
            when("HOLES", `if (clipmapPassIsHole(${position})) { discard; }`) +
            when("TERRAIN", writePassColor(isWgsl, `clipmapPassColor(${pick("vec4", "vec4f")}(${position}, 1.0))`)),
    };
}
