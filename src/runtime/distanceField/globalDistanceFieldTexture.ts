import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { TextureSampler } from "@babylonjs/core/Materials/Textures/textureSampler.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { abortError, check, checkIdentifier, checkInteger, checkOptions, toError } from "../../core/checks.js";
import type { IBakeOptions } from "../../core/distanceField/bake.js";
import { GlobalDistanceField } from "../../core/distanceField/globalDistanceField.js";
import { fieldFunctions } from "../../shaders/distanceField/forBlocks.js";
import { fieldInclude } from "../../shaders/distanceField/include.js";
import type { IVolumeNames } from "../../shaders/volume.js";
import type { IClipmapStats } from "../clipmapManager.js";
import { checkWebGL2 } from "../gpuTexture.js";
import { parts } from "../parts.js";
import { StreamedVolume } from "../streamedVolume.js";
import { VolumeStorage } from "../volumeStorage.js";
import { FieldMeshes } from "./fieldMeshes.js";
import { FieldMirror } from "./fieldMirror.js";
import { FieldTargets, type DistanceFieldTarget } from "./fieldTargets.js";

/** Options for `GlobalDistanceFieldTexture`. */
export interface IGlobalDistanceFieldTextureOptions {
    field: GlobalDistanceField;
    /** `"r32f"`, the default, holds the field's very values. `"r16f"` takes half the memory, and every device can filter it. */
    format?: "r32f" | "r16f";
}

export interface IDistanceFieldTextureStats extends IClipmapStats {
    /** Instances in the field. */
    readonly instances: number;
}

const defaultName = "distanceField";

/** A global distance field on the GPU. Before each frame it centres the field on its focus, and sends what changed. */
export class GlobalDistanceFieldTexture extends StreamedVolume {
    public readonly field: GlobalDistanceField;

    /** @internal */
    public _storage!: VolumeStorage;

    private readonly meshes: FieldMeshes;
    private uploadCount = 0;
    private created: { mirror: FieldMirror; targets: FieldTargets; sampler: TextureSampler } | null = null;
    /** Whether the field may have more to composite in this frame. */
    private hasWork = false;
    private hasThrown = false;

    public constructor(name: string, scene: Scene, options: IGlobalDistanceFieldTextureOptions) {
        super(name, scene);
        check(options?.field instanceof GlobalDistanceField, "field", "a GlobalDistanceField", options?.field);
        checkWebGL2(scene.getEngine());
        this.field = options.field;
        this.format = options.format ?? "r32f";
        this.meshes = new FieldMeshes(this.field);
        this._start();
    }

    /** The name of a level's texture in a shader that the field has been applied to as `name`. */
    public static LevelBinding(level: number, name = defaultName): string {
        checkInteger("level", level, 0, 11);
        return `${checkIdentifier("name", name)}Level${level}`;
    }

    /** The name of the one sampler of all the levels, in WGSL. */
    public static SamplerBinding(name = defaultName): string {
        return `${checkIdentifier("name", name)}Level0Sampler`;
    }

    /** Whether the textures exist. The first upload makes them. */
    public get isCreated(): boolean {
        return !!this.created;
    }

    /** How many uploads have sent anything. */
    public get uploads(): number {
        return this.uploadCount;
    }

    /** Linear where the device can filter the format, and repeating, because levels wrap around. `null` until created. */
    public get sampler(): TextureSampler | null {
        return this.created?.sampler ?? null;
    }

    /** It cannot change once the textures are created. */
    public get format(): "r32f" | "r16f" {
        return this._storage.format as "r32f" | "r16f";
    }

    public set format(format: "r32f" | "r16f") {
        check(format === "r32f" || format === "r16f", "format", `"r32f" or "r16f"`, format);
        if (this.created) {
            check(format === this.format, "format", `"${this.format}", because the textures have been created`, format);
            return;
        }
        const { grids, cellSize, band } = this.field;
        this._storage = new VolumeStorage(
            this.getScene(),
            format,
            grids.map(({ window }) => window),
            cellSize,
            band,
        );
    }

    /** A snapshot of this texture's memory and traffic. */
    public override get stats(): IDistanceFieldTextureStats {
        return { ...super.stats, instances: this.field.stats.instances };
    }

    public getClassName(): string {
        return "GlobalDistanceFieldTexture";
    }

    /** Sends the cells that have changed since the last upload, and says whether there were any. Each frame does this. */
    public upload(): boolean {
        const hasSent = this.send();
        this.uploadCount += +hasSent;
        this.created?.targets.update();
        return hasSent;
    }

    /** Reads a level's window from the GPU, as last uploaded: unwrapped, x fastest, from the cell `origin`. */
    public async readLevelAsync(level: number): Promise<{ origin: number[]; data: Float32Array }> {
        this._storage.checkLevel(level);
        this.checkAlive();
        this.upload();
        return this._storage.readAsync(level) as Promise<{ origin: number[]; data: Float32Array }>;
    }

