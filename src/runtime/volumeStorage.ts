import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ToHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Box } from "../core/box.js";
import { checkInteger } from "../core/checks.js";
import { clamp } from "../core/clamp.js";
import { stagingCapacity } from "../core/staging.js";
import type { ToroidalWindow } from "../core/toroidalWindow.js";
import { wrap } from "../core/wrap.js";
import type { IVolumeLayout, IVolumeNames } from "../shaders/volume.js";
import { checkWebGL2, GpuTexture, hasDevice, isContextLost } from "./gpuTexture.js";
import { contextOf, deviceOf } from "./nativeHandles.js";
import { VolumeUniforms } from "./volumeUniforms.js";

export type VolumeFormat = "r32f" | "r16f" | "rgba8";

/** @internal The widest 3D texture that an engine can make. */
export function maxVolumeSize(engine: AbstractEngine): number {
    checkWebGL2(engine);
    if (engine.isWebGPU) {
        return deviceOf(engine).limits.maxTextureDimension3D;
    }
    const gl = contextOf(engine);
    // A lost context answers null.
    return gl?.getParameter(gl.MAX_3D_TEXTURE_SIZE) ?? Infinity;
}

const part = new Box(3);

/** @internal One 3D texture for each level of a volume, and the state by which shaders read them. */
export class VolumeStorage implements IVolumeLayout {
    /** Empty until `allocate`. */
    public readonly textures: GpuTexture[] = [];
    public readonly uniforms: VolumeUniforms;
    public readonly levels: number;
    public readonly resolution: number;
    public readonly channels: number;
    public readonly bytesPerCell: number;
    public readonly isFiltered: boolean;

    private staging: Float32Array | null = null;
    private converted: Uint16Array | Uint8Array | null = null;

    /** @param windows where each level's cells lie, finest first */
    public constructor(
        public readonly scene: Scene,
        public readonly format: VolumeFormat,
        public readonly windows: ToroidalWindow[],
        cellSize: number,
        band: number,
    ) {
        this.levels = windows.length;
        this.resolution = windows[0].size;
        this.channels = format === "rgba8" ? 4 : 1;
        this.bytesPerCell = format === "r16f" ? 2 : 4;
        this.isFiltered = format !== "r32f" || scene.getEngine().getCaps().textureFloatLinearFiltering;
        this.uniforms = new VolumeUniforms(windows, cellSize, band);
    }

    public get bytes(): number {
        return this.textures.length * this.resolution ** 3 * this.bytesPerCell;
    }

    public get hasCoarsest(): boolean {
        return this.windows[this.levels - 1].valid.cellCount === this.resolution ** 3;
    }

    /** The share of the windows that is valid. */
    public get progress(): number {
        return this.windows.reduce((sum, { valid }) => sum + valid.cellCount, 0) / (this.levels * this.resolution ** 3);
    }

    public allocate(name: string, isStorage: boolean): void {
        const { resolution: size, format, isFiltered } = this;
        const options = { size, layers: size, format, is3D: true, isFiltered, isStorage };
        this.windows.forEach((_, level) =>
            this.textures.push(new GpuTexture(`${name} level ${level}`, this.scene, options)),
        );
    }

    public checkLevel(level: number): void {
        checkInteger("level", level, 0, this.levels - 1);
    }

    /**
     * Uploads a box, of which one layer must fit the staging memory. `gather` writes the values of one part of it at a
     * time, x fastest; each part is contiguous in storage.
     */
    public write(level: number, box: Box, gather: (part: Box, values: Float32Array) => void): void {
        const window = this.windows[level];
        const staging = (this.staging ??= new Float32Array(stagingCapacity * this.channels));
        for (let index = 0; index < window.partCount; index++) {
            if (!window.partToRef(box, index, part)) {
                continue;
            }
            const { min, max } = part;
            const [width, height, end] = [part.size(0), part.size(1), max[2]];
            for (; min[2] < end; min[2] = max[2]) {
                max[2] = Math.min(end, min[2] + Math.floor(stagingCapacity / (width * height)));
                const values = staging.subarray(0, part.cellCount * this.channels);
                gather(part, values);
                const [x, y, z] = [
                    window.storageIndex(min[0]),
                    window.storageIndex(min[1]),
                    window.storageIndex(min[2]),
                ];
                this.textures[level].write(z, x, y, width, height, this.convert(values), part.size(2));
            }
        }
    }

    /** Reads a level's window from the GPU: unwrapped, x fastest. */
    public async readAsync(level: number): Promise<{ origin: number[]; data: Float32Array | Uint8Array }> {
        if (!hasDevice(this.scene.getEngine())) {
            throw new Error("A level can only be read from a WebGL2 or WebGPU engine.");
        }
        const { resolution: size, channels } = this;
        const origin = Array.from(this.windows[level].box.min);
        const readLayer = (_: unknown, z: number): Promise<ArrayLike<number>> =>
            this.textures[level].readLayerAsync(wrap(origin[2] + z, size));
        const layers = await Promise.all(Array.from({ length: size }, readLayer));
        if (isContextLost(this.scene.getEngine())) {
            throw new Error("A level cannot be read while the GPU's context is lost. Wait until it is restored.");
        }
        const data = new (channels > 1 ? Uint8Array : Float32Array)(size ** 3 * channels);
        let at = 0;
        for (const layer of layers) {
            const stride = layer.length / (size * size);
            for (let y = 0; y < size; y++) {
                for (let x = 0; x < size; x++) {
                    const from = stride * (wrap(origin[0] + x, size) + size * wrap(origin[1] + y, size));
                    for (let channel = 0; channel < channels; channel++) {
                        data[at++] = layer[from + channel];
                    }
                }
            }
        }
        return { origin, data };
    }

    public bind(effect: Effect, names: IVolumeNames): void {
        effect.setFloatArray4(names.state, this.uniforms.relativeTo(this.scene.floatingOriginOffset));
        for (let level = 0; level < this.textures.length; level++) {
            effect.setTexture(names.levels[level], this.textures[level].texture);
        }
    }

    public dispose(): void {
        this.textures.splice(0).forEach((texture) => texture.dispose());
        this.staging = this.converted = null;
    }

    private convert(values: Float32Array): ArrayBufferView {
        if (this.format === "r32f") {
            return values;
        }
        const isHalf = this.format === "r16f";
        const converted = (this.converted ??= new (isHalf ? Uint16Array : Uint8Array)(stagingCapacity * this.channels));
        const [lowest, highest] = isHalf ? [-65504, 65504] : [0, 1];
        for (let index = 0; index < values.length; index++) {
            const value = clamp(values[index], lowest, highest);
            converted[index] = isHalf ? ToHalfFloat(value) : Math.round(255 * value);
        }
        return converted.subarray(0, values.length);
    }
}
