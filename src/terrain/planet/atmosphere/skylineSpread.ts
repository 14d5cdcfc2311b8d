import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";

const name = "clipmapSkylineSpread";

const glsl = `
uniform highp sampler2D textureSampler;
float depthAt(int x, int y) {
    ivec2 at = clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), textureSize(textureSampler, 0) - 1);
    return texelFetch(textureSampler, at, 0).r;
}
void main() {
    float own = depthAt(0, 0);
    float beside = min(min(depthAt(-1, 0), depthAt(1, 0)), min(depthAt(0, -1), depthAt(0, 1)));
    gl_FragColor = vec4(own < 1.0 ? own : beside, 0.0, 0.0, 1.0);
}`;

const wgsl = `
var textureSampler: texture_2d<f32>;
fn depthAt(x: i32, y: i32) -> f32 {
    let last = vec2i(textureDimensions(textureSampler)) - 1;
    return textureLoad(textureSampler, clamp(vec2i(fragmentInputs.position.xy) + vec2i(x, y), vec2i(0), last), 0).r;
}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
    let own = depthAt(0, 0);
    let beside = min(min(depthAt(-1, 0), depthAt(1, 0)), min(depthAt(0, -1), depthAt(0, 1)));
    fragmentOutputs.color = vec4f(select(beside, own, own < 1.0), 0.0, 0.0, 1.0);
}`;

/**
 * Spreads a depth texture by a pixel into the sky. With antialiasing, ground shows in pixels whose middles are sky, and
 * would get no haze there: a dark dotted line along the horizon.
 */
export function createSkylineSpread(engine: AbstractEngine): PostProcess {
    ShaderStore.ShadersStore[`${name}FragmentShader`] = glsl;
    ShaderStore.ShadersStoreWGSL[`${name}FragmentShader`] = wgsl;
    return new PostProcess(name, name, {
        engine,
        size: 1,
        textureType: Constants.TEXTURETYPE_FLOAT,
        textureFormat: Constants.TEXTUREFORMAT_R,
        shaderLanguage: engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    });
}
