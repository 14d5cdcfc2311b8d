import type { IDisplacementCode, IShaderStage } from "../../../shaders/displacement.js";
import {
    cardAlbedo,
    cardCorner,
    cardLead,
    cardNormal,
    cardRelief,
    cardTexel,
    cardTurn,
} from "../../../shaders/impostor/generated/card.js";
import { lookPrefixes } from "../../../shaders/looks/names.js";
import { declarer } from "../../../shaders/shaderFunction.js";
import { albedoPlace, rewrite, type IHost } from "../../../runtime/passes/inject.js";
import { atEnd, constant, either, passed, pixelPosition, varying } from "../looks/shaderText.js";
import { castAtDepth, receiveAtDepth } from "./cardShadows.js";

const prefix = lookPrefixes.impostor;
export const impostorNames = { state: `${prefix}State`, atlas: `${prefix}Atlas` };

/** Turns a quad, whose corners are at x and y of ±1, to the eye or the light, and gives its pixels what was baked. */
export function cardCode(isWgsl: boolean, isLit: boolean): IDisplacementCode {
    const varyings = varying(isWgsl, 4, "vClipmapSpots") + varying(isWgsl, 4, "vClipmapRest");
    const [to, from] = ["vertex", "fragment"].map((stage) => passed({ isWgsl, stage }));
    const texel = `${prefix}Texel(${from}vClipmapSpots, ${from}vClipmapRest, ${pixelPosition(isWgsl)}.xy)`;
    return {
        uniforms: [impostorNames.state],
        samplers: [impostorNames.atlas],
        vertex: {
            declarations: varyings + declarer(isWgsl)(prefix, [cardCorner, cardLead, cardTurn]),
            statements:
                constant(isWgsl, "mat4", "clipmapCard", `${prefix}Corner(clipmapWorld, positionUpdated.xy)`) +
                `positionUpdated = clipmapCard[0].xyz;\n${to}vClipmapSpots = clipmapCard[1];\n${to}vClipmapRest = clipmapCard[2];\n`,
            matrix: `${prefix}Lead(clipmapWorld)`,
        },
        fragment: {
            declarations: varyings + declarer(isWgsl)(prefix, [cardTexel, cardAlbedo, cardRelief, cardNormal]),
            statements:
                constant(isWgsl, "vec4", "clipmapTexel", texel) +
                constant(isWgsl, "vec4", "clipmapAlbedo", `${prefix}Albedo(clipmapTexel)`) +
                "if (clipmapAlbedo.a < 0.5) { discard; }\n" +
                constant(isWgsl, "vec4", "clipmapRelief", `${prefix}Relief(clipmapTexel)`),
        },
        finish: isLit ? shade : (source, host) => (host.name === "shadowMap" ? castAtDepth(source, host) : source),
    };
}

/** A standard material that no light reaches has no normal. */
const hasNormal = "defined(NORMAL)";

/** The normal's varying carries the instance's rotation, as WebGPU has none to spare. */
function shade(source: string, stage: IShaderStage): string {
    const host = stage as IHost;
    const turn = `${passed(host)}vNormalW`;
    if (host.stage === "vertex") {
        return atEnd(source, either(hasNormal, `${turn} = ${prefix}Turn(clipmapWorld);`));
    }
    // A standard material limits the light times its colour, and only then takes the texture's.
    const base = "baseColor = vec4(clipmapAlbedo.rgb / max(diffuseColor, vec3(0.001)), 1.0);";
    source = albedoPlace.test(source)
        ? rewrite(host, source, "surface's albedo", (found) => `${found}\nsurfaceAlbedo = clipmapAlbedo.rgb;`)
        : rewrite(host, source, "surface's colour", (found) => `${found}\n${base}`);
    source = rewrite(
        host,
        source,
        "pixel's normal",
        (found) => found + either(hasNormal, `normalW = ${prefix}Normal(clipmapRelief.xyz, ${turn});`),
    );
    return receiveAtDepth(source, host, `(viewDirectionW * (clipmapRelief.w * ${passed(host)}vClipmapRest.w))`);
}
