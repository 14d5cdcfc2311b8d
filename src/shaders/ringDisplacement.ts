import { sampleColor } from "./generated/areas.js";
import type { IDisplacementCode } from "./displacement.js";
import { sampleHeight } from "./generated/heights.js";
import { holeNames, isHole } from "./holes.js";
import { pixelFootprint } from "./generated/lookup.js";
import { fromWorld, toWorld } from "./generated/mapping.js";
import { heightNormal } from "./generated/normals.js";
import { ringPixelLevel, ringUV } from "./generated/rings.js";
import { ringNames } from "./rings.js";
import { declarer, type IShaderFunction } from "./shaderFunction.js";
import { stackNames } from "./stackState.js";
import { morphedVertex } from "./generated/terrain.js";

const [rings, heights, imagery] = ["clipmapRings", "clipmapHeights", "clipmapImagery"];

export const displacementNames = {
    rings: ringNames(rings),
    heights: stackNames(heights),
    imagery: stackNames(imagery),
};

/** The ground's normal in the pixel at a world position. */
const pixelNormal: IShaderFunction = {
    name: "$PixelNormal",
    needs: [fromWorld, heightNormal],
    glsl: `vec3 $PixelNormal(vec3 point) { return $Normal($FromWorld(point), ${rings}PixelLevel(), 0.0).xyz; }`,
    wgsl: `fn $PixelNormal(point: vec3f) -> vec3f { return $Normal($FromWorld(point), ${rings}PixelLevel(), 0.0).xyz; }`,
};

/** The imagery's colour in the pixel at a world position. */
const pixelColor: IShaderFunction = {
    name: "$PixelColor",
    needs: [fromWorld, pixelFootprint, sampleColor],
    glsl: `
vec3 $PixelColor(vec3 point) {
    vec2 q = $FromWorld(point);
    vec4 area = $Footprint(q);
    return $Sample(q, area.w, area.xyz).rgb;
}`,
    wgsl: `
fn $PixelColor(point: vec3f) -> vec3f {
    let q = $FromWorld(point);
    let area = $Footprint(q);
    return $Sample(q, area.w, area.xyz).rgb;
}`,
};

/** What the terrain block does, for a shader that is not a graph's. */
export function ringCode(isWgsl: boolean, has: Record<"normals" | "imagery" | "holes", boolean>): IDisplacementCode {
    const [inVertex, inPixel] = [declarer(isWgsl), declarer(isWgsl)];
    const stacks = [displacementNames.heights, displacementNames.imagery];
    const at = "clipmapVertex.xy, clipmapVertex.z + clipmapVertex.w";
    return {
        uniforms: [
            ...stacks.flatMap(({ state, fades }) => [state, fades]),
            ...Object.values(displacementNames.rings),
            holeNames.grid,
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
                (has.holes ? `#define CLIPMAP_HOLES\n${inPixel(holeNames.prefix, [isHole])}` : ""),
            normal: has.normals && `${heights}PixelNormal`,
            tint: has.imagery && `${imagery}PixelColor`,
            isCut: has.holes && `${holeNames.prefix}At`,
        },
    };
}
