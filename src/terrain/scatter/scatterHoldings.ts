import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import { createMapPoint } from "../../core/mapping.js";
import { cellsInRange } from "../../core/scatter/lattice.js";
import { setBounds } from "../../runtime/boundsList.js";
import type { Rings } from "../../runtime/rings.js";
import type { TerrainView } from "../terrainView.js";
import type { TerrainViews } from "../terrainViews.js";
import type { ScatterInView } from "./scatterInView.js";

/** In ranges from the focus: a planet's face gets patches within the first, and loses them beyond the second. */
const [opensWithin, closesBeyond] = [1.1, 2];

const point = createMapPoint();
const box = new Box(3);
const fitToBox = (mesh: Mesh): void => setBounds(mesh, box);

/** What a scatter holds: patches for each of its terrain's views, and on a planet for each face that is in range there. */
export class ScatterHoldings {
    /** Never empty. */
    public readonly all: ScatterInView[];

    public constructor(
        private readonly views: TerrainViews,
        private readonly range: number,
        private readonly create: (view: TerrainView, rings: Rings) => ScatterInView,
    ) {
        this.all = [create(views.first, views.first.rings)];
    }

    /** Those of the main camera. */
    public get first(): ScatterInView[] {
        return this.all.filter(({ view }) => view === this.views.first);
    }

    /** That of the camera and the face being drawn. */
    public get current(): ScatterInView {
        return this.find(this.views.current.rings) ?? this.all[0];
    }

    /** On a planet, makes each face that has patches the one being drawn, in turn. */
    public forEachFace(draw: () => void): void {
        const { current, options } = this.views;
        try {
            for (let face = 0; face < current.allRings.length; face++) {
                if (this.find(current.allRings[face])?.hasInstances) {
                    options.shape!.drawn = face;
                    draw();
                }
            }
        } finally {
            options.shape!.drawn = -1;
        }
    }

    /** @param focusOf gives the scatter's focus in a view */
    public match(focusOf: (view: TerrainView) => Vector3): void {
        const { all, views } = this;
        for (let index = 0; index < views.all.length; index++) {
            const view = views.all[index];
            for (let face = 0; face < view.allRings.length; face++) {
                const rings = view.allRings[face];
                if (!this.find(rings) && this.rangesTo(rings, focusOf(view)) < opensWithin) {
                    all.push(this.create(view, rings));
                }
            }
        }
        for (let index = all.length - 1; index >= 0; index--) {
            const { view, rings } = all[index];
            if (!views.all.includes(view) || this.rangesTo(rings, focusOf(view)) > closesBeyond) {
                all.splice(index, 1)[0].dispose();
            }
        }
    }

    public stand(): void {
        for (let index = 0; index < this.all.length; index++) {
            this.all[index].stand();
        }
    }

    /** Gives meshes the bounds of all the patches that show. */
    public fitBounds(meshes: readonly Mesh[]): void {
        const { min, max } = box;
        min.fill(Infinity);
        max.fill(-Infinity);
        for (let index = 0; index < this.all.length; index++) {
            this.all[index].patches.enclose(box);
        }
        // Shadow generators fit their maps to these bounds, which would swim if the steps were finer.
        const step = this.range / cellsInRange;
        for (let axis = 0; axis < 3; axis++) {
            min[axis] = Math.floor(min[axis] / step) * step;
            max[axis] = Math.ceil(max[axis] / step) * step;
        }
        meshes.forEach(fitToBox);
    }

    private find(rings: Rings): ScatterInView | undefined {
        for (let index = 0; index < this.all.length; index++) {
            if (this.all[index].rings === rings) {
                return this.all[index];
            }
        }
        return undefined;
    }

    private rangesTo({ chart }: Rings, focus: Vector3): number {
        if (!this.views.options.shape) {
            return 0;
        }
        const { extent, corner, mapping } = chart;
        let gap = 0;
        chart.project(focus, point);
        for (let axis = 0; axis < 2; axis++) {
            const place = point[axis] - corner[axis];
            gap = Math.max(gap, extent.min[axis] - place, place - extent.max[axis]);
        }
        return (gap * mapping.cellSize) / this.range;
    }
}
