import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Vector2, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check, checkInteger } from "../core/checks.js";
import type { ClipStack } from "../core/clipStack.js";
import { Demand } from "../core/demand.js";
import { createMapPoint, type MapPoint } from "../core/mapping.js";
import { asSource, furthestSample, type IClipmapSource, type Preload, type Source } from "../core/source.js";
import { checkStackSize, maxDepth, StackLayout } from "../core/stackLayout.js";
import { mostTaps } from "../shaders/lookup.js";
import type { IStackNames } from "../shaders/stackState.js";
import { Chart, Charts, type IChartOutput, type IDrawnChart } from "./chart.js";
import { ClipmapManager } from "./clipmapManager.js";
import { checkWebGL2, hasDevice } from "./gpuTexture.js";
import { MeshFocus } from "./meshFocus.js";
import { NodeMapping, type INodeMapping } from "./nodeMapping.js";
import type { IShape } from "./shape.js";
import { StackTextures, type IStackTextures } from "./stackTextures.js";
import type { StackUniforms } from "./stackUniforms.js";
import { StreamedObject } from "./streamedObject.js";

export interface ITextureClipmapOptions {
    source: IClipmapSource;
    /** The side of each layer of the stack: a power of two from 16 to 4096. 1024 for imagery, else 512, by default. */
    stackSize?: number;
    /** The number of levels of an endless source: by default 10, and those of detail. A bounded one's follow from its size. */
    levels?: number;
    /** @internal */
    _mapping?: INodeMapping;
    /** @internal For levels that are drawn, not uploaded. */
    _drawn?: readonly IDrawnChart[];
    /** @internal For a map of a planet, with the charts of the heights that it lies over. */
    _shape?: IShape;
    /** @internal */
    _ground?: Charts;
}

const focusInSamples = createMapPoint();

/** Keeps a window of each level of a source on the GPU, around a focus, for the clipmap blocks to read. */
export class TextureClipmap extends StreamedObject {
    public readonly source: IClipmapSource;
    /** The number of levels in the stack. */
    public readonly depth: number;
    /** The source's size over the stack's, along u and v. */
    public readonly ratio: Readonly<Vector2>;
    /** A point in uv to keep the detail around, in place of `focus` or the view. */
    public uvFocus: Vector2 | null = null;

    /** @internal */
    public readonly _charts: Charts;
    /** @internal */
    public readonly _mapping: INodeMapping;
    /** @internal */
    public readonly _onDisposeObservable = new Observable<void>();
    /** @internal */
    public readonly _fillsWhenIdle: boolean = true;
    /** @internal What blocks find it under, in a view of a terrain. */
    public _mapName = "";
    /** @internal What stands for this clipmap in the view of the camera being drawn. */
    public _inView = (): TextureClipmap => this;

    /** @internal Stands in for a focus where the clipmap serves no terrain's view. */
    public readonly _meshFocus = new MeshFocus();

    private fadeStep = 1;
    private readonly samples: Source;
    private anisotropy = 4;
    /** Whether the focus has no place among the source's samples, so that the windows stay where they are. */
    private isLost = false;

    public constructor(name: string, scene: Scene, options: ITextureClipmapOptions) {
        super(name, scene);
        const source = (this.source = this.samples = asSource("source", options?.source));
        const {
            stackSize = source.kind === "imagery" ? 1024 : 512,
            levels = Math.min(10 + source.addedLevels, maxDepth),
        } = options;
        const { _shape: shape, _drawn: drawn } = options;
        if (source.body && !shape) {
            throw new Error("This source is laid out for a planet, so only planet.addMap or a ClipmapPlanet takes it.");
        }
        const mapping = (this._mapping = options._mapping ?? new NodeMapping(source, scene));
        const output: IChartOutput = {
            count: (bytes) => this._countUpload(bytes),
            onError: (error, isFinal) => this._report(error, isFinal),
            onThrow: (error) => this._reportOnce(ClipmapManager.Get(scene)._reportThrown(source, error)),
        };
        checkStackSize(stackSize);
        checkEngine(scene, stackSize);
        if (shape) {
            this._charts = shape.createCharts({
                name,
                scene,
                source,
                mapping,
                stackSize,
                output,
                ground: options._ground,
                drawn,
            });
        } else {
            const layout = drawn?.[0].layout ?? new StackLayout(source, stackSize, levels);
            const textures = drawn?.[0].textures ?? new StackTextures(name, scene, layout, source.kind === "heights");
            this._charts = new Charts([new Chart(source, mapping, new Demand(layout, mapping), textures, output)]);
        }
        const { depth, virtualSize, size } = this._stack.layout;
        this.depth = depth;
        this.ratio = new Vector2(virtualSize[0] / size, virtualSize[1] / size);
        this._charts.all.forEach((chart) => chart.updateUniforms(this.anisotropy));
        this._start();
    }

