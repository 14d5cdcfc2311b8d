import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { IVector, MapPoint } from "../../core/mapping.js";
import { axisAlong } from "../../core/planet/cube.js";
import { FaceFade } from "../../core/planet/cubeFade.js";
import type { FaceDemand } from "../../core/planet/faceDemand.js";
import type { FaceSource } from "../../core/planet/faceSource.js";
import type { PlanetMapping } from "../../core/planet/planetMapping.js";
import { mostRoom } from "../../shaders/planet/state.js";
import { fadeBits, stateIndex } from "../../shaders/stackState.js";
import type { IBoundsList } from "../boundsList.js";
import { Chart, type IChartOutput } from "../chart.js";
import type { IStackTextures } from "../stackTextures.js";
import type { CubeAnchor } from "./cubeAnchor.js";
import { FaceBounds } from "./faceBounds.js";

const [onCube, anchorOnFace] = [new Float64Array(3), new Float64Array(2)];
const nowhere = { x: 0, y: 0, z: 0 };
const edgeBits = 2 * fadeBits.edge;

/** One face of a planet's map. */
export class FaceChart extends Chart {
    public override readonly corner: readonly number[];
    declare public readonly mapping: PlanetMapping;
    declare public readonly demand: FaceDemand;

    public constructor(
        source: FaceSource,
        mapping: PlanetMapping,
        demand: FaceDemand,
        textures: IStackTextures,
        output: IChartOutput,
        private readonly anchor: CubeAnchor,
    ) {
        super(source, mapping, demand, textures, output, FaceFade);
        const { cells } = source.cube;
        this.corner = source.corner;
        this.extent.set(cells / 2, cells / 2, 1.5 * cells, 1.5 * cells);
    }

    public override locate(point: Readonly<IVector>, result: MapPoint): MapPoint {
        const { mapping, demand } = this;
        mapping.cube.toCubePoint(mapping.toMap(point, result), onCube);
        result[0] = onCube[axisAlong(demand.face, 0)];
        result[1] = onCube[axisAlong(demand.face, 1)];
        return result;
    }

    public override project(point: Readonly<IVector>, result: MapPoint): MapPoint {
        return this.mapping.toMap(point, result, this.demand.face);
    }

    public override updateUniforms(anisotropy: number): void {
        const { uniforms, demand, stack, anchor } = this;
        const { values, fades } = uniforms;
        const { cells } = demand.cube;
        const perUnit = cells / anchor.ground.mapping.cube.cells;
        for (let along = 0; along < 2; along++) {
            anchorOnFace[along] = anchor.position[axisAlong(demand.face, along)];
        }
        uniforms.update(anisotropy, demand.center, anchorOnFace);
        for (let along = 0; along < 2; along++) {
            const start = anchor.ground.position[axisAlong(demand.face, along)];
            values[4 * stateIndex.world + along] = anchorOnFace[along] / perUnit - start;
            values[4 * stateIndex.world + 2 + along] = perUnit;
            values[4 * stateIndex.uv + along] = cells;
            values[4 * stateIndex.uv + 2 + along] = anchorOnFace[along] - cells / 2;
            values[4 * stateIndex.center + along] = demand.center[along] / cells - 0.5;
        }
        values[4 * stateIndex.scale + 2] = demand.distance;
        for (let level = 0; level <= uniforms.coarsestLate && level < stack.fades.length; level++) {
            for (let box = 0, at = 4 * level + 2; box < 2; box++, at++) {
                const room = Math.min((stack.fades[level] as FaceFade).rooms[box], mostRoom);
                fades[at] = (fades[at] & ((1 << edgeBits) - 1)) | (room << edgeBits);
            }
        }
    }

    /** The planet's own state has the floating origin. */
    public override placeAnchor(): Readonly<IVector> {
        return nowhere;
    }

    public override createBounds(capacity: number): IBoundsList {
        return new FaceBounds(capacity, this.mapping, this.demand);
    }

    public override bindShape(effect: Effect, offset: Readonly<IVector>, finestRing: number): void {
        this.anchor.bind(effect, this.demand, offset, finestRing);
    }
}
