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
