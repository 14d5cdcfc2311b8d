// The one file that touches Babylon's internal texture members. Its public calls cannot make an sRGB array texture,
// nor update part of a layer.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { InternalTexture, InternalTextureSource } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Samples } from "../core/source.js";

const formats = {
    r32f: { format: Constants.TEXTUREFORMAT_R, type: Constants.TEXTURETYPE_FLOAT, bytes: 4, isSrgb: false },
    rgba32f: { format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_FLOAT, bytes: 16, isSrgb: false },
    srgba8: { format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_UNSIGNED_BYTE, bytes: 4, isSrgb: true },
};

export type TextureFormat = keyof typeof formats;

export interface IGpuTextureOptions {
    size: number;
    format: TextureFormat;
    /** Makes an array texture. Without it, the texture is 2D with mips. */
    layers?: number;
}

/** `NullEngine` has no device, and none of the calls that need one. */
export function hasDevice(engine: AbstractEngine): boolean {
    return engine.isWebGPU || !!(engine as ThinEngine)._gl;
}

/** A square texture that is allocated once and then written a rectangle at a time. */
export class GpuTexture {
    public readonly texture: BaseTexture;
    public readonly bytes: number;

    private readonly engine: AbstractEngine;
    private readonly internal: InternalTexture;
    private readonly destination = { texture: null as unknown, mipLevel: 0, origin: { x: 0, y: 0, z: 0 } };
    private readonly dataLayout = { bytesPerRow: 0 };
    private readonly extent = { width: 0, height: 0 };

    public constructor(
        private readonly name: string,
        scene: Scene,
        private readonly options: IGpuTextureOptions,
    ) {
        const { size, layers, format } = options;
        this.engine = scene.getEngine();
        this.bytes = formats[format].bytes * (layers ? size * size * layers : (4 * size * size - 1) / 3);
        this.internal = this.allocate();
        this.internal.onRebuildCallback = () => ({ proxy: this.allocate(), isReady: true, isAsync: false });
        this.texture = new BaseTexture(scene, this.internal);
        this.texture.name = name;
        this.texture.anisotropicFilteringLevel = 1;
        this.texture.wrapU = this.texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    }

    /** @param slice the layer of an array texture, or the mip of a 2D one */
    public write(slice: number, x: number, y: number, width: number, height: number, samples: Samples): void {
        const { engine, internal } = this;
        const isArray = !!this.options.layers;
        if (engine.isWebGPU) {
            const { destination, dataLayout, extent } = this;
            destination.texture = internal._hardwareTexture?.underlyingResource;
            destination.mipLevel = isArray ? 0 : slice;
            destination.origin.x = x;
            destination.origin.y = y;
            destination.origin.z = isArray ? slice : 0;
            dataLayout.bytesPerRow = width * formats[this.options.format].bytes;
            extent.width = width;
            extent.height = height;
            const { queue } = (engine as WebGPUEngine)._device;
            queue.writeTexture(destination as GPUTexelCopyTextureInfo, samples as BufferSource, dataLayout, extent);
        } else if (hasDevice(engine)) {
            const webGL = engine as ThinEngine;
            const gl = webGL._gl;
            const target = isArray ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
            const format = webGL._getInternalFormat(internal.format);
            const type = webGL._getWebGLTextureType(internal.type);
            webGL._bindTextureDirectly(target, internal, true);
            webGL._unpackFlipY(false);
            if (isArray) {
                gl.texSubImage3D(target, 0, x, y, slice, width, height, 1, format, type, samples);
            } else {
                gl.texSubImage2D(target, slice, x, y, width, height, format, type, samples);
            }
        }
    }

    public dispose(): void {
        this.texture.dispose();
    }

    private allocate(): InternalTexture {
        const { engine } = this;
        const { size, layers } = this.options;
        const { format, type, isSrgb } = formats[this.options.format];
        if (!hasDevice(engine)) {
            const placeholder = new InternalTexture(engine, InternalTextureSource.Unknown);
            return Object.assign(placeholder, { width: size, height: size, isReady: true });
        }
        const samplingMode = isSrgb ? Constants.TEXTURE_TRILINEAR_SAMPLINGMODE : Constants.TEXTURE_NEAREST_NEAREST;
        // WebGL allocates mips by filtering, which float textures cannot count on, so there they are allocated below.
        const generateMipMaps = !layers && engine.isWebGPU;
        const options = { format, type, samplingMode, generateMipMaps, useSRGBBuffer: isSrgb, label: this.name };
        const texture = engine._createInternalTexture({ width: size, height: size, layers }, options, false);
        texture.useMipMaps = !layers;
        if (!layers && !engine.isWebGPU) {
            allocateMips(engine as ThinEngine, texture);
        }
        return texture;
    }
}

function allocateMips(engine: ThinEngine, texture: InternalTexture): void {
    const gl = engine._gl;
    const sizedFormat = engine._getRGBABufferInternalSizedFormat(texture.type, texture.format, texture._useSRGBBuffer);
    const format = engine._getInternalFormat(texture.format);
    const type = engine._getWebGLTextureType(texture.type);
    engine._bindTextureDirectly(gl.TEXTURE_2D, texture, true);
    for (let mip = 1, size = texture.width >> 1; size > 0; mip++, size >>= 1) {
        gl.texImage2D(gl.TEXTURE_2D, mip, sizedFormat, size, size, 0, format, type, null);
    }
    const filter = texture._useSRGBBuffer ? gl.LINEAR_MIPMAP_NEAREST : gl.NEAREST_MIPMAP_NEAREST;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    engine._bindTextureDirectly(gl.TEXTURE_2D, null);
}
