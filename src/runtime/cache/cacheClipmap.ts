import { NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import type { CacheInput } from "../../core/cacheInput.js";
import { CacheSource } from "../../core/cacheSource.js";
import type { Preload, Source } from "../../core/source.js";
import { filterMargin } from "../../core/stackLayout.js";
import { NodeMapping } from "../nodeMapping.js";
import { switchToWgsl } from "../passes/language.js";
import { checkEngine, TextureClipmap } from "../textureClipmap.js";
import { CacheInputs } from "./cacheInputs.js";
import { CachePainter } from "./cachePainter.js";
import type { ICachePlan, ICacheSettings, ICacheView } from "./cachePlan.js";
import { CacheTextures } from "./cacheTextures.js";
import { FeedWatch } from "./feedWatch.js";
import { FillShader } from "./fillShader.js";

/** A cache takes its turn after the data of this many levels finer, so that the ground's shape comes first. */
const turnsBehind = 4;
/** A change of up to this many texels of a level is drawn at once, so that a brush shows at all levels alike. */
const urgentTexels = 256 ** 2;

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

    private readonly inputs: CacheInputs;
    private readonly textures: CacheTextures;
    private readonly painter: CachePainter;
    private readonly shader: FillShader;
    private readonly watch = new FeedWatch();
    /** The levels with texels that were drawn, after a fault, from coarser data than their own. */
    private readonly makeshift = new Set<number>();
    /** The levels that have to be drawn again whole, once those that already are have been. */
    private readonly outdated = new Set<number>();
    /** How far from the focus the ground is drawn, in texels of level 0. */
    private readonly reach: number;
    /** Since every point of the ground has had a texel. */
    private framesCovered = 0;
    /** In a row, in which what feeds it has changed. */
    private changes = 0;
    private hasDrawn = false;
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
        const { stackSize, planes, partial } = settings;
        const scene = mesh.getScene();
        const { width, height } = heights.source;
        const reach = Math.min(
            view.reach,
            Math.max(width, height),
            (partial?.reach ?? Infinity) / heights._mapping.cellSize,
        );
        checkEngine(scene, stackSize);
        const inputs = new CacheInputs(mesh, view);
        const shape = { ...settings, reach, mostLevels: partial?.levels };
        const source = new CacheSource(heights.source as Source, heights._stack.layout.size, shape, inputs);
        const textures = new CacheTextures(name, scene, source.layout, planes);
        const _mapping = new NodeMapping(source, scene, heights._mapping.node);
        super(name, scene, { source, stackSize, _mapping, _drawn: { layout: source.layout, textures } });
        this.inputs = Object.assign(inputs, { onChange: this.markStale.bind(this) });
        this.textures = Object.assign(textures, { draw: this.draw.bind(this) });
        this.painter = new CachePainter(mesh, source, _mapping, textures, inputs, planes);
        this.shader = new FillShader(mesh, stackSize);
        this.reach = view.reach / source.step;
        this.isInUse = !!partial;
        this._demand.isMipmapped = true;
        // It may be made in the middle of a frame, which must find it empty.
        this._present(1);
    }

    public override get _nextCellSize(): number {
        return this.inputs.isOpen ? super._nextCellSize / 2 ** turnsBehind : 0;
    }

    public override get _bytesPerCell(): number {
        return this.textures.bytesPerTexel;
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
        const { inputs, outdated, makeshift } = this;
        const { levels } = this._stack;
        this._mapping.refresh().update();
        inputs.isOpen = this.prepare();
        let isRedrawing = false;
        for (let level = 0; level < levels.length; level++) {
            const { window, scheduler } = levels[level];
            const isMended = makeshift.has(level) && inputs.hasExactly(level, window.valid) && makeshift.delete(level);
            if (inputs.takeMove(level) || isMended) {
                outdated.add(level);
            }
            isRedrawing ||= scheduler.hasStale;
        }
        // One pass over the levels ends before the next begins, so a value that keeps changing starves none of them.
        if (outdated.size > 0 && !isRedrawing) {
            outdated.forEach((level) => levels[level].scheduler.invalidate(levels[level].window.whole));
            outdated.clear();
        }
        const { _demand: demand, depth } = this;
        const forSpeed = Math.min(Math.log2((fewestFrames * demand.speed) / this.settings.stackSize), depth - 1);
        this.isHurried = forSpeed > demand.finestLevel;
        demand.finestLevel = Math.max(demand.finestLevel, forSpeed);
        super._follow(position);
    }

    protected override _present(fadeStep: number): boolean {
        if (this.hasDrawn) {
            this.hasDrawn = false;
            this.painter.finish();
        }
        // A feed that never stops changing has settled each time that a pass ends.
        const isCurrent = this.outdated.size === 0 || this.changes > 2;
        const isSettled = super._present(fadeStep) && this.inputs.isOpen && isCurrent && !this.isHurried;
        if (!this.settings.partial) {
            this.framesCovered = this.coversGround() ? this.framesCovered + 1 : 0;
            const isGoodEnough =
                this.isInUse || isSettled || !this.isGroundShown || this.framesCovered > mostLiveFrames;
            this.isInUse = this.framesCovered > 0 && isGoodEnough;
        }
        return isSettled;
    }

    protected override _release(): void {
        this.inputs.dispose();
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
        const { plan, mesh, shader, _mapping: mapping } = this;
        const { material, feed } = plan;
        if (material.buildIsInProgress || switchToWgsl(material)) {
            return false;
        }
        const hasOtherInputs = this.inputs.update(plan, this.source as CacheSource, mapping);
        this.changes = this.watch.takeChange(plan, mapping) ? this.changes + 1 : 0;
        if (this.changes > 0 || hasOtherInputs || !shader.effect) {
            this._stack.levels.forEach(({ level }) => this.outdated.add(level));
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

    private markStale(input: CacheInput, changed: Box): void {
        for (const loader of this._stack.levels) {
            input.reachToRef(changed, loader.level, box);
            if (box.cellCount === Infinity) {
                this.outdated.add(loader.level);
            } else {
                const isSmall = box.intersectInPlace(loader.window.whole).cellCount <= urgentTexels;
                (isSmall ? loader : loader.scheduler).invalidate(box);
            }
        }
    }

    private draw(level: number, chunk: Box): void {
        this.hasDrawn = true;
        this.painter.paint(this.plan, this.shader, level, chunk);
        if (!this.inputs.hasExactly(level, chunk)) {
            this.makeshift.add(level);
        }
    }
}
