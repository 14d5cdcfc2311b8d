import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { StackLayout } from "../core/stackLayout.js";
import type { IStackOutput } from "../core/stackWriter.js";
import type { IStackNames } from "../shaders/stackState.js";
import { GpuTexture } from "./gpuTexture.js";

/** @internal Where a texture clipmap's levels lie on the GPU. */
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

    public constructor(
        name: string,
        scene: Scene,
        private readonly layout: StackLayout,
        hasSlopes: boolean,
    ) {
        const { size, depth, isEndless, packedLayers } = layout;
        const format = layout.format.texel;
        this.stack = new GpuTexture(`${name} stack`, scene, { size, format, layers: depth });
        // Shaders name a pyramid even where there is none.
        this.pyramid = new GpuTexture(`${name} pyramid`, scene, { size: isEndless ? 1 : size, format });
        const slopeOptions = { size, format: "rg16f", layers: packedLayers, isFiltered: true } as const;
        this.slopes = hasSlopes ? new GpuTexture(`${name} slopes`, scene, slopeOptions) : null;
    }

    public get bytes(): number {
        return this.stack.bytes + this.pyramid.bytes + (this.slopes?.bytes ?? 0);
    }

    public createOutput(count: (bytes: number) => void): ReturnType<IStackTextures["createOutput"]> {
        const { stack, pyramid, slopes } = this;
        const { depth } = this.layout;
        return {
            writeSlopes: slopes
                ? (layer, x, y, width, height, halves) => {
                      slopes.write(layer, x, y, width, height, halves);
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
        [this.stack, this.pyramid, this.slopes].forEach((texture) => texture?.dispose());
    }
}
