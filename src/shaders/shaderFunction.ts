/**
 * A function, or a type, written once in each shading language.
 *
 * A name that starts with `$` belongs to one clipmap: the `$` is replaced by that clipmap's prefix in the shader, so
 * that each clipmap has its own copy, reading its own textures and its own `$State` array.
 */
export interface IShaderFunction {
    readonly name: string;
    /** What must be declared before this. */
    readonly needs?: readonly IShaderFunction[];
    readonly glsl: string;
    readonly wgsl: string;
}

/** Fills in the `$` of some code. In WGSL, uniforms are members of one structure. */
export function withPrefix(code: string, prefix: string, isWgsl: boolean): string {
    return code.replaceAll("$State", isWgsl ? "uniforms.$State" : "$State").replaceAll("$", prefix);
}

/** A function and all that it needs, each before its first use. */
export function withNeeds(shaderFunction: IShaderFunction): IShaderFunction[] {
    return [...new Set([...(shaderFunction.needs ?? []).flatMap(withNeeds), shaderFunction])];
}

export function stateDeclaration(prefix: string, length: number, isWgsl: boolean): string {
    return isWgsl ? `uniform ${prefix}State: array<vec4f, ${length}>;\n` : `uniform vec4 ${prefix}State[${length}];\n`;
}

/** Gives a function that declares one prefix's state and functions in a stage, less those that it has declared before. */
export function declarer(isWgsl: boolean): (prefix: string, length: number, functions: IShaderFunction[]) => string {
    const declared = new Set<string>();
    return (prefix, length, functions) => {
        const sources = functions
            .flatMap(withNeeds)
            .map((each) => withPrefix(isWgsl ? each.wgsl : each.glsl, prefix, isWgsl));
        const fresh = sources.filter((source) => !declared.has(source) && declared.add(source));
        return stateDeclaration(prefix, length, isWgsl) + fresh.join("\n") + "\n";
    };
}

export type TextureShape = "2d" | "2d_array" | "3d";

/** Babylon's own declarations are too coarse for heights, and always add a sampler. */
export function textureDeclaration(name: string, shape: TextureShape, hasSampler: boolean, isWgsl: boolean): string {
    const glslType = { "2d": "sampler2D", "2d_array": "sampler2DArray", "3d": "sampler3D" }[shape];
    return isWgsl
        ? `${hasSampler ? `var ${name}Sampler: sampler;\n` : ""}var ${name}: texture_${shape}<f32>;\n`
        : `uniform highp ${glslType} ${name};\n`;
}
