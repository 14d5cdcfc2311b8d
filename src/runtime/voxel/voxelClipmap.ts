import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check, checkInteger, checkPositive } from "../../core/checks.js";
import { VoxelVolume } from "../../core/voxel/voxelVolume.js";
import { voxelFunctions } from "../../shaders/voxel/forBlocks.js";
import { noOccupancy, noSurface } from "../../shaders/voxel/generated/empty.js";
import type { IClipmapStats } from "../clipmapManager.js";
import { hasDevice } from "../gpuTexture.js";
import { parts } from "../parts.js";
import { StreamedVolume } from "../streamedVolume.js";
import { maxVolumeSize, VolumeStorage } from "../volumeStorage.js";
import { DeferredFiller } from "./deferredFiller.js";
import type { IFiller } from "./filler.js";
import { FunctionFiller, isSeeded } from "./functionFiller.js";
import {
    ShaderGenerator,
    toNumbers,
    type IVoxelShaderGenerator,
    type VoxelFunction,
    type VoxelVector,
} from "./generator.js";
import { presentLevels } from "./presentLevels.js";
import { ShapeEditor, type IVoxelPlacement, type IVoxelShape, type IVoxelShapeOptions } from "./shapes.js";

/** Options for `VoxelClipmap`. */
export interface IVoxelClipmapOptions {
    /** What gives each voxel its value. With `null`, the volume is empty but for its shapes. */
    generator: IVoxelShaderGenerator | VoxelFunction | null;
    /** How many nested grids there are, from 1 to 12, each with voxels twice as wide as the last. The default is 4. */
    levels?: number;
    /** Voxels along each side of a level, from 8 to 512. The default is 64. */
    resolution?: number;
    /** The width of the finest level's voxels, in world units. The default is 1. */
    voxelSize?: number;
    /** The float formats keep a value's x. The default is `"r32f"`. */
    format?: "r32f" | "r16f" | "rgba8";
    /** How many shapes there can be at once, from 0 to 65,536. Each takes 80 bytes of GPU memory. The default is 4,096. */
    maxShapes?: number;
}

/** A box of one level's voxels. */
export interface IVoxelSlab {
    readonly level: number;
    readonly min: readonly number[];
    /** One past the last voxel. */
    readonly max: readonly number[];
}

export interface IVoxelClipmapStats extends IClipmapStats {
    readonly shapes: number;
    /** Voxels written since the clipmap was made. */
    readonly voxels: number;
}

/** Voxels are 32-bit integers in shaders. */
const furthestVoxel = 2 ** 30;
const everywhere = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] };

/** Nested 3D grids that follow a focus through an endless volume, for the voxel blocks to read. */
export class VoxelClipmap extends StreamedVolume {
    /** How many levels there are. */
    public readonly levels: number;
    /** Voxels along each side of a level. */
    public readonly resolution: number;
    /** The width of the finest level's voxels. Voxel v of a level lies at v × `voxelSize` × 2^level. */
    public readonly voxelSize: number;
    public readonly format: "r32f" | "r16f" | "rgba8";
    /** Hears of each box of voxels as it is filled. */
    public readonly onSlabFilledObservable = new Observable<IVoxelSlab>();

    /** @internal */
    public readonly _storage: VolumeStorage;

    private readonly volume: VoxelVolume;
    private readonly shapes: ShapeEditor;
    private readonly shader: ShaderGenerator | null;
    private readonly filler: IFiller;
    private readonly center = [0, 0, 0];
    private canFill = false;
    private hasFailed = false;

