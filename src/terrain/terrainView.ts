import { clamp } from "../core/clamp.js";
import { RingDetail } from "../core/ringDetail.js";
import { rowPadding, type RingLayout } from "../core/ringLayout.js";
import type { Source } from "../core/source.js";
import { maxDepth } from "../core/stackLayout.js";
import { ClipmapManager, type IOwner, sumStats, type IClipmapStats, type IView } from "../runtime/clipmapManager.js";
import { NodeMapping } from "../runtime/nodeMapping.js";
import type { DisplacedMesh } from "../runtime/passes/displacedMesh.js";
import { Rings } from "../runtime/rings.js";
import { TextureClipmap, type ITextureClipmapOptions } from "../runtime/textureClipmap.js";
import { Viewer } from "../runtime/viewer.js";
import type { Surface } from "./surface/surface.js";

export interface IClipmapTerrainStats extends IClipmapStats {
    /** Rings that are switched on. */
    readonly rings: number;
    /** Pieces of rings that the last pass drew, whole or in part. */
    readonly pieces: number;
    readonly triangles: number;
}

export interface IViewOptions {
    readonly layout: RingLayout;
    readonly levels: number;
    /** The most rings; a bounded source uses only those that it needs. */
    readonly mostRings: number;
    readonly normalDetail: number;
}

/** Gives the finest level that this frame needs of a map. */
type DetailRule = (map: TextureClipmap) => number;

/** Imagery is kept this many levels finer than the nearest pixel needs: for a wide lens's corners, and for screenshots. */
const spareLevels = 2;

/** The stacks and rings that show a surface around one focus, on one mesh. */
export class TerrainView implements IView {
    public readonly heights: TextureClipmap;
    public readonly rings: Rings;
    public readonly viewer: Viewer;

    private readonly detail: RingDetail;
    private maps: { clipmap: TextureClipmap; finestLevel: DetailRule }[] = [];

    /** @param owner what the view's clipmaps are listed under, and what its faults name */
    public constructor(
        private readonly owner: IOwner,
        private readonly surface: Surface,
        private readonly mesh: DisplacedMesh,
        private readonly options: IViewOptions,
    ) {
        const { scene, source, mapping } = surface;
        const { layout, levels, mostRings, normalDetail } = options;
        // A pixel's normal comes from the finest level whose window covers it.
        const stackSize = Math.max(64, normalDetail * (layout.gridSize + 1));
        // The outermost ring morphs into a level of its own.
        const stack = { source, stackSize, levels: levels + 1, _mapping: mapping };
        this.viewer = new Viewer(scene);
        this.heights = new TextureClipmap(`${owner.name} heights`, scene, stack);
        this.detail = new RingDetail(this.heights._stack, mapping, layout.radius, mostRings);
        this.rings = new Rings(fillWithPatch(mesh, layout), this.heights, layout, mostRings);
        this.adopt("heights", this.heights, () => this.detail.finestLevel);
        this.heights._onDisposeObservable.add(() => {
            mesh.isVisible = false;
            this.dispose();
        });
        // With no frames, nothing else would take back what the stacks have asked for.
        mesh.onEffectiveEnabledStateChangedObservable.add((isEnabled) => {
            this.viewer.isEnabled = isEnabled;
            this.clipmaps.forEach((clipmap) => clipmap._pauseIfUnwanted());
        });
        ClipmapManager.Get(scene)._views.push(this);
    }

    public get clipmaps(): TextureClipmap[] {
        return this.maps.map(({ clipmap }) => clipmap);
    }

    public get stats(): IClipmapTerrainStats {
        const { mesh } = this;
        const { pieces, layout, displacement } = this.rings;
        const triangles = 2 * layout.patchSize ** 2 * pieces.patches;
        const stats = sumStats(this.clipmaps.map((clipmap) => clipmap.stats));
        const indices = mesh.getTotalIndices() * (mesh.getTotalVertices() > 65535 ? 4 : 2);
        const gpuBytes = stats.gpuBytes + displacement.holes.bytes + indices + 32 * mesh.getTotalVertices();
        return { ...stats, gpuBytes, rings: pieces.rings, pieces: pieces.drawn, triangles };
    }

