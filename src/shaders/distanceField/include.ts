import { withNeeds } from "../shaderFunction.js";
import { levelTexture, volumeStateLength, type IVolumeLayout } from "../volume.js";
import { readLevel } from "../volumeLevels.js";
import { inWorld } from "./generated/inWorld.js";
import { fieldOcclusion, fieldShadow } from "./generated/shade.js";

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
    const all = new Set([readLevel(layout), inWorld, fieldShadow, fieldOcclusion].flatMap((each) => withNeeds(each)));
    const functions = [...all].map((each) => (each.role ? "" : `\n${each[language]}`)).join("");
    const state = language === "wgsl" && group === undefined ? "uniforms.$State" : "$State";
    const code = `${computeBindings(layout).map(declare).join("\n")}${functions.replaceAll("$State", state)}\n`;
    return code.replaceAll("$", prefix);
}
