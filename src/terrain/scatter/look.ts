import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { IDisplacementCode } from "../../shaders/displacement.js";

/** Shader code that follows an instance's own: it may move the instance's vertices, and change its pixels. */
export interface IScatterLook {
    /** One word, which differs wherever `code` does. */
    readonly key: string;
    /** Its vertex statements have `clipmapInstance`, and may change `clipmapWorld`, the instance's matrix. */
    code(isWgsl: boolean, isLit: boolean): IDisplacementCode;
    /** Called before each pass's draws. */
    bind(effect: Effect): void;
}

/** Runs several pieces of code in turn. Where they give the same expression, the last counts. */
export function joinCode(codes: readonly IDisplacementCode[]): IDisplacementCode {
    const join = <T extends IDisplacementCode["vertex" | "fragment"]>(stages: T[]): T =>
        Object.assign({}, ...stages, {
            declarations: stages.map((stage) => stage?.declarations ?? "").join(""),
            statements: stages.map((stage) => stage?.statements ?? "").join("\n"),
        });
    return {
        uniforms: codes.flatMap(({ uniforms }) => uniforms),
        samplers: codes.flatMap(({ samplers }) => samplers),
        vertex: join(codes.map(({ vertex }) => vertex)),
        fragment: join(codes.map(({ fragment }) => fragment)),
        finish: (source, host) => codes.reduce((text, code) => code.finish?.(text, host) ?? text, source),
    };
}
