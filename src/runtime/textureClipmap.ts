import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Vector2, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check, checkInteger } from "../core/checks.js";
import { ClipStack } from "../core/clipStack.js";
import { asSource, furthestSample, type IClipmapSource, type Source } from "../core/source.js";
import { maxDepth, StackLayout } from "../core/stackLayout.js";
import { mostTaps } from "../shaders/lookup.js";
import type { IStackNames } from "../shaders/stackState.js";
import { ClipmapManager } from "./clipmapManager.js";
import { checkWebGL2, GpuTexture, hasDevice } from "./gpuTexture.js";
import { StackUniforms } from "./stackUniforms.js";
import { StreamedObject } from "./streamedObject.js";
import { WorldFrame } from "./worldFrame.js";

export interface ITextureClipmapOptions {
    source: IClipmapSource;
    /** The side of each layer of the stack: a power of two from 16 to 4096. 1024 for imagery, else 512, by default. */
    stackSize?: number;
    /** The number of levels of an endless source: by default 10, and those of detail. A bounded one's follow from its size. */
    levels?: number;
    /** @internal For samples that are stored as heights are, but are no ground. */
    _hasNoSlopes?: boolean;
}

const storage = {
    heights: { format: "r32f", stackSize: 512 },
    imagery: { format: "srgba8", stackSize: 1024 },
    data: { format: "rgba32f", stackSize: 512 },
} as const;

const focusInSamples = new Float64Array(2);

/** Keeps a window of each level of a source on the GPU, around a focus, for the clipmap blocks to read. */
export class TextureClipmap extends StreamedObject {
    public readonly source: IClipmapSource;
    /** The number of levels in the stack. */
    public readonly depth: number;
    /** The source's size over the stack's, along u and v. */
    public readonly ratio: Readonly<Vector2>;
    /** A point in uv to keep the detail around, in place of `focus`: for a globe, or any mesh that has its own uv. */
    public uvFocus: Vector2 | null = null;

    /** @internal */
    public readonly _stack: ClipStack;
    /** @internal */
    public readonly _frame: WorldFrame;
    /** @internal */
    public readonly _uniforms: StackUniforms;
    /** @internal Called once the focus is known, before the windows move. */
    public _onFollow: ((position: Vector3) => void) | null = null;
    /** @internal Called when a frame's state is final. */
    public _onPresent: (() => void) | null = null;
    /** @internal */
    public _onRelease: (() => void) | null = null;

    private readonly samples: Source;
    private readonly stackTexture: GpuTexture;
    private readonly pyramidTexture: GpuTexture;
    private readonly slopeTexture: GpuTexture | null;
    private anisotropy = 4;
    private thrown: Error | undefined;
    /** Whether the focus has no place among the source's samples, so that the windows stay where they are. */
    private isLost = false;

    public constructor(name: string, scene: Scene, options: ITextureClipmapOptions) {
        super(name, scene);
        const source = (this.source = this.samples = asSource("source", options?.source));
        const { stackSize = storage[source.kind].stackSize, levels = Math.min(10 + source.addedLevels, maxDepth) } =
            options;
        const layout = new StackLayout(source, stackSize, levels);
        checkEngine(scene, stackSize);
        const depth = (this.depth = layout.depth);
        this.ratio = new Vector2(layout.virtualSize[0] / stackSize, layout.virtualSize[1] / stackSize);

        const { format } = storage[source.kind];
        this.stackTexture = new GpuTexture(`${name} stack`, scene, { size: stackSize, format, layers: depth });
        // Shaders name a pyramid even where there is none.
        const pyramidSize = layout.isEndless ? 1 : stackSize;
        this.pyramidTexture = new GpuTexture(`${name} pyramid`, scene, { size: pyramidSize, format });
        const slopeOptions = {
            size: stackSize,
            format: "rg16f",
            layers: layout.slopeLayers,
            isFiltered: true,
        } as const;
        const hasSlopes = source.kind === "heights" && !options._hasNoSlopes;
        const slopes = (this.slopeTexture = hasSlopes ? new GpuTexture(`${name} slopes`, scene, slopeOptions) : null);
        this._stack = new ClipStack(source, layout, {
            writeSlopes: slopes
                ? (layer, x, y, width, height, halves) => slopes.write(layer, x, y, width, height, halves)
                : undefined,
            write: (level, x, y, width, height, samples) =>
                level < depth
                    ? this.stackTexture.write(level, x, y, width, height, samples)
                    : this.pyramidTexture.write(level - depth, x, y, width, height, samples),
            onError: (error, isFinal) => this._report(error, isFinal),
            onThrow: (error) => this._reportOnce(this._reportThrown(error)),
        });
        this._frame = new WorldFrame(source, scene);
        this._uniforms = new StackUniforms(source, this._stack, this._frame);
        this._uniforms.update(this.anisotropy);
        this._start();
    }

    /** The array texture whose layers are levels 0 to `depth` − 1. Sample t of a level is at (t + size / 2) mod size. */
    public get stack(): BaseTexture {
        return this.stackTexture.texture;
    }

    /** The texture whose mips are the levels from `depth` up, or `null` for an endless source. */
    public get pyramid(): BaseTexture | null {
        return this._stack.layout.isEndless ? null : this.pyramidTexture.texture;
    }

