import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Mapping, type IVector, type MapPoint } from "../../core/mapping.js";
import { axisAlong, axisOf } from "../../core/planet/cube.js";
import { FaceFade } from "../../core/planet/cubeFade.js";
import type { FaceDemand } from "../../core/planet/faceDemand.js";
import { PlanetMapping } from "../../core/planet/planetMapping.js";
import type { Source } from "../../core/source.js";
import { mostRoom } from "../../shaders/planet/state.js";
import { fadeBits, stateIndex } from "../../shaders/stackState.js";
import type { IBoundsList } from "../boundsList.js";
import { Chart, type IChartOutput } from "../chart.js";
import type { IStackTextures } from "../stackTextures.js";
import type { StackUniforms } from "../stackUniforms.js";
import { CubeAnchor } from "./cubeAnchor.js";
import { FaceBounds } from "./faceBounds.js";

const onCube = new Float64Array(3);
const [anchorOnFace, groundOnFace] = [new Float64Array(2), new Float64Array(2)];
const nowhere = { x: 0, y: 0, z: 0 };
const edgeBits = 2 * fadeBits.edge;

/** One face of a planet's map. */
export class FaceChart extends Chart {
    public override readonly corner: readonly number[];
    declare public readonly mapping: PlanetMapping;
    declare public readonly demand: FaceDemand;

    private readonly flat: Mapping;
    private drawAnchor: CubeAnchor | undefined;

    public constructor(
        source: Source,
        mapping: PlanetMapping,
        demand: FaceDemand,
        textures: IStackTextures,
        output: IChartOutput,
        private readonly anchor: CubeAnchor,
    ) {
        super(source, mapping, demand, textures, output, FaceFade);
        const { cells } = mapping.cube;
        this.corner = [0, 1].map((along) => mapping.cube.middle(demand.face, along) - cells);
        this.flat = new Mapping().place(source, false);
        this.extent.set(cells / 2, cells / 2, 1.5 * cells, 1.5 * cells);
    }

    public override get sheet(): Mapping {
        return this.flat;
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
        const { fades } = uniforms;
        for (let along = 0; along < 2; along++) {
            anchorOnFace[along] = anchor.position[axisAlong(demand.face, along)];
            groundOnFace[along] = anchor.ground.position[axisAlong(demand.face, along)];
        }
        uniforms.update(anisotropy, demand.center, anchorOnFace);
        this.placeDraw(uniforms, nowhere, groundOnFace, true);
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

    /** The map is in the heights' samples, from their anchor, and each face has all of uv. */
    public override placeDraw(
        { values, anchor }: StackUniforms,
        _: Readonly<IVector>,
        ground: ArrayLike<number>,
        seesWindows: boolean,
    ): Readonly<IVector> {
        const { cube, center, distance } = this.demand;
        const perUnit = cube.cells / this.anchor.ground.mapping.cube.cells;
        for (let along = 0; along < 2; along++) {
            values[4 * stateIndex.world + along] = anchor[along] / perUnit - ground[along];
            values[4 * stateIndex.world + 2 + along] = perUnit;
            values[4 * stateIndex.uv + along] = cube.cells;
            values[4 * stateIndex.uv + 2 + along] = anchor[along] - cube.cells / 2;
            values[4 * stateIndex.center + along] = center[along] / cube.cells - 0.5;
        }
        values[4 * stateIndex.scale + 2] = seesWindows ? distance : 0;
        return nowhere;
    }

    public override createBounds(capacity: number): IBoundsList {
        return new FaceBounds(capacity, this.mapping, this.demand);
    }

    public override bindShape(effect: Effect, offset: Readonly<IVector>, finestRing: number): void {
        this.anchor.bind(effect, this.demand, offset, finestRing);
    }

    /** The planet is at the origin and unturned, so that texels stay on its ground as it moves. */
    public override bindShapeAt(effect: Effect, anchor: ArrayLike<number>, isLocal: boolean): void {
        const { demand, mapping } = this;
        const own = (this.drawAnchor ??= new CubeAnchor(
            new PlanetMapping(mapping.body, mapping.cube, mapping.isRightHanded),
        ));
        own.mapping.seaLevel = mapping.seaLevel;
        onCube[axisOf(demand.face)] = demand.planeAt(0);
        onCube[axisAlong(demand.face, 0)] = anchor[0];
        onCube[axisAlong(demand.face, 1)] = anchor[1];
        own.moveTo(onCube, 0, 1);
        own.bind(effect, demand, isLocal ? null : nowhere, 0);
    }
}
