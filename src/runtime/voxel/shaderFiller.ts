import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Box } from "../../core/box.js";
import { floatsPerShape, type VoxelShape } from "../../core/voxel/voxelShape.js";
import { slabWords, type IFillPlan } from "../../shaders/voxel/fill.js";
import { GpuTexture } from "../gpuTexture.js";
import type { VolumeStorage } from "../volumeStorage.js";
import { shapeColumns } from "./bufferSizes.js";
import { dimensionOf, type ShaderGenerator } from "./generator.js";

/** Slabs that wait for one flush. */
const slabCapacity = 32;
/** In words. WebGPU binds a uniform buffer at multiples of 256 bytes. */
export const slabStride = 64;

/** What the two back ends share: slabs and their shapes are queued, and then filled on the GPU in one go. */
export abstract class ShaderFiller {
    protected readonly plan: IFillPlan;
    /** Each queued slab's parameters, followed by its level. */
    protected readonly slabs = new Int32Array(slabCapacity * slabStride);
    protected readonly shapeTexture: GpuTexture;
    /** The compiler's messages, if it has refused the code. */
    protected errors: string[] | null = null;

    private readonly slabFloats = new Float32Array(this.slabs.buffer);
    private readonly shapes: Float32Array;
    /** Stands in for the level above the coarsest. */
    private readonly noLevel: GpuTexture;
    private slabCount = 0;
    private shapeCount = 0;

    public constructor(
        protected readonly storage: VolumeStorage,
        protected readonly generator: ShaderGenerator,
        private readonly voxelSize: number,
        private readonly maxShapes: number,
    ) {
        const { scene, resolution, format } = storage;
        const size = shapeColumns(maxShapes);
        this.shapes = new Float32Array(4 * size * size);
        this.shapeTexture = new GpuTexture("voxel shapes", scene, { size, layers: 1, format: "rgba32f" });
        this.noLevel = new GpuTexture("no coarser level", scene, { size: 1, layers: 1, is3D: true, format });
        this.plan = {
            generator: generator.code,
            resolution,
            format,
            shapeColumns: size,
            uniforms: [...generator.uniforms].map(([name, value]) => [name, value.length]),
            textures: [...generator.textures].map(([name, texture]) => [name, dimensionOf(texture)]),
        };
    }

    public isReady(): boolean {
        const isCompiled = this.isCompiled();
        if (this.errors) {
            throw new Error(`it does not compile.\n${this.errors.join("\n")}`);
        }
        return isCompiled && this.generator.areTexturesReady();
    }

    public fill(level: number, box: Box, shapes: readonly VoxelShape[]): void {
        if (this.slabCount === slabCapacity || this.shapeCount + shapes.length > this.maxShapes) {
            this.flush();
        }
        const { slabs } = this;
        const at = slabStride * this.slabCount++;
        const voxelSize = this.voxelSize * 2 ** level;
        for (let axis = 0; axis < 3; axis++) {
            slabs[at + 4 + axis] = box.min[axis];
            slabs[at + 8 + axis] = box.size(axis);
        }
        slabs[at + 3] = this.shapeCount;
        slabs[at + 7] = shapes.length;
        slabs[at + 11] = +(level < this.storage.levels - 1);
        this.slabFloats[at + 12] = voxelSize;
        slabs[at + slabWords] = level;
        for (let index = 0; index < shapes.length; index++) {
            shapes[index].pack(box, voxelSize, this.shapes, floatsPerShape * this.shapeCount++);
        }
    }

    public flush(): void {
        const columns = this.plan.shapeColumns;
        const rows = Math.ceil((this.shapeCount * floatsPerShape) / (4 * columns));
        if (rows > 0) {
            this.shapeTexture.write(0, 0, 0, columns, rows, this.shapes.subarray(0, 4 * columns * rows));
        }
        if (this.slabCount > 0) {
            this.run(this.slabCount);
        }
        this.slabCount = this.shapeCount = 0;
    }

    public abstract restore(): void;

    public dispose(): void {
        this.shapeTexture.dispose();
        this.noLevel.dispose();
    }

    protected coarserThan(level: number): BaseTexture {
        return (this.storage.textures[level + 1] ?? this.noLevel).texture;
    }

    /** Whether a generator's texture asks for linear filtering, and the device can give it. */
    protected isLinear(texture: BaseTexture): boolean {
        const { textureFloatLinearFiltering } = this.storage.scene.getEngine().getCaps();
        const { samplingMode, type } = texture.getInternalTexture()!;
        return (
            !nearestModes.includes(samplingMode) &&
            (textureFloatLinearFiltering || type !== Constants.TEXTURETYPE_FLOAT)
        );
    }

    protected abstract isCompiled(): boolean;
    /** Fills the first `count` slabs, in order. */
    protected abstract run(count: number): void;
}

const nearestModes: number[] = [
    Constants.TEXTURE_NEAREST_NEAREST,
    Constants.TEXTURE_NEAREST_NEAREST_MIPNEAREST,
    Constants.TEXTURE_NEAREST_NEAREST_MIPLINEAR,
    Constants.TEXTURE_NEAREST_LINEAR,
    Constants.TEXTURE_NEAREST_LINEAR_MIPNEAREST,
    Constants.TEXTURE_NEAREST_LINEAR_MIPLINEAR,
];
