import { NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import { DerivedSource } from "../../core/derivedSource.js";
import type { Preload, Source } from "../../core/source.js";
import { filterMargin } from "../../core/stackLayout.js";
import { NodeMapping } from "../nodeMapping.js";
import { switchToWgsl } from "../passes/language.js";
import { RingMesh } from "../ringMesh.js";
import { checkEngine, TextureClipmap } from "../textureClipmap.js";
import type { ICachePlan, ICacheSettings, ICacheView } from "./cachePlan.js";
import { CacheSheet } from "./cacheSheet.js";
import { FeedWatch } from "./feedWatch.js";
import { FillShader } from "./fillShader.js";

/** A cache takes its turn after the data of this many levels finer, so that the ground's shape comes first. */
const turnsBehind = 4;

/** A level whose window is crossed in fewer frames than this would cost more to draw than it saves, and is switched off. */
const fewestFrames = 24;

/** A ground that has been shown stays live until its cache is sharp, but for no more frames than this. */
const mostLiveFrames = 120;

const box = new Box();
const noDefines = new NodeMaterialDefines();

/** A texture clipmap whose texels are drawn by a part of a terrain's graph. */
export class CacheClipmap extends TextureClipmap {
    /** A draw between two frames would cost a submission of its own. */
    public override readonly _fillsWhenIdle = false;
    /** Whether shaders are to read it. Otherwise they work its value out. */
    public isInUse: boolean;

    private readonly sheets: CacheSheet[];
    private readonly shader: FillShader;
    private readonly watch = new FeedWatch();
    /** How far from the focus the ground is drawn, in texels of level 0. */
    private readonly reach: number;
    /** Since every point of the ground has had a texel. */
    private framesCovered = 0;
    /** In a row, in which what feeds it has changed. */
    private changes = 0;
    /** False while nothing can be drawn, whatever has arrived. */
    private isOpen = false;
    /** Whether speed has switched off a level that the cameras want. */
    private isHurried = false;

    public constructor(
        name: string,
        private readonly mesh: Mesh,
        view: ICacheView,
        public plan: ICachePlan,
        private readonly settings: ICacheSettings,
    ) {
        const { heights } = view;
        const { stackSize, partial } = settings;
        const scene = mesh.getScene();
        const { width, height } = heights.source;
        const reach = Math.min(
            view.reach,
            Math.max(width, height),
            (partial?.reach ?? Infinity) / heights._mapping.cellSize,
        );
        checkEngine(scene, stackSize);
        const shape = { ...settings, reach, mostLevels: partial?.levels };
        const _shape = RingMesh.Of(mesh)!.shape;
        const sheets: CacheSheet[] = [];
        heights._charts.all.forEach((_, index) => {
            const twin = _shape && (index & 1 ? sheets[index - 1] : "first");
            sheets.push(new CacheSheet(name, mesh, view, index, shape, twin));
        });
        const [{ source: first, layout }] = sheets;
        // On a planet the source is an atlas, of which only the shape counts.
        const atlas = {
            width: (width - 1) / first.step,
            height: (height - 1) / first.step,
            body: (heights.source as Source).body,
        };
        const source = _shape ? new DerivedSource(first, atlas) : first;
        const node = heights._mapping.node!;
        const _mapping = _shape?.createMapping(source, scene, node) ?? new NodeMapping(source, scene, node);
        super(name, scene, { source, stackSize, _mapping, _drawn: sheets, _shape, _ground: heights._charts });
        this.sheets = sheets;
        this.shader = new FillShader(mesh, layout.size);
        sheets.forEach((sheet, index) => sheet.start(this._charts.all[index], this.shader, () => this.plan));
        this.reach = view.reach / first.step;
        this.isInUse = !!partial;
        this._demand.isMipmapped = true;
        // It may be made in the middle of a frame, which must find it empty.
        this._present(1);
    }

    public override get _nextCellSize(): number {
        return this.isOpen ? super._nextCellSize / 2 ** turnsBehind : 0;
    }

    public override get _bytesPerCell(): number {
        return this.sheets[0].textures.bytesPerTexel;
    }

    public override _restore(): void {
        super._restore();
        this.shader.restore();
    }

    protected override get _hasPicture(): boolean {
        return this.isInUse || this.isGroundShown;
    }

    /** What is not seen is not drawn, as it can be at any moment. */
    protected override get _preload(): Preload {
        return "view";
    }

    protected override _follow(position: Vector3): void {
        this._mapping.refresh().update();
        this.isOpen = this.prepare();
        for (let index = 0; index < this.sheets.length; index++) {
            this.sheets[index].follow(this.isOpen);
        }
        const { _demand: demand, depth } = this;
        const forSpeed = Math.min(Math.log2((fewestFrames * demand.speed) / this.settings.stackSize), depth - 1);
        this.isHurried = forSpeed > demand.finestLevel;
        demand.finestLevel = Math.max(demand.finestLevel, forSpeed);
        super._follow(position);
    }

    protected override _present(fadeStep: number): boolean {
        let isOutdated = false;
        for (let index = 0; index < this.sheets.length; index++) {
            this.sheets[index].finish();
            isOutdated ||= this.sheets[index].outdated.size > 0;
        }
        // A feed that never stops changing has settled each time that a pass ends.
        const isCurrent = !isOutdated || this.changes > 2;
        const isSettled = super._present(fadeStep) && this.isOpen && isCurrent && !this.isHurried;
        if (!this.settings.partial) {
            this.framesCovered = this.coversGround() ? this.framesCovered + 1 : 0;
            const isGoodEnough =
                this.isInUse || isSettled || !this.isGroundShown || this.framesCovered > mostLiveFrames;
            this.isInUse = this.framesCovered > 0 && isGoodEnough;
        }
        return isSettled;
    }

    protected override _release(): void {
        this.sheets.forEach(({ inputs }) => inputs.dispose());
        this.shader.dispose();
        super._release();
    }

    private get isGroundShown(): boolean {
        return !!this._viewer?.isShown;
    }

    private coversGround(): boolean {
        const { layout, levels, hasPicture } = this._stack;
        const { level, window } = levels[levels.length - 1];
        const { center } = this._demand;
        for (let axis = 0; axis < 2; axis++) {
            box.min[axis] = (center[axis] - this.reach) / 2 ** level - filterMargin;
            box.max[axis] = (center[axis] + this.reach) / 2 ** level + filterMargin;
        }
        return hasPicture && (!layout.isEndless || window.valid.contains(box.intersectInPlace(window.whole)));
    }

    /** Looks for changes in all that feeds the cache, and says whether it can be drawn now. */
    private prepare(): boolean {
        const { plan, mesh, shader, sheets } = this;
        const { all: charts } = this._charts;
        const { material, feed } = plan;
        if (material.buildIsInProgress || switchToWgsl(material)) {
            return false;
        }
        let hasOtherInputs = false;
        for (let index = 0; index < sheets.length; index++) {
            const { inputs, source } = sheets[index];
            hasOtherInputs = inputs.update(plan, source, charts[index].sheet) || hasOtherInputs;
        }
        this.changes = this.watch.takeChange(plan, charts[0].sheet, RingMesh.Of(mesh)!.heights._mapping.seaLevel)
            ? this.changes + 1
            : 0;
        if (this.changes > 0 || hasOtherInputs || !shader.effect) {
            sheets.forEach((sheet) => sheet.outdate());
            this._clearFailure();
            shader.update(plan);
        }
        const effect = shader.effect!;
        if (effect.getCompilationError()) {
            this._reportOnce(new Error(`"${this.name}" cannot be drawn. ${effect.getCompilationError()}`));
        }
        let isReady = effect.isReady();
        for (let index = 0; index < feed.length; index++) {
            // The library's own blocks would wait for this very cache.
            isReady &&= "_bindFill" in feed[index] || feed[index].isReady(mesh, material, noDefines);
        }
        return isReady;
    }
}
