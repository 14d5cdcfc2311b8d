import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { IDisplacementCode } from "../../shaders/displacement.js";

/** What moves a mesh's vertices in its shader, described once for all of Babylon's shaders. */
export interface IDisplacement {
    /** One word, which differs wherever `code` does. */
    readonly key: string;
    /** @param isLit whether the shader is a material's, which has a use for a pixel's `normal` and `tint` */
    code(isWgsl: boolean, isLit: boolean): IDisplacementCode;
    /** Called before each draw, in every pass. */
    bind(effect: Effect): void;
    /** For a mesh that takes several draws a pass, each bound anew. */
    readonly forEachPart?: (draw: () => void) => void;
    /** For a mesh whose graphs do not bring their own code: puts it into one, as its shader is made. */
    readonly graft?: (material: NodeMaterial) => void;
}

export const displacedDefine = "CLIPMAP_DISPLACED";

/** Whether a shader has been given a displacement's code. */
export const isDisplaced = (effect: Effect): boolean => effect.defines.includes(displacedDefine);
