import { Constants } from "@babylonjs/core/Engines/constants.js";
import { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hasDevice } from "../../runtime/gpuTexture.js";
import type { IShape } from "../../runtime/shape.js";
import { feetSamplers, feetSources, feetUniforms } from "../../shaders/scatterFeet.js";
import type { PoolTextures } from "./poolTextures.js";

/** Draws the ground under instances into their pool's textures, outside any of Babylon's passes. */
export class FeetShader {
    private wrapper: DrawWrapper | undefined;
    private textures: PoolTextures | null = null;
    private frameId: number;

    public constructor(
        private readonly scene: Scene,
        private readonly shape?: IShape,
    ) {
        this.frameId = scene.getFrameId();
    }

    /** Whether there is a GPU to draw with. */
    public get isNeeded(): boolean {
        return hasDevice(this.scene.getEngine());
    }

    /** The first call starts to compile it. */
    public get isReady(): boolean {
        return !this.isNeeded || (this.wrapper ??= this.compile()).effect!.isReady();
    }

    /** Readies the engine for `draw`, and gives the effect to set uniforms on. */
    public begin(textures: PoolTextures): Effect {
        const engine = this.scene.getEngine();
        const effect = this.wrapper!.effect!;
        engine.bindFramebuffer((this.textures = textures).target, 0, undefined, undefined, true);
        engine.setState(false);
        engine.setAlphaMode(Constants.ALPHA_DISABLE);
        engine.enableEffect(this.wrapper!);
        engine.bindBuffers({}, null, effect);
        return effect;
    }

    public draw(pages: number): void {
        this.scene.getEngine().drawArraysType(Constants.MATERIAL_TriangleFillMode, 0, 6 * pages);
    }

    /** Called after each view, whether it has drawn or not. */
    public end(): void {
        const { scene, textures } = this;
        const engine = scene.getEngine();
        if (textures) {
            engine.unBindFramebuffer(textures.target, true);
            if (engine.isWebGPU && this.frameId === scene.getFrameId()) {
                // With no frame, these draws would never run.
                engine.flushFramebuffer();
            }
            scene.resetCachedMaterial();
            if (engine.currentViewport) {
                engine.setViewport(engine.currentViewport);
            }
        }
        this.textures = null;
    }

    /** Called after all the views. */
    public finish(): void {
        this.frameId = this.scene.getFrameId();
    }

    /** It is made again when next needed, as for a new context. */
    public dispose(): void {
        this.wrapper?.dispose(true);
        this.wrapper = undefined;
    }

    private compile(): DrawWrapper {
        const engine = this.scene.getEngine();
        const name = this.shape ? "clipmapFeetOnPlanet" : "clipmapFeet";
        const wrapper = new DrawWrapper(engine);
        wrapper.setEffect(
            engine.createEffect(
                {
                    vertexToken: name,
                    fragmentToken: name,
                    ...feetSources(engine.isWebGPU, this.shape?.code.substitutes),
                },
                {
                    attributes: [],
                    uniformsNames: [...feetUniforms],
                    samplers: [...feetSamplers],
                    uniformBuffersNames: [],
                    defines: "",
                    shaderLanguage: engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
                    fallbacks: null,
                    onCompiled: null,
                    onError: null,
                },
                engine,
            ),
        );
        return wrapper;
    }
}
