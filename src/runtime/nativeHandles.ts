// The browser's own objects behind Babylon's, which it keeps in internal members.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";

export const deviceOf = (engine: AbstractEngine): GPUDevice => (engine as WebGPUEngine)._device;
export const contextOf = (engine: AbstractEngine): WebGL2RenderingContext => (engine as ThinEngine)._gl;

/** The `GPUTexture` or `WebGLTexture` behind a texture. */
export function nativeOf<T extends GPUTexture | WebGLTexture>(texture: BaseTexture): T {
    return texture.getInternalTexture()?._hardwareTexture?.underlyingResource as T;
}
