import { albedoPlace } from "../../../runtime/passes/inject.js";
import type { IShaderStage } from "../../../shaders/displacement.js";
import { instanceTint } from "../../../shaders/looks/generated/color.js";
import { lookPrefixes } from "../../../shaders/looks/names.js";
import { declarer } from "../../../shaders/shaderFunction.js";
import type { IScatterLook } from "../look.js";
import { constant, passed } from "./shaderText.js";

const prefix = lookPrefixes.tint;
const uniform = `${prefix}State`;

/** Only a standard or a PBR material has this place. The first limits its light before it takes `baseColor`. */
function finish(source: string, host: IShaderStage): string {
    const tint = constant(host.isWgsl, "vec3", prefix, `${prefix}Of(${passed(host)}vClipmapInstance.z)`);
    const use = albedoPlace.test(source)
        ? `surfaceAlbedo *= ${prefix} * ${prefix};`
        : `baseColor *= vec4(${prefix}, 1.0);`;
    return source.replace("#define CUSTOM_FRAGMENT_BEFORE_LIGHTS", (found) => `${tint}${use}\n${found}`);
}

/** Gives each instance its own tint. */
export function createTintLook(variation: () => number): IScatterLook {
    const values = new Float32Array(4);
    return {
        key: "Tint",
        code(isWgsl, isLit) {
            const fragment = { declarations: isLit ? declarer(isWgsl)(prefix, [instanceTint]) : "" };
            return { uniforms: [uniform], samplers: [], vertex: { declarations: "" }, fragment, finish };
        },
        bind(effect) {
            values[0] = variation();
            effect.setFloatArray4(uniform, values);
        },
    };
}
