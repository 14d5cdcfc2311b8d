import type { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import { albedoPlace } from "../runtime/passes/inject.js";
import { overAlbedo, overlayColor, overLit } from "../shaders/generated/overlays.js";
import { overlayNames } from "../shaders/overlays.js";
import { Type, type BlockCode } from "./blockCode.js";

/**
 * Has any graph draw its terrain's overlays: over the albedo of a PBR block, and else over the finished colour, before fog
 * and under the light that the graph has gathered.
 */
export function emitOverlays(fragment: BlockCode, point: string): void {
    const code = fragment.withPrefix(overlayNames.prefix).under(overlayNames.define, { isCounted: false });
    const color = code.call(overlayColor, point);
    const albedo = `surfaceAlbedo = ${code.call(overAlbedo, "surfaceAlbedo", color)};`;
    code.declare(overLit);
    code.rewriteAtEnd((source) => {
        const { attachedBlocks } = code.state.sharedData.nodeMaterial;
        const fog = attachedBlocks.find((block) => block.getClassName() === "FogBlock") as FogBlock | undefined;
        const [fogged, clear] = [fog?.output, fog?.input].map((port) => port?.associatedVariableName);
        const either = (overlaid: string, plain: string): string =>
            `\n#ifdef ${overlayNames.define}\n${overlaid}\n#else\n${plain}\n#endif\n`;
        const white = code.make(Type.Vector3, 1);
        const lit = (under: string, at: number): string =>
            code.call(overLit, under, color, /\bdiffuseBase\b/.test(source.slice(0, at)) ? "diffuseBase" : white);
        if (albedoPlace.test(source)) {
            return source.replace(albedoPlace, (found) => found + either(albedo, ""));
        }
        if (fogged) {
            const under = code.make(Type.Vector4, `${clear}.rgb`, 1);
            return source.replace(new RegExp(`^.*\\b${fogged}\\b[^=\\n]*=.*`, "gm"), (line, at: number) =>
                either(line.replace(`${clear}.rgb`, `${lit(under, at)}.rgb`), line),
            );
        }
        return source.replace(
            /^(gl_FragColor|fragmentOutputsColor) += (?!to\w+Space)(.*);$/gm,
            (line, name, under, at) => either(`${name} = ${lit(under, at)};`, line),
        );
    });
}
