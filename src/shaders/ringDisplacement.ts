import { prefixes, type IDisplacementCode } from "./displacement.js";
import { sampleHeight } from "./generated/heights.js";
import { isHole } from "./generated/holes.js";
import { toWorld } from "./generated/mapping.js";
import { heightNormal } from "./generated/normals.js";
import { overAlbedo, overlayColor, overLit } from "./generated/overlays.js";
import { pixelColor, pixelNormal } from "./generated/pixels.js";
import { ringPixelLevel, ringUV } from "./generated/rings.js";
import { morphedVertex } from "./generated/terrain.js";
import { holeNames } from "./holes.js";
import { overlayNames } from "./overlays.js";
import { ringNames } from "./rings.js";
import { declarer, shapeUniform, type Substitutes } from "./shaderFunction.js";
import { stackNames } from "./stackState.js";

const { rings, heights, imagery } = prefixes;

export const displacementNames = {
    rings: ringNames(rings),
    heights: stackNames(heights),
    imagery: stackNames(imagery),
};

/** What the terrain block does, for a shader that is not a graph's. */
export function ringCode(
    isWgsl: boolean,
    has: Record<"normals" | "imagery" | "overlays" | "holes", boolean>,
    substitutes?: Substitutes,
): IDisplacementCode {
    const [inVertex, inPixel] = [declarer(isWgsl, substitutes), declarer(isWgsl, substitutes)];
    const stacks = [displacementNames.heights, displacementNames.imagery, overlayNames];
    const at = "clipmapVertex.xy, clipmapVertex.z + clipmapVertex.w";
    return {
        uniforms: [
            ...stacks.flatMap(({ state, fades }) => [state, fades]),
            ...Object.values(displacementNames.rings),
            holeNames.grid,
            overlayNames.opacity,
            shapeUniform,
        ],
        samplers: [...stacks.flatMap(({ stack, pyramid }) => [stack, pyramid]), stacks[0].slopes, holeNames.table],
        vertex: {
            declarations:
                inVertex(rings, [morphedVertex, toWorld, ringUV]) + inVertex(heights, [sampleHeight, heightNormal]),
            statements: `${isWgsl ? "let" : "vec4"} clipmapVertex = ${rings}MorphedVertex();`,
            position: `${rings}WorldPosition(clipmapVertex.xy, ${heights}Sample(${at}, vec3(0.0)).r).xyz`,
            normal: `${heights}Normal(${at}, 0.0).xyz`,
            uv: `${rings}UV(clipmapVertex.xy)`,
        },
        fragment: {
            declarations:
                (has.normals ? inPixel(rings, [ringPixelLevel]) + inPixel(heights, [pixelNormal]) : "") +
                (has.imagery ? inPixel(imagery, [pixelColor]) : "") +
                (has.overlays ? inPixel(overlayNames.prefix, [overlayColor, overLit, overAlbedo]) : "") +
                (has.holes ? `#define CLIPMAP_HOLES\n${inPixel(holeNames.prefix, [isHole])}` : ""),
            normal: has.normals && `${heights}PixelNormal`,
            tint: has.imagery && `${imagery}PixelColor`,
            overlay: has.overlays && `${overlayNames.prefix}Color`,
            isCut: has.holes && `${holeNames.prefix}At`,
        },
    };
}
