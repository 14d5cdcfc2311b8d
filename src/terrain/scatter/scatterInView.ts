import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../core/box.js";
import type { LayerCover } from "../../core/layers/layerCover.js";
import { ScatterField, type IScatterOutput } from "../../core/scatter/field.js";
import type { IScatterRules } from "../../core/scatter/rules.js";
import type { Rings } from "../../runtime/rings.js";
import type { Surface } from "../surface/surface.js";
import type { TerrainView } from "../terrainView.js";
import { CellBuffers } from "./cellBuffers.js";
import { ScatterView } from "./scatterView.js";

/** What a scatter holds for one chart of one of its terrain's views: the cells around that view's focus, standing on its rings. */
export class ScatterInView {
    public readonly field: ScatterField;
    public readonly cells: ScatterView;
    /** The layers that `field` has been given. */
    public cover: LayerCover | null = null;

    private made: CellBuffers | null = null;

    /** @param radius how far an instance reaches from its foot */
    public constructor(
        public readonly view: TerrainView,
        public readonly rings: Rings,
        private readonly surface: Surface,
        rules: Required<IScatterRules>,
        radius: number,
        output: IScatterOutput,
    ) {
        const {
            corner: [x, y],
            extent: { min, max },
        } = rings.chart;
        const face = surface.source.body ? new Box().set(min[0] + x, min[1] + y, max[0] + x, max[1] + y) : undefined;
        this.field = new ScatterField(
            surface.source,
            rules,
            surface.mapping,
            {
                ...output,
                write: (cell, first, count) => {
                    this.buffers.write(cell, first, count);
                    output.write(cell, first, count);
                },
            },
            face,
        );
        this.cells = new ScatterView(rings, this.field, rules.range, radius);
    }

    /** Made when first needed, which a minimap never does. */
    public get buffers(): CellBuffers {
        return (this.made ??= new CellBuffers(this.surface.scene.getEngine(), this.field.slots));
    }

    public get bytes(): number {
        return this.made?.bytes ?? 0;
    }

    public follow(position: Vector3, isWanted: boolean, isPaused: boolean): void {
        const { field, cells } = this;
        field.rescale(this.view.heights._mapping);
        field.moveTo(cells.focus, cells.follow(position) && isWanted, isPaused);
    }

    /** Says whether all is settled. */
    public present(fadeStep: number): boolean {
        const { viewer } = this.view;
        const isLoaded = this.field.present(viewer.isShown ? fadeStep : 1);
        this.cells.update(viewer.isEnabled);
        viewer.isLoading ||= !isLoaded;
        return isLoaded && viewer.isAimed;
    }

    public restore(): void {
        this.made?.restore();
    }

    public dispose(): void {
        this.field.dispose();
        this.made?.dispose();
    }
}
