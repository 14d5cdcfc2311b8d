// Small pieces of shader text in either language, and changes to a stage of Babylon's whose last function is its main one.
import type { IShaderStage } from "../../../shaders/displacement.js";

export const constant = (isWgsl: boolean, type: string, name: string, value: string): string =>
    `${isWgsl ? "let" : type} ${name} = ${value};\n`;

export const varying = (isWgsl: boolean, size: number, name: string): string =>
    isWgsl ? `varying ${name}: vec${size}f;\n` : `varying vec${size} ${name};\n`;

/** What stands before a varying's name. */
export const passed = ({ isWgsl, stage }: Pick<IShaderStage, "isWgsl" | "stage">): string =>
    !isWgsl ? "" : stage === "vertex" ? "vertexOutputs." : "fragmentInputs.";

export const pixelPosition = (isWgsl: boolean): string => (isWgsl ? "fragmentInputs.position" : "gl_FragCoord");
export const clipPosition = (isWgsl: boolean): string => (isWgsl ? "vertexOutputs.position" : "gl_Position");

export const either = (condition: string, code: string, otherwise = ""): string =>
    `\n#if ${condition}\n${code}\n#else\n${otherwise}\n#endif\n`;

export const atEnd = (source: string, statements: string): string =>
    source.replace(/\}\s*$/, () => `\n${statements}\n}\n`);
