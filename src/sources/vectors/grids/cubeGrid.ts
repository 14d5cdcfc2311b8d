import { Box } from "../../../core/box.js";
import { clamp } from "../../../core/clamp.js";
import type { IBody } from "../../../core/planet/body.js";
import { angleOver, capToRef } from "../../../core/planet/cap.js";
import { apron, axisOf, Cube, faceCount, fewestCells, mostTexels, signOf } from "../../../core/planet/cube.js";
import { latitudeOf, longitudeOf, lonLatToUp } from "../../../core/planet/ellipsoid.js";
import type { Source, SourceShape } from "../../../core/source.js";
import type { Edges } from "../../geo/edges.js";
import type { ILength } from "../paint.js";
import { spreadBeyond } from "../raster/distances.js";
import { texelSize, type IGridMetric, type IGridPatch } from "../raster/drawing.js";
import { widened, type IVectorSystem } from "../supply.js";
import { fringe, levelsBelow, VectorGrid } from "./vectorGrid.js";

/** A face's grid is followed this far from its middle, as a share of its side: 78°, short of where its lines meet. */
const furthestOffset = 0.87;

const faces = Array.from({ length: faceCount }, (_, face) => face);
const [up, position] = [new Float64Array(3), new Float64Array(2)];

/** The faces of a planet's cube, with their aprons. */
export class CubeGrid extends VectorGrid {
    public readonly shape: Omit<SourceShape, "tileSize">;
    public readonly metric: IGridMetric;
    public readonly unitsPerTexel: number;
    protected readonly isCylinder = false;
    private readonly body: IBody;
    private readonly cube: Cube;
    private readonly heightsCube: Cube;

    public constructor(system: IVectorSystem, heights: Source, spacing?: number) {
        super(system);
        if (!system.crs) {
            throw new Error(`A planet has no x and z to lay features by. Leave out coordinates: "world".`);
        }
        const body = (this.body = heights.body!);
        this.heightsCube = Cube.Of(heights);
        const cells = clamp(
            this.heightsCube.cells * 2 ** levelsBelow(heights.spacing.x, spacing),
            fewestCells,
            mostTexels,
        );
        this.cube = new Cube(cells);
        this.shape = this.cube.shapeOn(body, "imagery");
        this.metric = { spacing: this.shape.spacing, cube: { cells, body } };
        this.unitsPerTexel = system.period ? system.period / 4 / cells : this.shape.spacing.x / system.metresPerUnit!;
    }

    public partsOf(level: number, box: Box): { face: number; part: Box }[] {
        return faces
            .map((face) => ({
                face,
                part: this.cube.boxToRef(face, level, apron, false, new Box()).intersectInPlace(box),
            }))
            .filter(({ part }) => !part.isEmpty);
    }

    public boxesOf(footprint: Edges[], reach: ILength): (level: number) => Box[] {
        const caps = footprint.map((edges) => {
            const ups = this.probe(edges, (x, y) => [...this.upAt(x, y)]);
            const middle = ups[ups.length >> 1];
            const chord = Math.max(
                ...ups.map((each) => Math.hypot(...each.map((value, axis) => value - middle[axis]))),
            );
            return { middle, angle: 2.1 * Math.asin(Math.min(chord / 2, 1)) };
        });
        return (level) => {
            const scale = 2 ** level;
            const beyond = angleOver(this.body, this.inMetres(reach, level));
            return caps.flatMap(({ middle, angle }) =>
                faces
                    .map((face) => capToRef(this.cube, middle, angle + beyond, face, new Box(), apron * scale))
                    .filter(({ isEmpty }) => !isEmpty)
                    .map(({ min, max }) => {
                        const [left, bottom] = min.map((first) => Math.floor(first / scale));
                        return new Box().set(left, bottom, Math.ceil(max[0] / scale), Math.ceil(max[1] / scale));
                    }),
            );
        };
    }

    public patchAt(point: ArrayLike<number>, level: number): IGridPatch {
        const scale = this.cube.cells / this.heightsCube.cells / 2 ** level;
        const face = this.heightsCube.faceAt(point[0], point[1]);
        return { level, left: point[0] * scale - 0.5, bottom: point[1] * scale - 0.5, columns: 1, rows: 1, face };
    }

    protected toGrid(x: number, y: number, face: number): number[] {
        const isInFront = signOf(face) * this.upAt(x, y)[axisOf(face)] > 0;
        return isInFront ? [...this.cube.locate(up, position, face)] : [NaN, NaN];
    }

    protected fromGrid(column: number, row: number, face: number): number[] {
        this.cube.upToRef(column, row, up, face);
        return this.system.projection.forward([longitudeOf(up), latitudeOf(up)]);
    }

    protected surround(texels: Edges, reach: ILength, level: number, face: number): Edges {
        const { cube } = this;
        const most = furthestOffset * cube.cells;
        return widened(texels, (spreadBeyond * this.inMetres(reach, level)) / this.shape.spacing.x).map((edge, at) =>
            clamp(edge, cube.middle(face, at % 2) - most, cube.middle(face, at % 2) + most),
        ) as Edges;
    }

    private inMetres({ metres, pixels }: ILength, level: number): number {
        return metres + (pixels + fringe) * texelSize(this.metric, level);
    }

    private upAt(x: number, y: number): Float64Array {
        const [longitude, latitude] = this.system.projection.inverse([x, y]);
        return lonLatToUp(longitude, latitude, up);
    }
}
