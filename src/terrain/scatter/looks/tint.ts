import { check } from "../../../core/checks.js";
import { instanceTint } from "../../../shaders/looks/generated/color.js";
import { lookPrefixes } from "../../../shaders/looks/names.js";
import { declarer } from "../../../shaders/shaderFunction.js";
import type { IScatterLook } from "../look.js";
import { passed } from "./shaderText.js";

const prefix = lookPrefixes.tint;
const uniform = `${prefix}State`;

/** Gives each instance its own tint, or is `null` if none would differ. */
export function createTintLook(variation = 0.15): IScatterLook | null {
    check(
        Number.isFinite(variation) && variation >= 0 && variation <= 1,
        "variation",
        "a number from 0 to 1",
        variation,
    );
    const values = Float32Array.of(variation, 0, 0, 0);
    const look: IScatterLook = {
        key: "Tint",
        code(isWgsl, isLit) {
            const body = `{ return ${prefix}Of(${passed({ isWgsl, stage: "fragment" })}vClipmapInstance.z); }\n`;
            const heading = isWgsl ? `fn ${prefix}At(point: vec3f) -> vec3f` : `vec3 ${prefix}At(vec3 point)`;
            const declarations = `${declarer(isWgsl)(prefix, [instanceTint])}${heading} ${body}`;
            const fragment = isLit ? { declarations, tint: `${prefix}At` } : undefined;
            return { uniforms: [uniform], samplers: [], vertex: { declarations: "" }, fragment };
        },
        bind: (effect) => void effect.setFloatArray4(uniform, values),
    };
    return variation > 0 ? look : null;
}
