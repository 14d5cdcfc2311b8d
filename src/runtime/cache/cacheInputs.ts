import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Box } from "../../core/box.js";
import { CacheInput, manners, type Manner } from "../../core/cacheInput.js";
import type { CacheSource, ICacheFeed } from "../../core/cacheSource.js";
import { callAll } from "../../core/listen.js";
import type { Mapping } from "../../core/mapping.js";
import type { Source } from "../../core/source.js";
import type { Chart } from "../chart.js";
import { StackUniforms } from "../stackUniforms.js";
import type { TextureClipmap } from "../textureClipmap.js";
import type { ICachePlan, ICacheView } from "./cachePlan.js";

/** A clipmap that a cache is drawn from. */
export class ClipmapInput extends CacheInput {
    public readonly source: Source;
    /** As the present draw sees the clipmap, which is not as the frame does. */
    public readonly uniforms: StackUniforms;

    /** @param found the clipmap that blocks find, for which `clipmap` stands in this view */
    public constructor(
        cache: CacheSource,
        public readonly found: TextureClipmap,
        public readonly clipmap: TextureClipmap,
        public readonly chart: Chart,
    ) {
        super(cache.layout, chart.stack);
        this.source = clipmap.source as Source;
        this.uniforms = new StackUniforms(chart.source, chart.stack, chart.mapping);
    }

    /** A blank source is never read, so nothing waits for it. */
    public override levelAtHand(level: number, box: Box): number {
        return this.source.isBlank?.() ? this.reads[level].level : super.levelAtHand(level, box);
    }
}

/** The clipmaps that one cache is drawn from, in one view. */
export class CacheInputs implements ICacheFeed {
    /** The heights come first. */
    public all: ClipmapInput[] = [];
    /** False while nothing can be drawn, whatever has arrived. */
    public isOpen = false;

    private plan: ICachePlan | null = null;
    private stopListening = (): void => {};

    /**
     * @param chart the index of the one that is read of each
     * @param onChange hears of each box of an input's level 0 whose samples change
     */
    public constructor(
        private readonly mesh: Mesh,
        private readonly view: ICacheView,
        private readonly chart: number,
        private readonly onChange: (input: CacheInput, changed: Box) => void,
    ) {}

    /** Finds and places them, and says whether anything differs from the last call. */
    public update(plan: ICachePlan, cache: CacheSource, mapping: Mapping): boolean {
        let isChanged = plan !== this.plan || !this.areCurrent(plan);
        if (isChanged) {
            const found = new Set(plan.readings.map((reading) => reading.find(this.mesh)!));
            this.dispose();
            this.plan = plan;
            this.all = [...found].map((each) => {
                const clipmap = this.view.standIn(each);
                return new ClipmapInput(cache, each, clipmap, clipmap._charts.all[this.chart]);
            });
            this.stopListening = callAll(
                this.all.map((input) => input.chart.source.onChange((box) => this.onChange(input, box))),
            );
        }
        for (let index = 0; index < this.all.length; index++) {
            const input = this.all[index];
            input.place(mapping, input.chart.sheet);
            isChanged = input.chooseLevels(index > 0 ? this.mannerOf(input, cache) : manners.exact) || isChanged;
        }
        return isChanged;
    }

    public has(level: number, box: Box): boolean {
        let isAtHand = this.isOpen;
        for (let index = 0; index < this.all.length; index++) {
            isAtHand &&= this.all[index].levelAtHand(level, box) >= 0;
        }
        return isAtHand;
    }

    /** Whether a box can be drawn from each input's own level, and not from a coarser one in its place. */
    public hasExactly(level: number, box: Box): boolean {
        return this.all.every((input) => input.levelAtHand(level, box) === input.reads[level].level);
    }

    public ask(level: number, box: Box): void {
        for (let index = 0; index < this.all.length; index++) {
            if (!this.all[index].source.isBlank?.()) {
                this.all[index].ask(level, box);
            }
        }
    }

    public takeMove(level: number): boolean {
        let isMove = false;
        for (let index = 0; index < this.all.length; index++) {
            isMove = this.all[index].takeMove(level) || isMove;
        }
        return isMove;
    }

    public find(found: TextureClipmap | undefined): ClipmapInput | undefined {
        for (let index = 0; index < this.all.length; index++) {
            if (this.all[index].found === found) {
                return this.all[index];
            }
        }
        return undefined;
    }

    public dispose(): void {
        this.stopListening();
    }

    private areCurrent({ readings }: ICachePlan): boolean {
        let areSame = true;
        for (let index = 0; index < readings.length; index++) {
            const input = this.find(readings[index].find(this.mesh));
            areSame &&= !!input && input.clipmap === this.view.standIn(input.found);
        }
        for (let index = 0; index < this.all.length; index++) {
            areSame &&= !this.all[index].found.isDisposed;
        }
        return areSame;
    }

    private mannerOf(input: ClipmapInput, cache: CacheSource): Manner {
        const { readings } = this.plan!;
        if (input.clipmap._hasOwnFocus || input.source.wraps) {
            return manners.astray;
        }
        for (let index = 0; index < readings.length; index++) {
            const { by, find } = readings[index];
            if (
                by !== "position" &&
                find(this.mesh) === input.found &&
                !(by === "uv" && this.spansHeights(input, cache))
            ) {
                return manners.warped;
            }
        }
        return manners.exact;
    }

    /** Whether the heights' uv finds a clipmap's samples where they lie, to within one of either. */
    private spansHeights(input: ClipmapInput, { step }: CacheSource): boolean {
        // All of a planet's maps do.
        let isSame = true;
        for (let axis = 0; axis < 2 && !input.source.body; axis++) {
            const first = input.toSample(0, axis);
            const last = input.toSample((this.all[0].stack.layout.virtualSize[axis] - 1) / step, axis);
            const slack = Math.max(1, Math.abs(input.toSample(1 / step, axis) - first));
            isSame &&= Math.abs(first) <= slack && Math.abs(last - input.stack.layout.virtualSize[axis]) <= slack;
        }
        return isSame;
    }
}