    public constructor(name: string, scene: Scene, options: IVoxelClipmapOptions) {
        super(name, scene);
        const engine = scene.getEngine();
        const { levels = 4, resolution = 64, voxelSize = 1, format = "r32f", maxShapes = 4096 } = options ?? {};
        checkInteger("levels", levels, 1, 12);
        checkInteger("On this device, resolution", resolution, 8, Math.min(maxVolumeSize(engine), 512));
        checkPositive("voxelSize", voxelSize);
        check(["r32f", "r16f", "rgba8"].includes(format), "format", `"r32f", "r16f" or "rgba8"`, format);
        checkInteger("maxShapes", maxShapes, 0, 65536);
        this.levels = levels;
        this.resolution = resolution;
        this.voxelSize = voxelSize;
        this.format = format;

        const empty = format === "rgba8" ? noOccupancy : noSurface;
        const generator = options?.generator === null ? empty : options?.generator;
        const isFunction = typeof generator === "function";
        const shader = (this.shader = isFunction ? null : new ShaderGenerator(generator, engine.isWebGPU));
        const isDrawn = !!shader && !engine.isWebGPU && hasDevice(engine);
        if (isDrawn && format !== "rgba8" && !engine.getCaps().colorBufferFloat) {
            throw new Error(
                `This device cannot draw to float textures. Use the format "rgba8", or a function as generator.`,
            );
        }

        this.volume = new VoxelVolume(
            levels,
            resolution,
            voxelSize,
            isFunction ? isSeeded(generator) : shader!.isSeeded,
            (level, box, shapes) => this.filler.fill(level, box, shapes),
        );
        this.shapes = new ShapeEditor(this.volume, format !== "rgba8", maxShapes);
        const windows = this.volume.levels.map(({ window }) => window);
        const storage = (this._storage = new VolumeStorage(scene, format, windows, voxelSize, resolution / 8));
        storage.allocate(name, !!shader && format !== "r16f");
        // With no device, shaders cannot run and nothing can be read, so any values will do.
        this.filler =
            shader && hasDevice(engine)
                ? new DeferredFiller(storage, shader, voxelSize, maxShapes)
                : new FunctionFiller(storage, isFunction ? generator : () => 0, voxelSize);
        this._start();
    }

    /** A snapshot of this clipmap's memory and work. Voxels that the GPU generates count as uploaded. */
    public override get stats(): IVoxelClipmapStats {
        const stats = super.stats;
        return { ...stats, shapes: this.volume.shapes.length, voxels: stats.totalUploadedBytes / this._bytesPerCell };
    }

    public getClassName(): string {
        return "VoxelClipmap";
    }

    /** Changes one of the generator's uniforms. A new value refills the volume, coarse to fine. */
    public setUniform(name: string, value: number | VoxelVector): void {
        if (this.shaderFor("setUniform").setUniform(name, value)) {
            this.invalidate();
        }
    }

    /** Replaces one of the generator's textures, and refills the volume. If its contents change, call `invalidate`. */
    public setTexture(name: string, texture: BaseTexture): void {
        if (this.shaderFor("setTexture").setTexture(name, texture)) {
            this.invalidate();
        }
    }

    /** Generates a box of the world again, or everything. Its old values show until then. */
    public invalidate(
        box?: { min: VoxelVector; max: VoxelVector } | { minimumWorld: Vector3; maximumWorld: Vector3 },
    ): void {
        const corners = box && ("minimumWorld" in box ? [box.minimumWorld, box.maximumWorld] : [box.min, box.max]);
        const [min, max] = corners?.map((corner) => toNumbers("A corner of the box", corner, 3)) ?? [
            everywhere.min,
            everywhere.max,
        ];
        check(
            min.every((low, axis) => low <= max[axis]),
            "The box's min",
            `at most its max, [${max}]`,
            `[${min}]`,
        );
        this.volume.invalidate(min, max);
        this.hasFailed = false;
        if (this.shader) {
            this.shader.areTexturesNew = true;
        }
    }

    /** Adds or carves a sphere. Shapes apply in the order in which they were added, wherever the windows go. */
    public addSphere(options: IVoxelShapeOptions & { radius: number }): IVoxelShape {
        checkPositive("radius", options?.radius);
        return this.shapes.add([0, 0, 0], options.radius, options);
    }

