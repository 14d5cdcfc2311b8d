import type { IShaderStage } from "../../../shaders/displacement.js";
import { keepCover } from "../../../shaders/looks/generated/color.js";
import { declarer } from "../../../shaders/shaderFunction.js";
import type { IScatterLook } from "../look.js";
import { either } from "./shaderText.js";

/** Passes each read of some textures through `keepCover`, where a condition on the defines holds. */
export function keepCoverOf(source: string, isWgsl: boolean, samplers: readonly string[], condition?: string): string {
    const read = `(?:TEXRD|texture2D|textureSample)\\((${samplers.join("|")}), ?(?:\\1Sampler, ?)?([^()]+)\\)`;
    return source.replace(new RegExp(read, "g"), (found, sampler, uv) => {
        const size = isWgsl ? `vec2f(textureDimensions(${sampler}))` : `vec2(textureSize(${sampler}, 0))`;
        const kept = `${keepCover.name}(${found}, ${uv}, ${size})`;
        // Babylon drops a semicolon that has a line to itself.
        return condition ? `(${either(condition, kept, found)})` : kept;
    });
}

/** A standard material that was left to choose its mode defines `ALPHABLEND` whether it blends or not. */
const isUnblended =
    "!defined(ALPHABLEND) || !defined(ALPHAFROMDIFFUSE) && !defined(ALPHAFROMALBEDO) && !defined(OPACITY)";

function finish(source: string, { stage, isWgsl, isLit }: IShaderStage): string {
    const isTested = isLit ? `defined(ALPHATEST) && (${isUnblended})` : "defined(ALPHATEST) || defined(ALPHATESTVALUE)";
    const samplers = ["albedoSampler", "diffuseSampler", "opacitySampler"];
    return stage === "vertex" ? source : keepCoverOf(source, isWgsl, samplers, isTested);
}

/** Lets alpha-tested leaves cover as much from afar as from near by, in every pass. */
export const coverLook: IScatterLook = {
    key: "Cover",
    code: (isWgsl) => ({
        uniforms: [],
        samplers: [],
        vertex: { declarations: "" },
        fragment: { declarations: declarer(isWgsl)("", [keepCover]) },
        finish,
    }),
    bind() {},
};