    /** Streams a source that is aligned with the heights, under a name that blocks find it by, until it is disposed. */
    public addMap(name: string, options: ITextureClipmapOptions, finestLevel?: DetailRule): TextureClipmap {
        const { scene, node, source: heights } = this.surface;
        const source = options.source as Source;
        // An endless map needs enough levels to reach as far as the rings do.
        const reach = (this.options.layout.gridSize * 2 ** this.options.levels * heights.spacing.x) / source.spacing.x;
        const levels = clamp(Math.ceil(Math.log2(reach / (options.stackSize ?? 512))) + 1, 1, maxDepth);
        const _mapping = new NodeMapping(source, scene, node);
        const clipmap = new TextureClipmap(`${this.owner.name} ${name}`, scene, { levels, _mapping, ...options });
        // Graphs read data at any level, whatever a pixel covers.
        this.adopt(name, clipmap, finestLevel ?? (source.kind === "imagery" ? (map) => this.levelSeen(map) : () => 0));
        clipmap._onDisposeObservable.add(() => {
            this.maps = this.maps.filter((map) => map.clipmap !== clipmap);
            this.rings.maps.delete(name);
        });
        return clipmap;
    }

    public plan(): void {
        const { viewer, heights, detail, maps } = this;
        viewer.follow(heights._isFrozen ? heights._position : heights.focus);
        viewer.isEnabled = this.mesh.isEnabled();
        this.surface.mapping.update();
        detail.follow(viewer.position);
        for (let index = 0; index < maps.length; index++) {
            const { clipmap, finestLevel } = maps[index];
            clipmap._demand.finestLevel = finestLevel(clipmap);
            clipmap._demand.isJump = detail.isJump;
        }
    }

    public present(): void {
        this.rings.place();
    }

    public dispose(): void {
        const { _views: views } = ClipmapManager.Get(this.surface.scene);
        if (views.includes(this)) {
            views.splice(views.indexOf(this), 1);
            this.clipmaps.forEach((clipmap) => clipmap.dispose());
        }
    }

    private adopt(name: string, clipmap: TextureClipmap, finestLevel: DetailRule): void {
        clipmap._owner = this.owner;
        clipmap._viewer = this.viewer;
        this.maps.push({ clipmap, finestLevel });
        this.rings.maps.set(name, clipmap);
    }

    /** The finest level of some imagery that a pixel can tell from the next. */
    private levelSeen({ focus, depth, _mapping: mapping, _stack: stack }: TextureClipmap): number {
        const pixel = focus ? 0 : this.viewer.pixelSizeAt(this.detail.clearance);
        const texel = Math.max(Math.abs(mapping.scale[0]), Math.abs(mapping.scale[1]));
        return clamp(Math.log2(pixel / texel) - spareLevels, 0, depth - +stack.layout.isEndless) || 0;
    }
}

/** Gives a mesh the one patch of vertices that draws every piece of every ring. */
function fillWithPatch(mesh: DisplacedMesh, layout: RingLayout): DisplacedMesh {
    // The blocks place a vertex by its index. With all positions 0, a pass that knows nothing of them draws nothing.
    const vertices = (layout.patchSize + 1) * (layout.patchSize + rowPadding);
    mesh.setVerticesData("position", new Float32Array(3 * vertices));
    // Babylon applies a shadow's normal bias, and a material's textures, only to a mesh that has these.
    mesh.setVerticesData("normal", new Float32Array(3 * vertices));
    mesh.setVerticesData("uv", new Float32Array(2 * vertices));
    mesh.setIndices(layout.patchIndices());
    mesh.alwaysSelectAsActiveMesh = true;
    mesh.receiveShadows = true;
    mesh.doNotSerialize = true;
    return mesh;
}
