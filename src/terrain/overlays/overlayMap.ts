import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { MergedOverlays, type IShownOverlay } from "../../core/overlays/mergedOverlays.js";
import { gridFor } from "../../core/overlays/overlayGrid.js";
import type { Source } from "../../core/source.js";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import type { IOverlayMap } from "../../runtime/ringDisplacement.js";
import { RingMesh } from "../../runtime/ringMesh.js";
import type { TextureClipmap } from "../../runtime/textureClipmap.js";
import { overlayNames } from "../../shaders/overlays.js";
import type { IOverlaid } from "./overlaid.js";
import type { TerrainOverlay } from "./terrainOverlay.js";

/** The share of its texels at which a clipmap on a new grid takes over. In flight it may never have all. */
const enoughProgress = 0.95;
const usualStackSize = 1024;
/** Texels that are fainter have too few bits of colour left to be made opaque again. */
const faintestMerged = 0.25;

/** Keeps the one clipmap that a terrain's overlays are merged into. */
export class OverlayMap implements IOverlayMap {
    /** The one that is drawn, and then one on a new grid while it loads. */
    private clipmaps: TextureClipmap[] = [];
    private made = 0;
    private shown: IShownOverlay[] = [];
    private readonly opacity = new Float32Array(4);
    private readonly reported = new WeakSet<Source>();

    public constructor(private readonly ground: IOverlaid) {
        RingMesh.Of(ground.meshes[0])!.displacement.overlays = this;
    }

    /** @param overlays from the bottom up */
    public show(overlays: readonly TerrainOverlay[], removed: readonly TerrainOverlay[]): void {
        try {
            const stackSize = Math.max(...overlays.map((overlay) => this.stackSizeOf(overlay)));
            this.fitGrid(
                overlays.map(({ _aligned }) => _aligned),
                stackSize,
            );
        } finally {
            this.merge(overlays.filter(({ isVisible }) => isVisible));
            removed.forEach(({ _aligned }) => _aligned.dispose());
        }
    }

    public update(): boolean {
        const [, next] = this.clipmaps;
        if (next && (next.isSettled || next.stats.progress >= enoughProgress)) {
            this.clipmaps.shift()!.dispose();
        }
        return this.clipmaps[0]?.isDisposed === false;
    }

    public bind(effect: Effect): void {
        this.clipmaps[0]?._bind(effect, overlayNames);
        effect.setFloatArray4(overlayNames.opacity, this.opacity);
    }

    /**
     * The shader makes up a lone overlay's change of opacity, so that it shows at once and uploads nothing. The texels keep
     * the opacity that they have, or it would flash as another comes or goes, until they had all been merged again.
     */
    private merge(visible: readonly TerrainOverlay[]): void {
        const shown = visible.map(({ _aligned: source, opacity }) => ({ source, opacity }));
        this.opacity[0] = +(shown.length > 0);
        if (shown.length === 1) {
            const [lone] = shown;
            const held = this.shown.find(({ source }) => source === lone.source) ?? lone;
            const merged = held.opacity < faintestMerged ? 1 : held.opacity;
            this.opacity[0] = lone.opacity / merged;
            lone.opacity = merged;
        }
        this.shown = shown;
        this.clipmaps.forEach(({ source }) => (source as MergedOverlays).show(shown));
    }

    /** Lines show a coarse level sooner than pictures do. A planet has too many levels to pay for wider ones unasked. */
    private stackSizeOf({ _stackSize, source }: TerrainOverlay): number {
        const { scene, source: heights } = this.ground._surface;
        const engine = scene.getEngine();
        const isLarge = Math.max(engine.getRenderWidth(true), engine.getRenderHeight(true)) > usualStackSize;
        return _stackSize ?? usualStackSize << +(isLarge && !heights.body && !!(source as Source).layOn);
    }

    private fitGrid(sources: readonly Source[], stackSize: number): void {
        const { _surface: surface, _views: views } = this.ground;
        const grid = sources.length > 0 ? gridFor(surface.source, sources) : null;
        const fits = ({ source, _stack: stack }: TextureClipmap): boolean =>
            source.spacing.x === grid?.spacing.x && stack.layout.size === stackSize;
        const old = this.clipmaps;
        this.clipmaps = old.filter((clipmap, index) => grid && (index === 0 || fits(clipmap)));
        old.filter((clipmap) => !this.clipmaps.includes(clipmap)).forEach((clipmap) => clipmap.dispose());
        if (grid && !this.clipmaps.some(fits)) {
            const source = new MergedOverlays(grid, surface.scene.useRightHandedSystem, this.reportOnce);
            const clipmap = views.addMap(`(overlays ${++this.made})`, { source, stackSize });
            clipmap._onDisposeObservable.add(() => source.dispose());
            this.clipmaps.push(clipmap);
        }
    }

    private readonly reportOnce = (source: Source, error: Error): void => {
        if (!this.reported.has(source)) {
            this.reported.add(source);
            ClipmapManager.Get(this.ground._surface.scene)._report(error);
        }
    };
}
