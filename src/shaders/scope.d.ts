// For the `.glsl.ts` files, which only the build runs: see scripts/shaders. All else imports from `generated`.
import type { IShaderFunction } from "./shaderFunction.js";

/**
 * Gives a tag for templates of GLSL, which derives their WGSL and their needs. A template may use the names that `imports`
 * declare, and those of the tag's earlier templates. A function that is put into it stands for its name.
 */
export function scope(
    ...imports: IShaderFunction[]
): (strings: TemplateStringsArray, ...values: (string | number | IShaderFunction)[]) => IShaderFunction;

/** A declaration, or the GLSL of some, that is in scope but no need: the caller declares it, perhaps under another prefix. */
export function given(declaration: IShaderFunction | string, prefix?: string): IShaderFunction;
