import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import type { CacheInput } from "../../core/cacheInput.js";
import { CacheSource, type ICacheShape } from "../../core/cacheSource.js";
import type { ClipStack } from "../../core/clipStack.js";
import type { StackLayout } from "../../core/stackLayout.js";
import type { Chart } from "../chart.js";
import { CacheInputs } from "./cacheInputs.js";
import { CachePainter } from "./cachePainter.js";
import type { ICachePlan, ICacheView } from "./cachePlan.js";
import { CacheTextures } from "./cacheTextures.js";
import type { FillShader } from "./fillShader.js";

/** A change of up to this many texels of a level is drawn at once, so that a brush shows at all levels alike. */
const urgentTexels = 256 ** 2;

const box = new Box();

/** One chart of a cache: its texels, what they are drawn from, and which have to be drawn again. */
export class CacheSheet {
    public readonly source: CacheSource;
    public readonly layout: StackLayout;
    public readonly textures: CacheTextures;
    public readonly inputs: CacheInputs;
    /** The levels that have to be drawn again whole, once those that already are have been. */
    public readonly outdated = new Set<number>();

    /** The levels with texels that were drawn, after a fault, from coarser data than their own. */
    private readonly makeshift = new Set<number>();
    private stack!: ClipStack;
    private painter!: CachePainter;
    private hasDrawn = false;

    /** @param twin as for `StackTextures` */
    public constructor(
        name: string,
        private readonly mesh: Mesh,
        view: ICacheView,
        index: number,
        private readonly shape: ICacheShape & { readonly planes: number },
        twin?: CacheSheet | "first",
    ) {
        const { source, stack, extent } = view.heights._charts.all[index];
        this.inputs = new CacheInputs(mesh, view, index, (input, changed) => this.markStale(input, changed));
        this.source = new CacheSource(source, stack.layout.size, { ...shape, face: twin && extent }, this.inputs);
        this.layout = this.source.layout;
        const first = twin === "first" ? twin : twin?.textures;
        this.textures = new CacheTextures(name, mesh.getScene(), this.layout, shape.planes, first);
    }

    /** Called once the clipmap has made the chart. */
    public start(chart: Chart, shader: FillShader, planOf: () => ICachePlan): void {
        const { inputs } = this;
        this.stack = chart.stack;
        this.painter = new CachePainter(this.mesh, this.source, chart.sheet, this.textures, inputs, this.shape.planes);
        this.textures.draw = (level, chunk) => {
            this.hasDrawn = true;
            this.painter.paint(planOf(), shader, level, chunk);
            if (!inputs.hasExactly(level, chunk)) {
                this.makeshift.add(level);
            }
        };
    }

    public outdate(): void {
        this.stack.levels.forEach(({ level }) => this.outdated.add(level));
    }

    /** Starts a frame. */
    public follow(isOpen: boolean): void {
        const { inputs, outdated, makeshift } = this;
        const { levels } = this.stack;
        inputs.isOpen = isOpen;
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
    }

    /** Ends a frame. */
    public finish(): void {
        if (this.hasDrawn) {
            this.hasDrawn = false;
            this.painter.finish();
        }
    }

    private markStale(input: CacheInput, changed: Box): void {
        for (const loader of this.stack.levels) {
            input.reachToRef(changed, loader.level, box);
            if (box.cellCount === Infinity) {
                this.outdated.add(loader.level);
            } else {
                const isSmall = box.intersectInPlace(loader.window.whole).cellCount <= urgentTexels;
                (isSmall ? loader : loader.scheduler).invalidate(box);
            }
        }
    }
}
