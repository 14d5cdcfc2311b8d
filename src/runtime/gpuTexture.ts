// With nativeHandles.ts, all of the runtime that touches Babylon's internal members. Its public calls cannot make an
// sRGB array texture, nor update part of a layer.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { InternalTexture, InternalTextureSource } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { deviceOf } from "./nativeHandles.js";

const formats = {
    r32f: { format: Constants.TEXTUREFORMAT_R, type: Constants.TEXTURETYPE_FLOAT, bytes: 4, isSrgb: false },
    r16f: { format: Constants.TEXTUREFORMAT_R, type: Constants.TEXTURETYPE_HALF_FLOAT, bytes: 2, isSrgb: false },
    rg16f: { format: Constants.TEXTUREFORMAT_RG, type: Constants.TEXTURETYPE_HALF_FLOAT, bytes: 4, isSrgb: false },
    rgba16f: { format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_HALF_FLOAT, bytes: 8, isSrgb: false },
    rgba32f: { format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_FLOAT, bytes: 16, isSrgb: false },
    rgba8: { format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_UNSIGNED_BYTE, bytes: 4, isSrgb: false },
    srgba8: { format: Constants.TEXTUREFORMAT_RGBA, type: Constants.TEXTURETYPE_UNSIGNED_BYTE, bytes: 4, isSrgb: true },
};

export type TextureFormat = keyof typeof formats;

export interface IGpuTextureOptions {
    size: number;
    format: TextureFormat;
    /** Makes an array texture. Without it, the texture is 2D with mips. */
    layers?: number;
    /** Makes the layers those of a 3D texture. */
    is3D?: boolean;
    /** Lets compute shaders write to it. */
    isStorage?: boolean;
    /** Filters linearly, as sRGB textures always do. */
    isFiltered?: boolean;
}

/** `NullEngine` has no device, and none of the calls that need one. */
export function hasDevice(engine: AbstractEngine): boolean {
    return engine.isWebGPU || !!(engine as ThinEngine)._gl;
}

/** Until Babylon has restored the context or device, what is written is lost and what is read is blank. */
export const isContextLost = (engine: AbstractEngine): boolean => engine["_contextWasLost"];

/** Refuses WebGL1. */
export function checkWebGL2(engine: AbstractEngine): void {
    if (hasDevice(engine) && !engine.getCaps().texelFetch) {
        throw new Error("Clipmaps need WebGL2 or WebGPU, but this engine runs WebGL1.");
    }
}

/** The buffer that a mesh's thin instances are drawn from. The public copy misses changes that are made to it in place. */
export const thinMatricesOf = (mesh: Mesh): Float32Array | null => mesh._thinInstanceDataStorage.matrixData;

/** A square texture that is allocated once and then written a rectangle at a time. */
export class GpuTexture {
    public readonly texture: BaseTexture;
    public readonly bytes: number;

    private readonly engine: AbstractEngine;
    private readonly internal: InternalTexture;
    private readonly destination = { texture: null as unknown, mipLevel: 0, origin: { x: 0, y: 0, z: 0 } };
    private readonly dataLayout = { bytesPerRow: 0, rowsPerImage: 0 };
    private readonly extent = { width: 0, height: 0, depthOrArrayLayers: 1 };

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
        this.texture.wrapU = this.texture.wrapV = this.texture.wrapR = Constants.TEXTURE_WRAP_ADDRESSMODE;
    }

    /** @param slice the first of `depth` layers, or the mip of a 2D texture */
    public write(
        slice: number,
        x: number,
        y: number,
        width: number,
        height: number,
        samples: ArrayBufferView,
        depth = 1,
    ): void {
        const { engine, internal } = this;
        const isArray = !!this.options.layers;
        if (!this.texture.getInternalTexture()) {
            // Disposed by a user's code, in the middle of this upload.
            return;
        }
        if (engine.isWebGPU) {
            const { destination, dataLayout, extent } = this;
            destination.texture = internal._hardwareTexture?.underlyingResource;
            destination.mipLevel = isArray ? 0 : slice;
            destination.origin.x = x;
            destination.origin.y = y;
            destination.origin.z = isArray ? slice : 0;
            dataLayout.bytesPerRow = width * formats[this.options.format].bytes;
            extent.width = width;
            extent.height = dataLayout.rowsPerImage = height;
            extent.depthOrArrayLayers = depth;
            const { queue } = deviceOf(engine);
            queue.writeTexture(destination as GPUTexelCopyTextureInfo, samples as BufferSource, dataLayout, extent);
        } else if (hasDevice(engine)) {
            const webGL = engine as ThinEngine;
            const gl = webGL._gl;
            const target = internal.is3D ? gl.TEXTURE_3D : isArray ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
            const format = webGL._getInternalFormat(internal.format);
            const type = webGL._getWebGLTextureType(internal.type);
            webGL._bindTextureDirectly(target, internal, true);
            // The first keeps Babylon's record true, but does nothing where other code has made that record false.
            webGL._unpackFlipY(false);
            gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
            gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
            gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
            if (isArray) {
                gl.texSubImage3D(target, 0, x, y, slice, width, height, depth, format, type, samples);
            } else {
                gl.texSubImage2D(target, slice, x, y, width, height, format, type, samples);
            }
        }
    }

    /** Reads a layer as floats or bytes. A texel may come with more channels than its format has. */
    public readLayerAsync(layer: number): Promise<Float32Array | Uint8Array> {
        const { size } = this.options;
        return this.engine._readTexturePixels(this.internal, size, size, layer) as Promise<Float32Array | Uint8Array>;
    }

    public dispose(): void {
        this.texture.dispose();
    }

    private allocate(): InternalTexture {
        const { engine } = this;
        const { size, layers, is3D, isStorage, isFiltered } = this.options;
        const { format, type, isSrgb } = formats[this.options.format];
        if (!hasDevice(engine)) {
            const placeholder = new InternalTexture(engine, InternalTextureSource.Unknown);
            return Object.assign(placeholder, { width: size, height: size, isReady: true });
        }
        const withoutMips = isFiltered ? Constants.TEXTURE_BILINEAR_SAMPLINGMODE : Constants.TEXTURE_NEAREST_NEAREST;
        const samplingMode = isSrgb ? Constants.TEXTURE_TRILINEAR_SAMPLINGMODE : withoutMips;
        // WebGL allocates mips by filtering, which float textures cannot count on, so there they are allocated below.
        const generateMipMaps = !layers && engine.isWebGPU;
        const options = { format, type, samplingMode, generateMipMaps, useSRGBBuffer: isSrgb, label: this.name };
        const creationFlags = isStorage ? Constants.TEXTURE_CREATIONFLAG_STORAGE : 0;
        const extent = { width: size, height: size, [is3D ? "depth" : "layers"]: layers };
        const texture = engine._createInternalTexture(extent, { ...options, creationFlags }, false);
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
