import type { IShaderFunction } from "../shaderFunction.js";
import { levelTexture, readLevel, toVolume, volumeStateLength, type IVolumeLayout } from "../volume.js";
import { fieldGradient, traceField } from "./read.js";
import { fieldOcclusion, fieldShadow } from "./shade.js";

const inWorld: IShaderFunction = {
    name: "$Distance",
    needs: [toVolume, fieldGradient, traceField, fieldShadow, fieldOcclusion],
    glsl: `
float $Distance(vec3 position) {
    return $DistanceAt($FromWorld(position)).x;
}
vec3 $Gradient(vec3 position) {
    return $GradientAt($FromWorld(position));
}
vec2 $Trace(vec3 origin, vec3 direction, float maxDistance, int maxSteps) {
    return $TraceFrom($FromWorld(origin), normalize(direction), maxDistance, maxSteps);
}`,
    wgsl: `
fn $Distance(position: vec3f) -> f32 {
    return $DistanceAt($FromWorld(position)).x;
}
fn $Gradient(position: vec3f) -> vec3f {
    return $GradientAt($FromWorld(position));
}
fn $Trace(origin: vec3f, direction: vec3f, maxDistance: f32, maxSteps: i32) -> vec2f {
    return $TraceFrom($FromWorld(origin), normalize(direction), maxDistance, maxSteps);
}`,
};

/** A compute shader's bindings, in order: the state, the levels, and the sampler if there is one. */
export function computeBindings({ levels, isFiltered }: IVolumeLayout): string[] {
    return [
        "$State",
        ...Array.from({ length: levels }, (_, level) => levelTexture(level)),
        ...(isFiltered ? ["$Level0Sampler"] : []),
    ];
}

/** The declarations and functions by which a hand-written shader reads a field. A `group` makes it for compute. */
export function fieldInclude(layout: IVolumeLayout, prefix: string, language: "glsl" | "wgsl", group?: number): string {
    const length = volumeStateLength(layout.levels);
    const declare = (name: string, binding: number): string => {
        const isSampler = binding > layout.levels;
        if (language === "glsl") {
            return binding === 0
                ? `uniform vec4 ${name}[${length}];`
                : isSampler
                  ? ""
                  : `uniform highp sampler3D ${name};`;
        }
        const type = binding === 0 ? `array<vec4f, ${length}>` : isSampler ? "sampler" : "texture_3d<f32>";
        return group === undefined
            ? `${binding === 0 ? "uniform" : "var"} ${name}: ${type};`
            : `@group(${group}) @binding(${binding}) var${binding === 0 ? "<storage, read>" : ""} ${name}: ${type};`;
    };
    const withNeeds = (each: IShaderFunction): IShaderFunction[] => [...(each.needs ?? []).flatMap(withNeeds), each];
    const functions = [...new Set([readLevel(layout), ...withNeeds(inWorld)])].map((each) => each[language]).join("");
    const state = language === "wgsl" && group === undefined ? "uniforms.$State" : "$State";
    const code = `${computeBindings(layout).map(declare).join("\n")}${functions.replaceAll("$State", state)}\n`;
    return code.replaceAll("$", prefix);
}
