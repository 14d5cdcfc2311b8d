import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { toError } from "../../../core/checks.js";
import type { IAtlas } from "../../../core/impostor/atlas.js";
import { viewsPerSide } from "../../../core/impostor/layout.js";
import { GpuTexture, isContextLost } from "../../../runtime/gpuTexture.js";
import { JobRunner } from "../../../sources/workers/jobRunner.js";
import type { IPart } from "../parts.js";
import { BakeStage } from "./bakeStage.js";
import { findMainPart, fitCardMaterial, isPbr } from "./cardMaterial.js";
import { MaterialWatch } from "./materialWatch.js";

export { cardCode, impostorNames } from "./cardCode.js";

const runner = new JobRunner(
    () => import("./generated/atlas.worker.js"),
    () => import("./atlas.jobs.js"),
);

/** Milliseconds from the end of one bake to the next, so that an animated material does not take every frame. */
const rest = 500;

/** Keeps an atlas and a material up to date with a model's materials. The old ones serve while new ones are made. */
export class Baker {
    public readonly texture: GpuTexture;
    public material: Material | null = null;
    /** What the last bake found, while the texture has it. */
    public found: Omit<IAtlas, "mips"> | null = null;

    private readonly watch = new MaterialWatch();
    private readonly mainPart: number;
    private stage: BakeStage | null = null;
    private isDrawn = false;
    private isOutdated = true;
    private nextBake = 0;

    /** @param state the impostor's uniforms */
    public constructor(
        private readonly name: string,
        private readonly scene: Scene,
        parts: readonly IPart[],
        private readonly size: number,
        private readonly state: Float32Array,
        private readonly onError: (error: Error) => void,
    ) {
        this.texture = new GpuTexture(name, scene, { size: viewsPerSide * size, format: "srgba8" });
        this.mainPart = findMainPart(parts);
    }

    public get isBusy(): boolean {
        return this.isOutdated || !!this.stage;
    }

    public update(parts: readonly IPart[]): void {
        const { name, scene, size, state } = this;
        if (this.watch.takeChange(parts)) {
            this.isOutdated = true;
        }
        if (this.isOutdated && !this.isDrawn && performance.now() >= this.nextBake) {
            // One that has not been drawn shows its materials as they are by then.
            if (!this.stage?.shows(parts)) {
                this.stage?.dispose();
                this.stage = new BakeStage(name, scene, parts, size, state, isPbr(parts[this.mainPart].material));
            }
            this.isOutdated = false;
        }
        const { stage } = this;
        if (stage && !this.isDrawn && !isContextLost(scene.getEngine())) {
            if (stage.isReady) {
                this.isDrawn = true;
                this.bakeAsync(stage, parts).catch((thrown) => this.fail(stage, thrown));
            } else if (stage.fault) {
                this.fail(stage, stage.fault);
            }
        }
    }

    /** The GPU has lost the atlas, and any bake under way. */
    public restore(): void {
        this.close();
        this.found = null;
        this.isOutdated = true;
        this.nextBake = 0;
    }

    public dispose(): void {
        this.close();
        this.texture.dispose();
        this.material?.dispose();
    }

    private async bakeAsync(stage: BakeStage, parts: readonly IPart[]): Promise<void> {
        const { size, material: old } = this;
        const pixels = await stage.drawAsync();
        const atlas = await runner.runAsync("buildAtlas", { pixels, size });
        if (this.stage === stage) {
            const { mips, ...found } = atlas;
            mips.forEach((mip, level) => {
                const side = (viewsPerSide * size) >> level;
                this.texture.write(level, 0, 0, side, side, mip);
            });
            this.material = fitCardMaterial(this.name, old, parts[this.mainPart].material, parts, atlas);
            if (old !== this.material) {
                old?.dispose();
            }
            this.found = found;
            this.close();
        }
    }

    private fail(stage: BakeStage, thrown: unknown): void {
        if (this.stage === stage && !isContextLost(this.scene.getEngine())) {
            this.close();
            this.onError(new Error(`"${this.name}" could not be baked: ${toError(thrown).message}`));
        }
    }

    private close(): void {
        this.stage?.dispose();
        this.stage = null;
        this.isDrawn = false;
        this.nextBake = performance.now() + rest;
    }
}
