import type { IDisplacementCode, IShaderStage } from "../../../shaders/displacement.js";
import { bakeColor, bakePosition } from "../../../shaders/impostor/generated/bake.js";
import { lookPrefixes } from "../../../shaders/looks/names.js";
import { declarer } from "../../../shaders/shaderFunction.js";
import { coverLook } from "../looks/cover.js";
import { graphPosition } from "../looks/graft.js";
import { atEnd, clipPosition, constant, either, pixelPosition } from "../looks/shaderText.js";
import { impostorNames } from "./cardCode.js";

const prefix = lookPrefixes.impostor;
/** What belongs to the scene's own pictures. */
const unwanted = /\b(PREPASS|CLIPPLANE\d?|LOGARITHMICDEPTH|ORDER_INDEPENDENT_TRANSPARENCY)\b/g;

/** Makes a material's own shader draw its mesh into the views of a bake. */
export function bakeCode(isWgsl: boolean): IDisplacementCode {
    const cover = coverLook.code(isWgsl, true);
    return {
        uniforms: [impostorNames.state],
        samplers: [],
        vertex: { declarations: declarer(isWgsl)(prefix, [bakePosition]) },
        fragment: { declarations: cover.fragment!.declarations + declarer(isWgsl)(prefix, [bakeColor]) },
        finish: (source, host) => finish(cover.finish!(source, host).replace(unwanted, "CLIPMAP_NEVER"), host),
    };
}

function finish(source: string, { stage, isWgsl }: IShaderStage): string {
    if (stage === "vertex") {
        const point = source.includes(graphPosition) ? graphPosition : "worldPos.xyz";
        return atEnd(source, `${clipPosition(isWgsl)} = ${prefix}BakePosition(${point});`);
    }
    const output = isWgsl ? "fragmentOutputs.color" : "gl_FragColor";
    const has = (name: string, otherwise: string): string =>
        new RegExp(`\\b${name}\\b`).test(source) ? name : otherwise;
    let [albedo, surface, glow] = [`${output}.rgb`, "vec3(0.0)", "vec3(0.0)"];
    if (source.includes("albedoOpacityOut")) {
        const metallic = either("defined(METALLICWORKFLOW)", "reflectivityOut.metallic", "0.0");
        albedo = "albedoOpacityOut.surfaceAlbedo";
        const lit = `vec3(${metallic}, reflectivityOut.roughness, aoOut.ambientOcclusionColor.g)`;
        surface = either("defined(UNLIT)", "vec3(0.0, 1.0, 1.0)", lit);
        glow = has("finalEmissive", glow);
    } else if (source.includes("vDiffuseColor")) {
        [albedo, surface, glow] = ["diffuseColor * baseColor.rgb * baseAmbientColor", "specularColor", "emissiveColor"];
    }
    const normal = has("normalW", "vec3(0.0, 1.0, 0.0)");
    const color = `${prefix}BakeColor(${pixelPosition(isWgsl)}.xyz, ${albedo}, ${normal}, ${surface}, ${glow})`;
    const cut = either("defined(ALPHABLEND)", `if (${output}.a < 0.5) { discard; }`);
    return atEnd(source, `${cut}${constant(isWgsl, "vec4", "clipmapBaked", color)}${output} = clipmapBaked;`);
}
