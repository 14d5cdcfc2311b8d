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
    /** How far it may move a vertex, in the mesh's units. */
    readonly reach?: number;
}
