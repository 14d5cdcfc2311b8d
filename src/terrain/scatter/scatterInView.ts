import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ScatterField, type IScatterOutput } from "../../core/scatter/field.js";
import type { Placer } from "../../core/scatter/placer.js";
import type { Rings } from "../../runtime/rings.js";
import { scatterNames } from "../../shaders/scatter.js";
import type { TerrainView } from "../terrainView.js";
import type { IBand } from "./band.js";
import { Feet } from "./feet.js";
import type { FeetShader } from "./feetShader.js";
import { PoolTextures } from "./poolTextures.js";
import { ScatterState } from "./scatterState.js";
import { ScatterView } from "./scatterView.js";
import { Selection } from "./selection.js";

export interface IScatterInViewOptions {
    readonly name: string;
    readonly placer: Placer;
    /** How far an instance reaches from its foot. */
    readonly radius: number;
    readonly shader: FeetShader;
    readonly output: IScatterOutput;
}

/** What a scatter holds for one chart of one of its terrain's views: the patches around that view's focus, standing on its rings. */
export class ScatterInView {
    public readonly field: ScatterField;
    public readonly patches: ScatterView;
    public readonly state = new ScatterState();

    private readonly feet: Feet;
    private readonly selections = new Map<IBand, Selection>();
    private made: PoolTextures | null = null;
    private isStanding = false;

    public constructor(
        public readonly view: TerrainView,
        public readonly rings: Rings,
        private readonly options: IScatterInViewOptions,
    ) {
        const { placer, radius, shader, output } = options;
        const write = (page: number): void => {
            this.textures.write(page);
            output.write(page);
        };
        this.field = new ScatterField(placer, placer.ground.options.faces[view.allRings.indexOf(rings)], {
            ...output,
            write,
        });
        this.patches = new ScatterView(rings, this.field, radius);
        this.feet = new Feet(this.patches, this.state, shader);
    }

    /** Made when first needed, which a minimap never does. */
    public get textures(): PoolTextures {
        return (this.made ??= new PoolTextures(this.options.name, this.rings.heights.getScene(), this.field.pool));
    }

    public get bytes(): number {
        return this.made?.bytes ?? 0;
    }

    public get hasInstances(): boolean {
        return this.isStanding;
    }

    public follow(position: Vector3, placer: Placer, isWanted: boolean, isPaused: boolean): void {
        const { field, patches } = this;
        field.use(placer);
        field.tree.finestLevel = Math.floor(this.rings.chart.demand.finestLevel);
        field.moveTo(patches.follow(position) && isWanted ? patches.focus : null, patches.clearance, isPaused);
        if (field.tree.wanted.length > 0) {
            // So that memory does not depend on what grows.
            void this.textures;
        }
    }

    /** Says whether all is settled. */
    public present(fadeStep: number): boolean {
        const { viewer } = this.view;
        const isLoaded = this.field.present(viewer.isShown ? fadeStep : 1);
        viewer.isLoading ||= !isLoaded;
        return isLoaded && viewer.isAimed;
    }

    /** Stands the instances on the rings, once those have been placed. With no rings, there is nothing to stand on. */
    public stand(): void {
        const { patches, rings, field } = this;
        const { shader } = this.options;
        patches.update(this.view.viewer.isEnabled);
        this.isStanding = patches.shown.length > 0 && rings.pieces.rings > 0 && shader.isReady;
        if (this.isStanding && shader.isNeeded) {
            this.state.follow(patches.focus, rings.chart, field.layout, this.textures.size);
            this.feet.update(this.textures);
        }
    }

    public selectionOf(band: IBand): Selection {
        if (!this.selections.has(band)) {
            this.selections.set(band, new Selection(this.patches, band));
        }
        return this.selections.get(band)!;
    }

    /** Sends all but `state`, which differs from draw to draw. */
    public bind(effect: Effect): void {
        this.rings.bindLayout(effect, scatterNames.rings);
        this.textures.bind(effect);
    }

    public dispose(): void {
        this.field.dispose();
        this.made?.dispose();
    }
}
