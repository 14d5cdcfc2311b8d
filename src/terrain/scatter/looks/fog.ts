import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IShaderStage } from "../../../shaders/displacement.js";
import { fogAfter, fogBefore } from "../../../shaders/looks/generated/color.js";
import { lookPrefixes } from "../../../shaders/looks/names.js";
import { declarer } from "../../../shaders/shaderFunction.js";
import type { IScatterLook } from "../look.js";
import { isGraph } from "./materialKind.js";
import { either } from "./shaderText.js";

const prefix = lookPrefixes.fog;
const uniform = `${prefix}State`;
const [off, on] = [Float32Array.of(0, 0, 0, 0), Float32Array.of(1, 0, 0, 0)];

/** Only a standard or a PBR material has these places. The second has its fog's colour in linear space. */
function finish(source: string, { isWgsl }: IShaderStage): string {
    const given = `${isWgsl ? "uniforms." : ""}vFogColor`;
    const [color, fog] = source.includes("albedoOpacityOut")
        ? ["finalColor", `toGammaSpace${isWgsl ? "Vec3" : ""}(${given})`]
        : ["color", given];
    const alpha = either("defined(PREMULTIPLYALPHA)", `${color}.a`, "1.0");
    const fogged = `${color} = ${prefix}After(${color}, ${fog} * ${alpha}, CalcFogFactor());`;
    return source
        .replace("=CalcFogFactor();", () => `=${prefix}Before(CalcFogFactor());`)
        .replace("#define CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR", (found) => either("defined(FOG)", fogged) + found);
}

/**
 * A graph mixes fog into its finished colour. Babylon's own materials do so before tone mapping, and a PBR one takes
 * more. So while the ground has a graph, instances take fog as it does, or far trees would be paler than their slopes.
 */
export function createFogLook(ground: Mesh): IScatterLook {
    return {
        key: "Fog",
        code(isWgsl, isLit) {
            const fragment = { declarations: isLit ? declarer(isWgsl)(prefix, [fogBefore, fogAfter]) : "" };
            return { uniforms: [uniform], samplers: [], vertex: { declarations: "" }, fragment, finish };
        },
        bind(effect) {
            if (ground.getScene().fogMode) {
                effect.setFloatArray4(uniform, isGraph(ground.material) ? on : off);
            }
        },
    };
}
