/**
 * A function, a type, a uniform or a texture, written once in each shading language. A stage declares only those that it
 * needs, because devices count a stage's uniforms and textures whether it reads them or not.
 *
 * A name that starts with `$` belongs to one clipmap: the `$` is replaced by that clipmap's prefix in the shader, so
 * that each clipmap has its own copy, reading its own textures and its own `$State` array.
 */
export interface IShaderFunction {
    readonly name: string;
    /** What must be declared before this. */
    readonly needs?: readonly IShaderFunction[];
    /** For what the CPU binds. */
    readonly role?: "uniform" | "texture";
    /** Set by `onlyIf`. */
    readonly isConditional?: boolean;
    readonly glsl: string;
    readonly wgsl: string;
}

/** A pixel's integers have 16 bits on many phones unless told otherwise, which Babylon does only after our code. */
export const wideIntegers: IShaderFunction = { name: "clipmapPrecision", glsl: "precision highp int;", wgsl: "" };

export function uniformArray(name: string, length: number, type: "float" | "int" = "float"): IShaderFunction {
    const [glsl, wgsl] = type === "int" ? ["ivec4", "vec4i"] : ["vec4", "vec4f"];
    return {
        name,
        role: "uniform",
        glsl: `uniform ${glsl} ${name}[${length}];`,
        wgsl: `uniform ${name}: array<${wgsl}, ${length}>;`,
    };
}

/** Babylon's own declarations are too coarse for heights, and always add a sampler. */
export function texture(name: string, shape: "2d" | "2d_array" | "3d", hasSampler: boolean): IShaderFunction {
    const glslType = { "2d": "sampler2D", "2d_array": "sampler2DArray", "3d": "sampler3D" }[shape];
    return {
        name,
        role: "texture",
        glsl: `uniform highp ${glslType} ${name};`,
        wgsl: `${hasSampler ? `var ${name}Sampler: sampler;\n` : ""}var ${name}: texture_${shape}<f32>;`,
    };
}

/** A declaration that exists only under a define. */
export function onlyIf(define: string, declaration: IShaderFunction): IShaderFunction {
    const guard = (code: string): string => `#ifdef ${define}\n${code}\n#endif`;
    return { ...declaration, isConditional: true, glsl: guard(declaration.glsl), wgsl: guard(declaration.wgsl) };
}

/** The one uniform array that belongs to no clipmap. It tells the ground's shape, where that is not a plane. */
export const shapeUniform = "clipmapShape";

/** Functions that take the place of those with their names, for ground that is not a plane. */
export type Substitutes = ReadonlyMap<string, IShaderFunction>;

/** Fills in the `$` of some code. In WGSL, uniform arrays are members of one structure. */
export function withPrefix(code: string, prefix: string, isWgsl: boolean): string {
    return (isWgsl ? code.replace(/(\$\w+|clipmapShape)\[/g, "uniforms.$&") : code).replaceAll("$", prefix);
}

/** A function and all that it needs, each before its first use. */
export function withNeeds(asked: IShaderFunction, substitutes?: Substitutes): IShaderFunction[] {
    const shaderFunction = substitutes?.get(asked.name) ?? asked;
    const needs = (shaderFunction.needs ?? []).flatMap((need) => withNeeds(need, substitutes));
    return [...new Set([wideIntegers, ...needs, shaderFunction])];
}

/** Gives a function that declares one prefix's functions in a stage, less those whose names it has declared. */
export function declarer(
    isWgsl: boolean,
    substitutes?: Substitutes,
): (prefix: string, functions: IShaderFunction[]) => string {
    const declared = new Set<string>();
    return (prefix, functions) => {
        const added = functions
            .flatMap((each) => withNeeds(each, substitutes))
            .filter(({ name }) => {
                const fullName = name.replace("$", prefix);
                return !declared.has(fullName) && declared.add(fullName);
            });
        return withPrefix(added.map((each) => `${isWgsl ? each.wgsl : each.glsl}\n`).join(""), prefix, isWgsl);
    };
}