    /** The array texture whose layers are levels 0 to `depth` − 1. Sample t of a level is at (t + size / 2) mod size. */
    public get stack(): BaseTexture {
        return this._textures.stack.texture;
    }

    /** The texture whose mips are the levels from `depth` up, or `null` for an endless source. */
    public get pyramid(): BaseTexture | null {
        return this._stack.layout.isEndless ? null : (this._textures.pyramid?.texture ?? null);
    }

    /** The focus in uv, as of the last frame. u grows eastward and v northward, as on Babylon's ground. */
    public get center(): Vector2 {
        return this._charts.toUV(this._demand.center);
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

    /** @internal This and the next three are those of the current chart. */
    public get _stack(): ClipStack {
        return this._charts.current.stack;
    }

    /** @internal Its centre follows the focus, and a view that the clipmap serves sets the rest. */
    public get _demand(): Demand {
        return this._charts.current.demand;
    }

    /** @internal */
    public get _uniforms(): StackUniforms {
        return this._charts.current.uniforms;
    }

    /** @internal */
    public get _textures(): IStackTextures {
        return this._charts.current.textures;
    }

    /** @internal */
    public get _hasOwnFocus(): boolean {
        return !!(this.focus ?? this.uvFocus) || this._isFrozen;
    }

    /** @internal */
    public _bind(effect: Effect, names: IStackNames): void {
        const { _viewer: viewer } = this;
        const inView = this._inView();
        if (inView !== this) {
            return inView._bind(effect, names);
        }
        if (viewer && !viewer.isShown) {
            viewer.isShown = this.source.kind === "heights" ? this._hasPicture : !viewer.heights.isEmpty;
        }
        const chart = this._charts.current;
        const { uniforms } = chart;
        chart.placeAnchor(this.getScene().floatingOriginOffset);
        effect.setFloatArray4(names.state, uniforms.values);
        if (uniforms.coarsestLate >= 0) {
            effect.setIntArray4(names.fades, uniforms.fades);
        }
        chart.textures.bind(effect, names);
    }

    /** @internal */
    public _pauseIfUnwanted(): void {
        for (const { demand, stack } of this._isPaused ? this._charts.all : []) {
            demand.isPaused = true;
            stack.follow();
        }
    }

    /** @internal */
    public _toUV(point: ArrayLike<number>): Vector2 {
        return this._charts.toUV(point);
    }

    /** @internal */
    public get _nextCellSize(): number {
        const level = this._charts.busiest.nextLevel;
        return level < 0 ? 0 : this.samples.spacing.x * (1 << level);
    }

    /** @internal */
    public get _bytesPerCell(): number {
        return this._stack.bytesPerSample;
    }

    /** @internal */
    public _fill(limit: number): number {
        return this._charts.busiest.fill(limit);
    }

    /** @internal */
    public _restore(): void {
        this._charts.all.forEach(({ stack }) => stack.clear());
    }

    /** @internal */
    protected get _hasPicture(): boolean {
        return this._stack.hasPicture;
    }

    /** @internal */
    protected get _gpuBytes(): number {
        return this._charts.all.reduce((sum, { textures }) => sum + textures.bytes, 0);
    }

    /** @internal */
    protected get _pendingTiles(): number {
        return this.samples.pendingTiles;
    }

    /** @internal */
    protected get _progress(): number {
        const { all } = this._charts;
        return all.reduce((sum, { stack }) => sum + stack.progress, 0) / all.length;
    }

    /** @internal */
    protected get _preload(): Preload {
        return this._viewer?.preload ?? this.samples.preload;
    }

    /** @internal A fade that is running may be the last step out of a fault. */
    protected override get _isStuck(): boolean {
        return (
            this.isLost ||
            (super._isStuck && this._charts.all.some(({ stack }) => !stack.isComplete) && this._demand.isKnown)
        );
    }

    /** @internal */
    protected _follow(position: Vector3): void {
        const { _demand: demand, _charts: charts, _mapping: mapping } = this;
        mapping.refresh().update();
        const isGiven = this.uvFocus ?? this.focus ?? this._viewer;
        const found = isGiven ? this.uvFocus : this._meshFocus.follow(this.getScene(), this.fadeStep);
        const isInWorld = !!found && "z" in found;
        const focus = mapping.toMap(isInWorld && Number.isFinite(found.length()) ? found : position, focusInSamples);
        if (found && (!isInWorld || this._isFrozen)) {
            this.fromUV(found, focus);
        }
        this.isLost = !(Math.abs(focus[0]) < furthestSample && Math.abs(focus[1]) < furthestSample);
        if (this.isLost) {
            return this.refuseLostFocus(focus);
        }
        if (this.samples.wraps) {
            // Crossing the seam is a short step, so the centre is never brought back into the source's range.
            const { width } = this.samples;
            focus[0] -= width * Math.round((focus[0] - demand.center[0]) / width);
        }
        demand.isPaused = this._isPaused;
        demand.outlook = this._hasOwnFocus || this.samples.wraps ? null : this._viewer;
        demand.preload = this._preload;
        charts.moveTo(focus);
        for (let index = 0; index < charts.all.length; index++) {
            const { stack } = charts.all[index];
            stack.follow();
            if (!demand.isPaused) {
                stack.refresh();
                stack.fitSlopes(Math.abs(mapping.scale[2]) / mapping.cellSize);
            }
        }
    }

    /** @internal */
    protected _present(fadeStep: number): boolean {
        const { _charts: charts, _viewer: viewer } = this;
        charts.present(viewer?.isShown === false ? 1 : fadeStep);
        for (let index = 0; index < charts.all.length; index++) {
            charts.all[index].updateUniforms(this.anisotropy);
        }
        const { isSettled } = charts;
        if (viewer) {
            viewer.isLoading ||= !isSettled;
        }
        this.fadeStep = fadeStep;
        return isSettled && !this.isLost && (viewer?.isAimed ?? (this._hasOwnFocus || this._meshFocus.isAimed));
    }

    /** @internal */
    protected _release(): void {
        for (const { stack, textures } of this._charts.all) {
            stack.dispose();
            textures.dispose();
        }
        this._onDisposeObservable.notifyObservers();
    }

    private refuseLostFocus([x, y]: MapPoint): void {
        if (Number.isNaN(x + y)) {
            this._refuseFocus("position and scaling", "be finite", true);
        } else {
            this._refuseFocus("focus", `be within 2^50 samples of the origin, but it is at sample (${x}, ${y})`, true);
        }
    }

    /** A point that is not finite leaves the windows where they are. */
    private fromUV({ x, y }: Vector2 | Vector3, result: MapPoint): void {
        const { center: focus, layout } = this._demand;
        const isUsable = Number.isFinite(x + y) && !this._isFrozen;
        if (!isUsable && !this._isFrozen) {
            this._refuseFocus("uvFocus", `be finite, but it is (${x}, ${y})`, false);
        }
        result[0] = isUsable ? x * layout.virtualSize[0] - layout.uvShift : focus[0];
        result[1] = isUsable ? y * layout.virtualSize[1] - layout.uvShift : focus[1];
    }
}

/** @internal */
export function checkEngine(scene: Scene, stackSize: number): void {
    const engine = scene.getEngine();
    if (!hasDevice(engine)) {
        return;
    }
    checkWebGL2(engine);
    const { maxTextureSize } = engine.getCaps();
    check(stackSize <= maxTextureSize, "stackSize", `at most ${maxTextureSize} on this device`, stackSize);
}
