import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { pageLength } from "../../core/scatter/pool.js";
import { mostListed, scatterNames } from "../../shaders/scatter.js";
import type { FeetShader } from "./feetShader.js";
import type { PoolTextures } from "./poolTextures.js";
import type { ScatterState } from "./scatterState.js";
import type { ScatterView } from "./scatterView.js";
import type { Standing } from "./standing.js";

/** While the rings move, a patch follows once they have come this share of its distance: a fifteenth of a morph. */
const slack = 1 / 48;
/** As many as either language has room for. */
const pagesInDraw = mostListed(false);

/** Keeps one view's instances on the ground as it is drawn, by finding it again wherever it may have changed. */
export class Feet {
    /** The rings' centre in the last frame. */
    private readonly last = { x: NaN, y: NaN, away: NaN };
    private isMoving = false;
    /** The coarsest level of the heights that is fading in this frame or was in the last, and that of this frame alone. */
    private unsteady = -1;
    private fading = -1;
    private effect: Effect | null = null;

    public constructor(
        private readonly view: ScatterView,
        private readonly state: ScatterState,
        private readonly shader: FeetShader,
    ) {}

    /** Called once the rings have been placed. */
    public update(textures: PoolTextures): void {
        const { shown, field } = this.view;
        const { list } = this.state;
        const { pagesPerSide } = field.pool;
        let entries = 0;
        this.followRings();
        for (let index = 0; index < shown.length; index++) {
            const { pages, window } = shown[index].patch;
            const end = Math.ceil(shown[index].count / pageLength);
            for (let at = this.firstDuePage(shown[index], end); at < end; at++) {
                list[entries++] = (pages[at] % pagesPerSide) | ((pages[at] / pagesPerSide) << 8) | (window << 16);
                entries = entries === pagesInDraw ? this.draw(textures, entries) : entries;
            }
        }
        if (entries > 0) {
            this.draw(textures, entries);
        }
        this.effect = null;
        this.shader.end();
    }

    private followRings(): void {
        const { last } = this;
        const { demand, fades } = this.view.rings.chart.stack;
        const { center, distance } = demand;
        this.isMoving = center[0] !== last.x || center[1] !== last.y || distance !== last.away;
        last.x = center[0];
        last.y = center[1];
        last.away = distance;
        let level = fades.length - 1;
        while (level >= 0 && fades[level].progress === 0) {
            level--;
        }
        this.unsteady = Math.max(level, this.fading);
        this.fading = level;
    }

    /** Takes note that a patch's pages from the one returned up to `end` are being done. */
    private firstDuePage({ patch, feetFor: done, finestRing, fromRings }: Standing, end: number): number {
        const { last } = this;
        const { revisions, finestLevel } = this.view.rings.chart.stack;
        const ground = revisions[Math.min(finestRing, revisions.length - 1)];
        const finest = Math.max(finestLevel, finestRing);
        const moved = Math.max(Math.abs(last.x - done.x), Math.abs(last.y - done.y), Math.abs(last.away - done.away));
        const isGood =
            moved <= (this.isMoving ? slack * fromRings : 0) &&
            finestRing > this.unsteady &&
            finest === done.finest &&
            ground === done.ground &&
            patch.revision === done.instances &&
            patch.window === done.window;
        const first = isGood ? done.pages : 0;
        if (!isGood) {
            done.x = last.x;
            done.y = last.y;
            done.away = last.away;
            done.finest = finest;
            done.ground = ground;
            done.instances = patch.revision;
            done.window = patch.window;
        }
        done.pages = Math.max(first, end);
        return first;
    }

    /** Returns the entries that are left: none. */
    private draw(textures: PoolTextures, entries: number): number {
        this.state.bind((this.effect ??= this.begin(textures)), entries);
        this.shader.draw(entries);
        return 0;
    }

    private begin(textures: PoolTextures): Effect {
        const { rings } = this.view;
        const { uniforms, textures: heights } = rings.chart;
        const effect = this.shader.begin(textures);
        rings.bindLayout(effect, scatterNames.rings);
        // Not through the clipmap, which would take this for a picture that it has to fade from.
        effect.setFloatArray4(scatterNames.heights.state, uniforms.values);
        effect.setIntArray4(scatterNames.heights.fades, uniforms.fades);
        heights.bind(effect, scatterNames.heights);
        effect.setTexture(scatterNames.places, textures.places.texture);
        return effect;
    }
}
