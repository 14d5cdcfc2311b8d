import type { Material } from "@babylonjs/core/Materials/material.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { toError } from "../../../core/checks.js";
import { topViewAreaOf, type IHull } from "../../../core/impostor/hull.js";
import { viewsPerSide } from "../../../core/impostor/layout.js";
import type { ICrown } from "../../../core/scatter/canopy.js";
import { GpuTexture, isContextLost } from "../../../runtime/gpuTexture.js";
import { JobRunner } from "../../../sources/workers/jobRunner.js";
import { isPbr } from "../looks/materialKind.js";
import type { IPart } from "../parts.js";
import { BakeStage } from "./bakeStage.js";
import { findMainPart, fitCardMaterial } from "./cardMaterial.js";
import { MaterialWatch } from "./materialWatch.js";

export { cardCode, impostorNames } from "./cardCode.js";

const runner = new JobRunner(
    () => import("./generated/atlas.worker.js"),
    () => import("./atlas.jobs.js"),
);

/** Milliseconds from the end of one bake to the next, so that an animated material does not take every frame. */
const rest = 500;
/** After this many bakes in a row that were outdated before they ended, a material is taken to be animated. */
const mostStaleBakes = 2;

/** Keeps an atlas and a material up to date with a model's materials. The old ones serve while new ones are made. */
export class Baker {
    public readonly texture: GpuTexture;
    public material: Material | null = null;
    /** What the last bake found, while the texture has it. */
    public crown: ICrown | null = null;

    private readonly watch = new MaterialWatch();
    private readonly mainPart: number;
    private stage: BakeStage | null = null;
    private isDrawn = false;
    private isOutdated = true;
    private staleBakes = 0;
    private nextBake = 0;

    /** @param state the impostor's uniforms */
    public constructor(
        private readonly name: string,
        private readonly scene: Scene,
        private readonly parts: readonly IPart[],
        private readonly hull: IHull,
        private readonly size: number,
        private readonly state: Float32Array,
        private readonly onError: (error: Error) => void,
    ) {
        this.texture = new GpuTexture(name, scene, { size: viewsPerSide * size, format: "srgba8" });
        this.mainPart = findMainPart(parts);
    }

    /** Whether a bake is worth waiting for. Those of an animated material have no end. */
    public get isBusy(): boolean {
        return (this.isOutdated || !!this.stage) && this.staleBakes < mostStaleBakes;
    }

    public update(): void {
        this.isOutdated = this.watch.takeChange(this.parts) || this.isOutdated;
        if (this.isDrawn || isContextLost(this.scene.getEngine())) {
            return;
        }
        try {
            if (this.isOutdated && performance.now() >= this.nextBake) {
                this.isOutdated = false;
                this.open();
            }
            const { stage } = this;
            if (stage?.checkIsReady()) {
                this.isDrawn = true;
                this.bakeAsync(stage).catch((thrown) => this.stage === stage && this.fail(thrown));
            }
        } catch (thrown) {
            this.fail(thrown);
        }
    }

    /** The GPU has lost the atlas, and any bake under way. */
    public restore(): void {
        this.close();
        this.crown = null;
        this.isOutdated = true;
        this.staleBakes = this.nextBake = 0;
    }

    public dispose(): void {
        this.close();
        this.texture.dispose();
        this.material?.dispose();
    }

    /** A stage that has not been drawn is kept, with the shaders that it is compiling. */
    private open(): void {
        const { name, scene, parts, size, state } = this;
        if (this.stage?.shows(parts)) {
            return this.stage.forgetShaders();
        }
        this.stage?.dispose();
        this.stage = new BakeStage(name, scene, parts, size, state, isPbr(parts[this.mainPart].material));
    }

    private async bakeAsync(stage: BakeStage): Promise<void> {
        const { parts, size, material: old } = this;
        const pixels = await stage.drawAsync();
        const atlas = await runner.runAsync("buildAtlas", { pixels, size });
        if (this.stage === stage) {
            atlas.mips.forEach((mip, level) => {
                const side = (viewsPerSide * size) >> level;
                this.texture.write(level, 0, 0, side, side, mip);
            });
            this.material = fitCardMaterial(this.name, old, parts[this.mainPart].material, parts, atlas);
            if (old !== this.material) {
                old?.dispose();
            }
            const albedo = Color3.FromArray(atlas.color);
            const color = (isPbr(this.material) ? albedo.toGammaSpace() : albedo).asArray();
            this.crown = { color, area: atlas.cover * topViewAreaOf(this.hull) };
            this.close();
        }
    }

    private fail(thrown: unknown): void {
        if (!isContextLost(this.scene.getEngine())) {
            this.close();
            this.onError(new Error(`"${this.name}" could not be baked. ${toError(thrown).message}`));
        }
    }

    private close(): void {
        this.stage?.dispose();
        this.stage = null;
        this.isDrawn = false;
        this.staleBakes = this.isOutdated ? this.staleBakes + 1 : 0;
        this.nextBake = performance.now() + rest;
    }
}