    /**
     * The declarations and functions by which your own shader reads the field: `nameDistance(position)` and others.
     * @param options `language` is the engine's own by default. For a compute shader, give the bind `group` to use.
     */
    public getShaderInclude(name = defaultName, options: { language?: ShaderLanguage; group?: number } = {}): string {
        const { language, group } = options;
        const isWgsl = language === undefined ? this.getScene().getEngine().isWebGPU : language === ShaderLanguage.WGSL;
        return fieldInclude(this._storage, checkIdentifier("name", name), isWgsl ? "wgsl" : "glsl", group);
    }

    /**
     * Binds the field, from now on, to a shader whose code has `getShaderInclude(name)`. Call it before the first draw.
     * @param group for a compute shader, the one that the include was given
     */
    public apply(target: DistanceFieldTarget, name = defaultName, group = 1): void {
        this.checkAlive();
        this.upload();
        this.created!.targets.add(target, checkIdentifier("name", name), this.created!.sampler, group);
    }

    /**
     * Bakes a mesh, once for each geometry, and keeps it and its instances in the field wherever they are drawn, until it
     * is removed or disposed. There is no need to wait for the promise: a bake that fails is also reported to the manager.
     */
    public addMesh(mesh: AbstractMesh, options: IBakeOptions = {}): Promise<void> {
        this.checkAlive();
        const added = this.meshes.addAsync(mesh, checkOptions(options));
        added.catch((cause: Error) => {
            if (!this.isDisposed) {
                this._report(
                    new Error(`The mesh "${mesh.name}" could not be baked. ${cause.message}`, { cause }),
                    false,
                );
            }
        });
        return added;
    }

    /** Takes a mesh and its instances out of the field, and says whether it had been added. */
    public removeMesh(mesh: AbstractMesh): boolean {
        return this.meshes.remove(mesh);
    }

    /** @internal */
    public override _bind(effect: Effect, names: IVolumeNames): void {
        if (!this.created) {
            this.upload();
        }
        super._bind(effect, names);
    }

    /** @internal */
    public get _nextCellSize(): number {
        return this.hasWork ? this.field.nextCellSize : 0;
    }

    /** @internal */
    public _fill(limit: number): number {
        let cells = 0;
        try {
            cells = this.field.work(Math.max(limit, this.field.resolution));
        } catch (error) {
            this.fail(error);
        }
        this.send();
        this.hasWork = cells > 0;
        return cells;
    }

    /** @internal */
    public _restore(): void {
        this.created?.mirror.forget();
    }

    /** @internal */
    protected override get _hasPicture(): boolean {
        return super._hasPicture && this.meshes.pendingBakes === 0;
    }

    /** @internal Otherwise, a field that has no work in this frame is waiting for heights or a bake. */
    protected override get _isStuck(): boolean {
        return this.hasThrown;
    }

    /** @internal */
    protected _follow({ x, y, z }: Vector3): void {
        // Within one render id, Babylon answers with the world matrices of the last frame.
        this.getScene().incrementRenderId();
        this.meshes.follow();
        this.hasWork = true;
        this.hasThrown = false;
        try {
            this.field.centerOn(x, y, z);
        } catch (error) {
            this.fail(error);
        }
    }

    /** @internal */
    protected _present(): boolean {
        this.send();
        this.uploadCount += +(this._uploadedBytes > 0);
        this.created?.targets.update();
        return !this.hasThrown && this.field.isFinished && this.meshes.pendingBakes === 0;
    }

    /** @internal The field is left as it is, but for the meshes that were added here. */
    protected _release(): void {
        this.hasWork = false;
        this.meshes.dispose();
        this.created?.mirror.dispose();
        this.created?.targets.dispose();
        this.created = null;
        this._storage.dispose();
    }

    private send(): boolean {
        if (this.isDisposed) {
            return false;
        }
        const bytes = (this.created ??= this.create()).mirror.send();
        this._countUpload(bytes);
        return bytes > 0;
    }

    private create(): NonNullable<typeof this.created> {
        const { _storage: storage } = this;
        storage.allocate(this.name, false);
        const repeat = Constants.TEXTURE_WRAP_ADDRESSMODE;
        const mode = storage.isFiltered ? Constants.TEXTURE_BILINEAR_SAMPLINGMODE : Constants.TEXTURE_NEAREST_NEAREST;
        const sampler = new TextureSampler().setParameters(repeat, repeat, repeat, 1, mode);
        return { mirror: new FieldMirror(this.field, storage), targets: new FieldTargets(storage), sampler };
    }

    private fail(error: unknown): void {
        this.hasWork = false;
        this.hasThrown = true;
        this._reportOnce(toError(error));
    }

    private checkAlive(): void {
        if (this.isDisposed) {
            throw abortError(`${this.getClassName()} "${this.name}"`);
        }
    }
}

parts.field = { ...fieldFunctions, type: GlobalDistanceFieldTexture };
