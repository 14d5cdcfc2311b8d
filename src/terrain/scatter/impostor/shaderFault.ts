import type { WebGPUPipelineContext } from "@babylonjs/core/Engines/WebGPU/webgpuPipelineContext.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";

/** What is known of a shader: why it cannot be had, `null` if it can, or `undefined` until its compiler has said. */
export type Verdict = string | null | undefined;

const verdicts = new WeakMap<GPUShaderModule, Verdict>();

export function faultOfShader(effect: Effect | null | undefined): Verdict {
    if (!effect?.isReady()) {
        // Babylon keeps an error with its stack.
        return (effect?.allFallbacksProcessed() && effect.getCompilationError().replace(/\s+at .*/s, "")) || undefined;
    }
    // On WebGPU, Babylon calls a shader ready with no word from the compiler.
    const { stages } = effect.getPipelineContext() as WebGPUPipelineContext;
    return stages ? firstFault([stages.vertexStage, stages.fragmentStage!].map(faultOfStage)) : null;
}

export const firstFault = (all: readonly Verdict[]): Verdict =>
    all.find(Boolean) ?? (all.includes(undefined) ? undefined : null);

function faultOfStage({ module }: GPUProgrammableStage): Verdict {
    if (!verdicts.has(module)) {
        verdicts.set(module, undefined);
        module.getCompilationInfo().then(
            ({ messages }) => verdicts.set(module, messages.find(({ type }) => type === "error")?.message ?? null),
            (thrown) => verdicts.set(module, String(thrown)),
        );
    }
    return verdicts.get(module);
}
