import { clamp } from "../core/clamp.js";
import { KnownHeights } from "../core/knownHeights.js";
import { RingDetail } from "../core/ringDetail.js";
import type { RingLayout } from "../core/ringLayout.js";
import type { Source } from "../core/source.js";
import { maxDepth } from "../core/stackLayout.js";
import type { ICacheView } from "../runtime/cache/cachePlan.js";
import type { IOwner } from "../runtime/clipmapManager.js";
import { NodeMapping } from "../runtime/nodeMapping.js";
import { Rings } from "../runtime/rings.js";
import type { IShape } from "../runtime/shape.js";
import { TextureClipmap, type ITextureClipmapOptions } from "../runtime/textureClipmap.js";
import { Viewer } from "../runtime/viewer.js";
import type { Surface } from "./surface/surface.js";

export interface IViewOptions {
    readonly layout: RingLayout;
    readonly levels: number;
    /** The most rings; a bounded source uses only those that it needs. */
    readonly mostRings: number;
    readonly normalDetail: number;
    readonly shape?: IShape;
}

/** Gives the finest level that this frame needs of a map. */
export type DetailRule = (map: TextureClipmap) => number;

/** Imagery is kept this many levels finer than the nearest pixel needs, for a zoom and for screenshots. */
const spareLevels = 1;

const spot = { x: 0, y: 0, z: 0 };
const peak = new Float64Array(3);

/** The stacks and rings that show a surface around one focus. */
export class TerrainView implements ICacheView {
    public readonly viewer = new Viewer();
    public readonly heights: TextureClipmap;
    /** One for each chart of the heights. */
    public readonly allRings: readonly Rings[];
    /** All its clipmaps, by the names that blocks find them under. */
    public readonly maps = new Map<string, TextureClipmap>();

    private readonly detail: RingDetail;
    private rules: { clipmap: TextureClipmap; finestLevel: DetailRule }[] = [];
    private readonly known: KnownHeights[];

    /**
     * @param name what the names of its clipmaps start with
     * @param owner what they are listed under, and what their faults name
     */
    public constructor(
        private readonly name: string,
        private readonly owner: IOwner,
        private readonly surface: Surface,
        private readonly options: IViewOptions,
    ) {
        const { scene, source, mapping } = surface;
        const { layout, levels, mostRings, normalDetail, shape } = options;
        // A pixel's normal comes from the finest level whose window covers it.
        const stackSize = Math.max(64, normalDetail * (layout.gridSize + 1));
        // The outermost ring morphs into a level of its own.
        const stack = { source, stackSize, levels: levels + 1, _mapping: mapping, _shape: shape };
        this.heights = new TextureClipmap(`${name} heights`, scene, stack);
        this.heights._demand.geometryReach = layout.radius;
        this.known = this.heights._charts.all.map(({ stack }) => new KnownHeights(stack));
        this.detail = new RingDetail(this.heights._stack, mapping, layout.radius, mostRings);
        this.allRings = this.heights._charts.all.map((chart) => new Rings(this.heights, chart, layout, mostRings));
        this.adopt("heights", this.heights, () => this.detail.finestLevel);
    }

    /** Those of the chart being drawn, or else of the one that the focus is on. */
    public get rings(): Rings {
        const { all, current } = this.heights._charts;
        return this.allRings[all.indexOf(current)];
    }

    /** How far the finest ring that shows reaches from the focus, in world units. */
    public get radius(): number {
        return this.options.layout.radius * this.heights._mapping.cellSize * 2 ** this.heights._stack.finestLevel;
    }

    /** How far the outermost ring can reach from the focus, in samples of level 0. */
    public get reach(): number {
        return this.options.layout.radius * 2 ** (this.options.levels - 1);
    }

    public standIn(clipmap: TextureClipmap): TextureClipmap {
        const isCopied = clipmap._owner === this.owner && (clipmap._mapName === "heights" || !clipmap._hasOwnFocus);
        return (isCopied && this.maps.get(clipmap._mapName)) || clipmap;
    }

    public addCache(name: string, cache: TextureClipmap): void {
        const { size } = cache._stack.layout;
        // A window much narrower than the height of the focus is not worth the finer heights that it takes.
        this.adopt(name, cache, (map) => this.levelSeen(map, 0, this.detail.clearance / (2 * size)));
    }

