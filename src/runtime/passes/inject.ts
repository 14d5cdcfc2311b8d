import { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IDisplacementCode, IShaderStage } from "../../shaders/displacement.js";
import { ClipmapManager } from "../clipmapManager.js";

/** In a PBR material, and in a graph with its block. */
export const albedoPlace = /= ?albedoOpacityOut\.surfaceAlbedo;/;

/** Every place in Babylon's shaders that is counted on, in either language. */
const places = {
    "main function": /void main\([^{]*\{|@(?:vertex|fragment)\s+fn main\([^{]*\{/,
    "world matrix": /finalPreviousWorld=[\w.]*previousWorld;\s*#endif\s*#endif/,
    "pixel's normal": /normalW(?:: vec3f)?=normalize\([\w.]*vNormalW\);/,
    "surface's albedo": albedoPlace,
    "surface's colour": /#define CUSTOM_FRAGMENT_UPDATE_DIFFUSE/,
    "lit colour": /#define CUSTOM_FRAGMENT_BEFORE_FOG/,
    "colour output": /gl_FragColor|fragmentOutputs\.color/g,
};

export interface IHost extends IShaderStage {
    readonly scene: Scene;
}

/** Replaces a place in a shader. Throws, and reports, if it is not there. */
export function rewrite(
    host: IHost,
    source: string,
    place: keyof typeof places,
    by: (found: string) => string,
): string {
    if (source.search(places[place]) < 0) {
        const error = new Error(
            `The ${host.stage} shader "${host.name}" has no ${place} where babylon-clipmaps expects it, so terrains and ` +
                `scatters cannot be drawn with it. If your app or a plugin changes that shader, undo that. Otherwise use ` +
                `a version of Babylon.js that the library supports, in place of ${AbstractEngine.Version}.`,
        );
        ClipmapManager.Get(host.scene)._report(error);
        throw error;
    }
    return source.replace(places[place], by);
}

/** Puts a displacement into a shader whose includes are resolved. */
export function inject(host: IHost, source: string, { vertex, fragment, finish }: IDisplacementCode): string {
    const { stage, isWgsl, isLit } = host;
    const add = (place: keyof typeof places, code: string | false | undefined, before = ""): void => {
        source =
            code || before ? rewrite(host, source, place, (found) => `${before}\n${found}\n${code || ""}\n`) : source;
    };
    const set = (name: string, value: string | undefined, ...defines: string[]): string => {
        const condition = defines.map((define) => `defined(${define})`).join(" || ");
        return !value ? "" : condition ? `#if ${condition}\n${name} = ${value};\n#endif\n` : `${name} = ${value};\n`;
    };
    // A material's shader passes the position on already.
    const addsVarying = !isLit && !!fragment?.isCut;
    const varying = addsVarying ? `varying ${isWgsl ? "vClipmapPosition: vec3f" : "vec3 vClipmapPosition"};\n` : "";
    const vec4 = isWgsl ? "vec4f" : "vec4";

    if (stage === "vertex") {
        const identity = isWgsl ? "mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)" : "mat4(1.0)";
        const passed = addsVarying ? `(finalWorld * ${vec4}(positionUpdated, 1.0)).xyz` : undefined;
        add("main function", "", varying + vertex.declarations);
        add(
            "world matrix",
            `${vertex.statements ?? ""}\n` +
                // A local position in float32 would lose its precision far from the origin.
                set("finalWorld", vertex.matrix ?? identity) +
                set("finalPreviousWorld", "finalWorld", ...velocities) +
                set("positionUpdated", vertex.position) +
                set("normalUpdated", vertex.normal, "NORMAL", "HAS_NORMAL_ATTRIBUTE") +
                set("uvUpdated", vertex.uv, "UV1") +
                set(`${isWgsl ? "vertexOutputs." : ""}vClipmapPosition`, passed),
        );
    } else if (fragment) {
        const { declarations, statements, isCut, normal, tint, overlay } = fragment;
        const position = `${isWgsl ? "fragmentInputs." : ""}${isLit ? "vPositionW" : "vClipmapPosition"}`;
        add(
            "main function",
            (statements ?? "") + (isCut ? `if (${isCut}(${position})) { discard; }` : ""),
            varying + declarations,
        );
        add("pixel's normal", normal && `normalW = ${normal}(${position});`);
        const over = `${overlay}(${position})`;
        if (source.includes("albedoOpacityOut")) {
            // What is added later goes in front.
            add("surface's albedo", overlay && `surfaceAlbedo = clipmapOverAlbedo(surfaceAlbedo, ${over});`);
            add(
                "surface's albedo",
                tint && `surfaceAlbedo *= toLinearSpace${isWgsl ? "Vec3" : ""}(${tint}(${position}));`,
            );
        } else {
            // A material that glows in place of being lit shows its overlays as brightly, but in their own colours.
            const light = "min(diffuseBase + max(emissiveColor.r, max(emissiveColor.g, emissiveColor.b)), vec3(1.0))";
            add("surface's colour", tint && `diffuseColor *= ${tint}(${position});`);
            add("lit colour", overlay && `color = clipmapOverLit(color, ${over}, ${light});`);
        }
    }
    return finish?.(source, host) ?? source;
}

const velocities = ["VELOCITY", "VELOCITY_LINEAR"].flatMap((define) => [define, `PREPASS_${define}`]);
