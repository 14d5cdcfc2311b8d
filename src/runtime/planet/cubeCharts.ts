import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { IVector, MapPoint } from "../../core/mapping.js";
import { faceCount, faceUnder } from "../../core/planet/cube.js";
import { CubeFade, type FaceFade } from "../../core/planet/cubeFade.js";
import { FaceDemand } from "../../core/planet/faceDemand.js";
import { FaceSource } from "../../core/planet/faceSource.js";
import type { PlanetMapping } from "../../core/planet/planetMapping.js";
import { SeenBoxes } from "../../core/planet/seenBoxes.js";
import { StackLayout } from "../../core/stackLayout.js";
import { Charts, type Chart } from "../chart.js";
import type { IChartOptions, IShape } from "../shape.js";
import { StackTextures } from "../stackTextures.js";
import { CubeAnchor } from "./cubeAnchor.js";
import { FaceChart } from "./faceChart.js";

const focus = new Float64Array(3);

/** The six faces of a planet's map, which move and fade as one. */
export class CubeCharts extends Charts {
    private readonly anchor: CubeAnchor;
    private readonly mapping: PlanetMapping;
    private readonly seen: SeenBoxes;
    private readonly fades: CubeFade[];

    public constructor(
        private readonly shape: IShape,
        { name, scene, source, mapping: anyMapping, stackSize, output, ground, drawn }: IChartOptions,
    ) {
        const mapping = anyMapping as unknown as PlanetMapping;
        const { cube } = mapping;
        const anchor = new CubeAnchor(mapping, (ground as CubeCharts | undefined)?.anchor);
        const demands: FaceDemand[] = [];
        const seen = new SeenBoxes(mapping, demands);
        const charts: FaceChart[] = [];
        for (let face = 0; face < faceCount; face++) {
            const samples = drawn?.[face].source ?? new FaceSource(source, face);
            // A wider window would reach opposite faces.
            const layout = drawn?.[face].layout ?? new StackLayout(samples, Math.min(stackSize, cube.cells), 0);
            const twin = face & 1 ? (charts[face - 1].textures as StackTextures) : "first";
            const textures =
                drawn?.[face].textures ?? new StackTextures(name, scene, layout, source.kind === "heights", twin);
            demands.push(new FaceDemand(layout, cube, face, (level) => seen.get(level)));
            charts.push(new FaceChart(samples, mapping, demands[face], textures, output, anchor));
        }
        super(charts);
        this.anchor = anchor;
        this.mapping = mapping;
        this.seen = seen;
        this.fades = charts[0].stack.fades.map(
            (_, level) =>
                new CubeFade(
                    level,
                    charts.map(({ stack }, face) => ({ demand: demands[face], fade: stack.fades[level] as FaceFade })),
                ),
        );
    }

    public override get current(): Chart {
        return this.shape.drawn < 0 ? this.home : this.all[this.shape.drawn];
    }

    public override under(point: Readonly<IVector>): Chart {
        this.mapping.placeUnder(point, focus);
        return this.all[faceUnder(focus)];
    }

    public override moveTo(point: MapPoint): void {
        const { all, mapping } = this;
        const settings = this.home.demand;
        this.anchor.moveTo(mapping.cube.toCubePoint(point, focus), point[2]);
        for (let face = 0; face < faceCount; face++) {
            (all[face].demand.takeSettings(settings) as FaceDemand).moveOnCube(focus);
        }
        this.seen.follow(focus);
        this.home = all[mapping.cube.faceAt(point[0], point[1])];
    }

    public override present(step: number): void {
        const { all, fades } = this;
        let resident = 0;
        for (let face = 0; face < faceCount; face++) {
            all[face].stack.offer(step);
            resident = Math.max(resident, all[face].stack.finestResident);
        }
        for (let level = 0; level < fades.length; level++) {
            fades[level].update(step);
        }
        for (let face = 0; face < faceCount; face++) {
            all[face].stack.finestResident = resident;
            all[face].stack.conclude(step);
        }
    }

    /** Each face has all of uv. */
    public override toUV(point: ArrayLike<number>): Vector2 {
        const { cells } = this.mapping.cube;
        return new Vector2(((point[0] / cells) % 2) - 0.5, ((point[1] / cells) % 2) - 0.5);
    }
}