    /** Streams a source that is aligned with the heights, until it is disposed. */
    public addMap(name: string, options: ITextureClipmapOptions, finestLevel?: DetailRule): TextureClipmap {
        const { scene, node, source: heights } = this.surface;
        const source = options.source as Source;
        // An endless map needs enough levels to reach as far as the rings do.
        const reach = (this.options.layout.gridSize * 2 ** this.options.levels * heights.spacing.x) / source.spacing.x;
        const levels = clamp(Math.ceil(Math.log2(reach / (options.stackSize ?? 512))) + 1, 1, maxDepth);
        const { shape } = this.options;
        const _mapping = shape?.createMapping(source, scene, node) ?? new NodeMapping(source, scene, node);
        const place = { levels, _mapping, _shape: shape, _ground: this.heights._charts };
        const clipmap = new TextureClipmap(`${this.name} ${name}`, scene, { ...place, ...options });
        // Graphs read data at any level, whatever a pixel covers.
        const isMipmapped = (clipmap._demand.isMipmapped = source.kind === "imagery");
        this.adopt(name, clipmap, finestLevel ?? (isMipmapped ? (map) => this.levelSeen(map) : () => 0));
        return clipmap;
    }

    /** Tells the clipmaps what the frame needs, once the viewer is in place. */
    public plan(): void {
        const { viewer, detail, rules } = this;
        this.findHeights();
        const { _charts: charts } = this.heights;
        detail.follow(viewer, charts.under?.(viewer.position) ?? charts.home);
        viewer.isLoading = false;
        // The cameras' demand depends on the heights, so it is final only in the frame after their last change.
        viewer.isAimed &&= viewer.sights.length === 0 || charts.isSettled || this.heights._isHalted;
        for (let index = 0; index < rules.length; index++) {
            const { clipmap, finestLevel } = rules[index];
            clipmap._demand.finestLevel = finestLevel(clipmap);
            clipmap._demand.isJump = detail.isJump;
        }
    }

    public dispose(): void {
        this.maps.forEach((clipmap) => clipmap.dispose());
    }

    private adopt(name: string, clipmap: TextureClipmap, finestLevel: DetailRule): void {
        clipmap._owner = this.owner;
        clipmap._viewer = this.viewer;
        clipmap._mapName = name;
        this.rules.push({ clipmap, finestLevel });
        this.maps.set(name, clipmap);
        clipmap._onDisposeObservable.add(() => {
            this.rules = this.rules.filter((rule) => rule.clipmap !== clipmap);
            this.maps.delete(name);
        });
    }

    /** Gives the viewer the range of all the heights that have arrived, with room for those that have not. */
    private findHeights(): void {
        const { known, viewer } = this;
        const { _mapping: mapping } = this.heights;
        const range = viewer.heights.clear();
        for (let index = 0; index < known.length; index++) {
            known[index].widen(range);
        }
        const { min, max, isEmpty } = range;
        const margin = 0.25 * (max - min) + (this.rings.pieces.margin + mapping.cellSize) / Math.abs(mapping.scale[2]);
        range.min = isEmpty ? -Infinity : min - margin;
        range.max = isEmpty ? Infinity : max + margin;
        peak[2] = mapping.scale[2] > 0 ? range.max : range.min;
        viewer.top = isEmpty ? Infinity : mapping.altitudeOf(mapping.toWorld(peak, spot));
        if (!this.heights._isReady) {
            range.clear();
        }
    }

    /** The finest level of some imagery that a pixel can tell from the next. */
    private levelSeen(map: TextureClipmap, spare = spareLevels, leastPixel = 0): number {
        const { depth, _mapping: mapping, _stack: stack } = map;
        const pixel = map._hasOwnFocus ? 0 : Math.max(this.viewer.pixelSizeAt(this.detail.clearance), leastPixel);
        const { isEndless, levelCount } = stack.layout;
        // Down to faces that are a few dozen texels wide.
        const coarsest = stack.demand.wantsWholePyramid ? depth - +isEndless : Math.max(depth, levelCount - 7);
        return clamp(Math.log2(pixel / mapping.longerCellSide) - spare, 0, coarsest) || 0;
    }
}
