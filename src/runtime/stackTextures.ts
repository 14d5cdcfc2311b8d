import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { StackLayout } from "../core/stackLayout.js";
import type { IStackOutput } from "../core/stackWriter.js";
import type { IStackNames } from "../shaders/stackState.js";
import { GpuTexture } from "./gpuTexture.js";

/** Where a texture clipmap's levels lie on the GPU. */
export interface IStackTextures {
    readonly stack: GpuTexture;
    readonly pyramid: GpuTexture | null;
    readonly bytes: number;
    /** What writes them. `count` hears of the bytes. */
    createOutput(count: (bytes: number) => void): Omit<IStackOutput, "onError" | "onThrow">;
    bind(effect: Effect, names: IStackNames): void;
    dispose(): void;
}

/** The stack, the pyramid and, for heights, the slopes of a source whose samples are uploaded. */
export class StackTextures implements IStackTextures {
    public readonly stack: GpuTexture;
    public readonly pyramid: GpuTexture;

    private readonly slopes: GpuTexture | null;

    /** How many layers later than usual the pyramid's slopes are. */
    private readonly shift: number;

    /** @param twin for two that never hold the same level of the stack, and share it: the first, or `"first"` for that one */
    public constructor(
        name: string,
        scene: Scene,
        private readonly layout: StackLayout,
        hasSlopes: boolean,
        twin?: StackTextures | "first",
    ) {
        const { size, depth, isEndless, packedLayers } = layout;
        const format = layout.format.texel;
        const first = twin === "first" ? undefined : twin;
        this.shift = first ? packedLayers - depth : 0;
        this.stack = first?.stack ?? new GpuTexture(`${name} stack`, scene, { size, format, layers: depth });
        // Shaders name a pyramid even where there is none.
        this.pyramid = new GpuTexture(`${name} pyramid`, scene, { size: isEndless ? 1 : size, format });
        const slopeOptions = {
            size,
            format: "rg16f",
            layers: twin ? 2 * packedLayers - depth : packedLayers,
            isFiltered: true,
        } as const;
        this.slopes = hasSlopes ? (first?.slopes ?? new GpuTexture(`${name} slopes`, scene, slopeOptions)) : null;
    }

    public get bytes(): number {
        return this.pyramid.bytes + (this.shift ? 0 : this.stack.bytes + (this.slopes?.bytes ?? 0));
    }

    public createOutput(count: (bytes: number) => void): ReturnType<IStackTextures["createOutput"]> {
        const { stack, pyramid, slopes, shift } = this;
        const { depth } = this.layout;
        return {
            writeSlopes: slopes
                ? (layer, x, y, width, height, halves) => {
                      slopes.write(layer < depth ? layer : layer + shift, x, y, width, height, halves);
                      count(halves.byteLength);
                  }
                : undefined,
            write(level, x, y, width, height, samples) {
                (level < depth ? stack : pyramid).write(
                    level < depth ? level : level - depth,
                    x,
                    y,
                    width,
                    height,
                    samples,
                );
                count(samples.byteLength);
            },
        };
    }

    public bind(effect: Effect, names: IStackNames): void {
        if (this.slopes) {
            effect.setTexture(names.slopes, this.slopes.texture);
        }
        effect.setTexture(names.stack, this.stack.texture);
        effect.setTexture(names.pyramid, this.pyramid.texture);
    }

    public dispose(): void {
        [this.pyramid, ...(this.shift ? [] : [this.stack, this.slopes])].forEach((texture) => texture?.dispose());
    }
}
