import { normalOr, readByTexels, readFiltered, toDepth, toVolume } from "./generated/volume.js";
import { texture, uniformArray, type IShaderFunction } from "./shaderFunction.js";
import { levelTexture, volumeStateLength, type IVolumeLayout } from "./volume.js";

/** Reads a level at a texel. It is put together as a shader is built, as each level is a texture of its own. */
export function readLevel({ levels, isFiltered }: IVolumeLayout): IShaderFunction {
    const names = Array.from({ length: levels }, (_, level) => levelTexture(level));
    const choose = (read: (name: string) => string): string =>
        names
            .map((name, level) => {
                const statement = `return ${read(name)};`;
                return level < levels - 1 ? `if (level == ${level}) { ${statement} }` : statement;
            })
            .join("\n");
    const tap = isFiltered
        ? {
              name: "$Filter",
              glsl: `vec4 $Filter(int level, vec3 at) {\n${choose((name) => `textureLod(${name}, at, 0.0)`)}\n}`,
              wgsl: `fn $Filter(level: i32, at: vec3f) -> vec4f {\n${choose((name) => `textureSampleLevel(${name}, $Level0Sampler, at, 0.0)`)}\n}`,
          }
        : {
              name: "$Fetch",
              glsl: `vec4 $Fetch(int level, ivec3 at) {\n${choose((name) => `texelFetch(${name}, at, 0)`)}\n}`,
              wgsl: `fn $Fetch(level: i32, at: vec3i) -> vec4f {\n${choose((name) => `textureLoad(${name}, at, 0)`)}\n}`,
          };
    const textures = names.map((name, level) => texture(name, "3d", level === 0 && isFiltered));
    const needs = [uniformArray("$State", volumeStateLength(levels)), ...textures, tap];
    return { ...(isFiltered ? readFiltered : readByTexels), needs };
}

export const volumeFunctions = { normalOr, readLevel, toDepth, toVolume };
