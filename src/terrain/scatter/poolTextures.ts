import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { pageLength, pageSide, placeLength, turnLength, type Pool } from "../../core/scatter/pool.js";
import { GpuTexture } from "../../runtime/gpuTexture.js";
import { scatterNames } from "../../shaders/scatter.js";

/** A pool's instances on the GPU, and the ground that is drawn under them. */
export class PoolTextures {
    public readonly size: number;
    public readonly places: GpuTexture;

    private readonly turns: GpuTexture;
    private readonly feet: GpuTexture;
    private wrapper: RenderTargetWrapper | null = null;
    private readonly stopWatching: () => void;

    public constructor(
        name: string,
        private readonly scene: Scene,
        private readonly pool: Pool,
    ) {
        const size = (this.size = pool.pagesPerSide * pageSide);
        this.places = new GpuTexture(`${name} places`, scene, { size, format: "rgba32f", layers: 1 });
        this.turns = new GpuTexture(`${name} turns`, scene, { size, format: "rgba16f", layers: 1 });
        this.feet = new GpuTexture(`${name} feet`, scene, { size, format: "rgba8", layers: 1 });
        // Babylon would rebuild the target with a texture of its own making.
        const observer = scene.getEngine().onContextLostObservable.add(() => this.dropTarget());
        this.stopWatching = () => observer.remove(true);
    }

    public get bytes(): number {
        return this.places.bytes + this.turns.bytes + this.feet.bytes;
    }

    /** What the feet are drawn into. */
    public get target(): RenderTargetWrapper {
        const size = { width: this.size, height: this.size, layers: 1 };
        const options = { colorAttachment: this.feet.texture.getInternalTexture()!, generateDepthBuffer: false };
        return (this.wrapper ??= this.scene.getEngine().createRenderTargetTexture(size, options));
    }

    public write(page: number): void {
        const { instances, pagesPerSide } = this.pool;
        const [x, y] = [pageSide * (page % pagesPerSide), pageSide * Math.floor(page / pagesPerSide)];
        const [first, end] = [page * pageLength, (page + 1) * pageLength];
        this.places.write(
            0,
            x,
            y,
            pageSide,
            pageSide,
            instances.places.subarray(placeLength * first, placeLength * end),
        );
        this.turns.write(0, x, y, pageSide, pageSide, instances.turns.subarray(turnLength * first, turnLength * end));
    }

    public bind(effect: Effect): void {
        effect.setTexture(scatterNames.places, this.places.texture);
        effect.setTexture(scatterNames.turns, this.turns.texture);
        effect.setTexture(scatterNames.feet, this.feet.texture);
    }

    public dispose(): void {
        this.stopWatching();
        this.dropTarget();
        [this.places, this.turns, this.feet].forEach((texture) => texture.dispose());
    }

    private dropTarget(): void {
        // On its own, the target would take the texture with it.
        this.wrapper?.setTextures(null);
        this.wrapper?.dispose();
        this.wrapper = null;
    }
}
