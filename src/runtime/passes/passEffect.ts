import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IDisplacementCode } from "../../shaders/displacement.js";
import { displacedDefine } from "./displacement.js";
import { inject, type IHost } from "./inject.js";

/** A displacement's code, with what more it takes to bring a whole shader along. */
export interface IPassCode extends IDisplacementCode {
    readonly attributes?: readonly string[];
    readonly defines?: string;
    beforeIncludes?(host: IHost, source: string): string;
    afterIncludes?(source: string): string;
}

/** A copy of a pass's stock shader with a displacement in it. The pass sets its uniforms as it would the original's. */
export function createPassEffect(stock: Effect, scene: Scene, key: string, code: IPassCode): Effect {
    const { shaderLanguage } = stock;
    const name = String(stock.name);
    const host = { name, scene, isWgsl: shaderLanguage === ShaderLanguage.WGSL, isLit: false };
    const sourceOf = (stage: string, kind: string): string => {
        const source = ShaderStore.GetShadersStore(shaderLanguage)[`${name}${kind}Shader`];
        return code.beforeIncludes?.({ ...host, stage }, source) ?? source;
    };
    const token = `${name}_${key}`;
    const sources = {
        spectorName: token,
        vertexToken: token,
        fragmentToken: token,
        // Read late, as Babylon may still be importing them.
        get vertexSource(): string {
            return sourceOf("vertex", "Vertex");
        },
        get fragmentSource(): string {
            return sourceOf("fragment", "Pixel");
        },
    };
    const join = (own: string[], added: readonly string[] = []): string[] => [...new Set([...own, ...added])];
    const engine = scene.getEngine();
    return engine.createEffect(
        sources,
        {
            attributes: join(stock.getAttributesNames(), code.attributes),
            uniformsNames: join(stock.getUniformNames(), code.uniforms),
            uniformBuffersNames: stock.getUniformBuffersNames(),
            samplers: join(stock.getSamplers(), code.samplers),
            defines: `${stock.defines}\n#define ${displacedDefine}\n${code.defines ?? ""}`,
            indexParameters: { maxSimultaneousLights: 0, ...stock.getIndexParameters() },
            shaderLanguage,
            fallbacks: null,
            onCompiled: null,
            onError: null,
            extraInitializationsAsync: stock.isReady() ? undefined : async () => void (await stock.whenCompiledAsync()),
            processCodeAfterIncludes: (stage, source) =>
                inject({ ...host, stage }, code.afterIncludes?.(source) ?? source, code),
        },
        engine,
    );
}