    /** Adds or carves a box. `size` is its width, height and depth, or one number for a cube. */
    public addBox(options: IVoxelShapeOptions & { size: number | VoxelVector }): IVoxelShape {
        const given = options?.size;
        const size = toNumbers("size", typeof given === "number" ? [given, given, given] : given, 3);
        checkPositive("size", Math.min(...size));
        return this.shapes.add(size, 0, options);
    }

    /** Changes the parts of a shape's placement that are given. */
    public moveShape(shape: IVoxelShape, placement: IVoxelPlacement): void {
        this.shapes.move(shape, placement);
    }

    /** Undoes a shape, and says whether it was in the volume. */
    public removeShape(shape: IVoxelShape): boolean {
        return this.shapes.remove(shape);
    }

    /**
     * Waits until the clipmap has settled, and reads a level's window from the GPU: unwrapped, x fastest, from the voxel
     * `origin`. RGBA8 gives four bytes a voxel, and the other formats one float.
     */
    public async readLevelAsync(level: number): Promise<{ origin: number[]; data: Float32Array | Uint8Array }> {
        this._storage.checkLevel(level);
        do {
            await this.whenSettledAsync();
        } while (!this.isSettled);
        return this._storage.readAsync(level);
    }

    /** @internal */
    public get _nextCellSize(): number {
        const level = this.canFill ? this.volume.queue.nextLevel : -1;
        return level < 0 ? 0 : this.voxelSize * 2 ** level;
    }

    /** @internal */
    public _fill(limit: number): number {
        const { queue, levels } = this.volume;
        const level = queue.nextLevel;
        let voxels = 0;
        try {
            voxels = queue.fill(Math.min(limit, this.filler.mostVoxels));
        } catch (error) {
            this.fail(error);
        }
        this._countUpload(voxels * this._bytesPerCell);
        if (voxels > 0 && this.onSlabFilledObservable.hasObservers()) {
            const { min, max } = levels[level].scheduler.piece;
            this.onSlabFilledObservable.notifyObservers({ level, min: [...min], max: [...max] });
        }
        return voxels;
    }

    /** @internal */
    public _restore(): void {
        this.filler.restore();
        this.volume.levels.forEach(({ scheduler }) => scheduler.clear());
    }

    /** @internal */
    protected override get _gpuBytes(): number {
        return super._gpuBytes + this.filler.bytes;
    }

    /** @internal */
    protected _follow(position: Vector3): void {
        const reach = furthestVoxel * this.voxelSize;
        const furthest = Math.max(Math.abs(position.x), Math.abs(position.y), Math.abs(position.z));
        if (furthest > reach) {
            this.canFill = false;
            this._refuseFocus("focus", `be within 2^30 voxels of the origin, but it is at ${furthest}`, true);
            return;
        }
        position.toArray(this.center);
        this.volume.centerOn(this.center);
        if (this.hasFailed) {
            return;
        }
        this._clearFailure();
        try {
            this.canFill = this.filler.isReady();
        } catch (error) {
            this.fail(error);
        }
    }

    /** @internal */
    protected _present(fadeStep: number): boolean {
        this.filler.flush();
        const isShown = presentLevels(this.volume.levels, this.center, fadeStep, this._storage.uniforms);
        return this.canFill && isShown && this.volume.isFinished;
    }

    /** @internal */
    protected _release(): void {
        this.canFill = false;
        this.filler.dispose();
        this._storage.dispose();
        this.onSlabFilledObservable.clear();
    }

    private shaderFor(method: string): ShaderGenerator {
        if (!this.shader) {
            throw new Error(`${method} is for shader generators. When a function's values change, call invalidate.`);
        }
        return this.shader;
    }

    /** Stops filling until the next `invalidate`. */
    private fail(cause: unknown): void {
        this.canFill = false;
        this.hasFailed = true;
        const reason = (cause as Error)?.message ?? cause;
        this._report(new Error(`The generator of VoxelClipmap "${this.name}" failed: ${reason}`, { cause }), true);
    }
}

parts.voxels = { ...voxelFunctions, type: VoxelClipmap };