    /** The focus in uv, as of the last frame. u grows eastward and v northward, as on Babylon's ground. */
    public get center(): Vector2 {
        const { focus, layout } = this._stack;
        const shift = layout.uvShift;
        return new Vector2((focus[0] + shift) / layout.virtualSize[0], (focus[1] + shift) / layout.virtualSize[1]);
    }

    /** The most taps that `ClipmapTextureBlock` takes along a slanted pixel: 1 to 16, and 4 by default. */
    public get anisotropicFilteringLevel(): number {
        return this.anisotropy;
    }

    public set anisotropicFilteringLevel(taps: number) {
        checkInteger("anisotropicFilteringLevel", taps, 1, mostTaps);
        this.anisotropy = taps;
    }

    public getClassName(): string {
        return "TextureClipmap";
    }

    /** @internal */
    public _bind(effect: Effect, names: IStackNames): void {
        this._uniforms.setFloatingOrigin(this.getScene().floatingOriginOffset);
        effect.setFloatArray4(names.state, this._uniforms.values);
        if (this._uniforms.coarsestLate >= 0) {
            effect.setIntArray4(names.fades, this._uniforms.fades);
        }
        if (this.slopeTexture) {
            effect.setTexture(names.slopes, this.slopeTexture.texture);
        }
        effect.setTexture(names.stack, this.stackTexture.texture);
        effect.setTexture(names.pyramid, this.pyramidTexture.texture);
    }

    /** @internal The source's function may throw in every frame and every query. Its first error stands for all. */
    public _reportThrown(error: Error): Error {
        ClipmapManager.Get(this.getScene())._report((this.thrown ??= error));
        return this.thrown;
    }

    /** @internal */
    public get _nextCellSize(): number {
        const level = this._stack.nextLevel;
        return level < 0 ? 0 : this.samples.spacing.x * (1 << level);
    }

    /** @internal */
    public _load(byteLimit: number): number {
        return this._stack.load(byteLimit);
    }

    /** @internal */
    public _restore(): void {
        this._stack.clear();
    }

    /** @internal */
    protected get _hasPicture(): boolean {
        return this._stack.hasPicture;
    }

    /** @internal */
    protected get _gpuBytes(): number {
        return this.stackTexture.bytes + this.pyramidTexture.bytes + (this.slopeTexture?.bytes ?? 0);
    }

    /** @internal */
    protected get _pendingTiles(): number {
        return this.samples.pendingTiles;
    }

    /** @internal */
    protected get _progress(): number {
        return this._stack.progress;
    }

    /** @internal A fade that is running may be the last step out of a fault. */
    protected override get _isStuck(): boolean {
        return this.isLost || (super._isStuck && !this._stack.isComplete);
    }

    /** @internal */
    protected _follow(position: Vector3): void {
        this._frame.refresh().update();
        const focus = this._frame.toSamples(position.x, position.z, focusInSamples);
        if (this.uvFocus) {
            this.fromUV(this.uvFocus, focus);
        }
        this.isLost = !(Math.abs(focus[0]) < furthestSample && Math.abs(focus[1]) < furthestSample);
        if (this.isLost) {
            return this.refuseLostFocus(focus);
        }
        if (this.samples.wraps) {
            // Crossing the seam is a short step, so the centre is never brought back into the source's range.
            const { width } = this.samples;
            focus[0] -= width * Math.round((focus[0] - this._stack.focus[0]) / width);
        }
        this._onFollow?.(position);
        this._stack.moveTo(focus);
        const { unit } = this._frame;
        const steepness = Math.abs(unit[1]) / Math.min(Math.abs(unit[0]), Math.abs(unit[2]));
        this._uploadedBytes += this._stack.refresh() + this._stack.fitSlopes(steepness);
    }

    /** @internal */
    protected _present(fadeStep: number): boolean {
        this._stack.present(fadeStep);
        this._uniforms.update(this.anisotropy);
        this._onPresent?.();
        return this._stack.isSettled && !this.isLost;
    }

    /** @internal */
    protected _release(): void {
        this._stack.dispose();
        this.stackTexture.dispose();
        this.pyramidTexture.dispose();
        this.slopeTexture?.dispose();
        this._onRelease?.();
    }

    private refuseLostFocus([x, y]: Float64Array): void {
        if (Number.isNaN(x + y)) {
            this._refuseFocus("position and scaling", "be finite", true);
        } else {
            this._refuseFocus("focus", `be within 2^50 samples of the origin, but it is at sample (${x}, ${y})`, true);
        }
    }

    /** A point that is not finite leaves the windows where they are. */
    private fromUV({ x, y }: Vector2, result: Float64Array): void {
        const { focus, layout } = this._stack;
        const isUsable = Number.isFinite(x + y) && !this._isFrozen;
        if (!isUsable && !this._isFrozen) {
            this._refuseFocus("uvFocus", `be finite, but it is (${x}, ${y})`, false);
        }
        result[0] = isUsable ? x * layout.virtualSize[0] - layout.uvShift : focus[0];
        result[1] = isUsable ? y * layout.virtualSize[1] - layout.uvShift : focus[1];
    }
}

function checkEngine(scene: Scene, stackSize: number): void {
    const engine = scene.getEngine();
    if (!hasDevice(engine)) {
        return;
    }
    checkWebGL2(engine);
    const { maxTextureSize } = engine.getCaps();
    check(stackSize <= maxTextureSize, "stackSize", `at most ${maxTextureSize} on this device`, stackSize);
}
