import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Box } from "../../core/box.js";
import type { StackLayout } from "../../core/stackLayout.js";
import type { IStackNames } from "../../shaders/stackState.js";
import { GpuTexture } from "../gpuTexture.js";
import type { IStackTextures } from "../stackTextures.js";

/** All of a cache's levels in one array texture, packed as slopes are, one plane after another. */
export class CacheTextures implements IStackTextures {
    public readonly stack: GpuTexture;
    public readonly pyramid = null;
    public readonly bytesPerTexel: number;
    public draw!: (level: number, chunk: Box) => void;

    /** How many layers later than usual the pyramid is. */
    private readonly shift: number;
    private wrapper: RenderTargetWrapper | null = null;
    private readonly stopWatching: () => void;

    /** @param twin as for `StackTextures` */
    public constructor(
        name: string,
        private readonly scene: Scene,
        private readonly layout: StackLayout,
        planes: number,
        twin?: CacheTextures | "first",
    ) {
        const { size, depth, packedLayers, format } = layout;
        const first = twin === "first" ? undefined : twin;
        const layers = twin ? 2 * packedLayers - depth : packedLayers;
        const options = { size, format: format.texel, layers: planes * layers, isFiltered: true };
        this.shift = first ? packedLayers - depth : 0;
        this.stack = first?.stack ?? new GpuTexture(`${name} stack`, scene, options);
        this.bytesPerTexel = this.stack.bytes / (size * size * layers);
        // Babylon would rebuild the target with a texture of its own making.
        const observer = scene.getEngine().onContextLostObservable.add(() => this.dropTarget());
        this.stopWatching = () => observer.remove(true);
    }

    public get bytes(): number {
        return this.shift ? 0 : this.stack.bytes;
    }

    public get target(): RenderTargetWrapper {
        const [width, height] = [this.layout.size, this.layout.size];
        const colorAttachment = this.stack.texture.getInternalTexture()!;
        return (this.wrapper ??= this.scene
            .getEngine()
            .createRenderTargetTexture(
                { width, height, layers: colorAttachment.depth },
                { colorAttachment, generateDepthBuffer: false },
            ));
    }

    public layerOf(level: number, plane: number): number {
        const { depth, packedLayers } = this.layout;
        return plane * packedLayers + Math.min(level, packedLayers - 1) + (level < depth ? 0 : this.shift);
    }

    public createOutput(count: (bytes: number) => void): ReturnType<IStackTextures["createOutput"]> {
        return {
            draw: (level, chunk) => {
                this.draw(level, chunk);
                count(chunk.cellCount * this.bytesPerTexel);
            },
        };
    }

    public bind(effect: Effect, names: IStackNames): void {
        effect.setTexture(names.stack, this.stack.texture);
    }

    public dispose(): void {
        this.stopWatching();
        this.dropTarget();
        if (!this.shift) {
            this.stack.dispose();
        }
    }

    private dropTarget(): void {
        // On its own, the target would take the texture with it.
        this.wrapper?.setTextures(null);
        this.wrapper?.dispose();
        this.wrapper = null;
    }
}
