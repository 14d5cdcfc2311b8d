import { Box } from "../../../core/box.js";
import { clamp } from "../../../core/clamp.js";
import { requireProjection, type Georeference } from "../../../core/georeference.js";
import { halvedGrid } from "../../../core/overlays/overlayGrid.js";
import type { Source, SourceShape } from "../../../core/source.js";
import { edgesAround, overlap, type Edges } from "../../geo/edges.js";
import { near } from "../../geo/warpedSource.js";
import { noLength, type ILength } from "../paint.js";
import { texelSize, type IGridMetric, type IGridPatch } from "../raster/drawing.js";
import { shifted, shiftsInto, widened, type IVectorSystem } from "../supply.js";
import { findCut } from "./findCut.js";
import { fringe, levelsBelow, orNowhere, VectorGrid, withSlack } from "./vectorGrid.js";

/** As a share of a turn, how near to its cut a projection is followed. */
const besideCut = 1e-9;

/** The grid of a flat terrain's heights, halved a few times. */
export class FlatGrid extends VectorGrid {
    public readonly shape: Omit<SourceShape, "tileSize">;
    public readonly metric: IGridMetric;
    public readonly unitsPerTexel: number;
    protected readonly isCylinder: boolean;
    /** Null for features in the terrain's own x and z. */
    private readonly map: Georeference | null;
    private readonly isSameSystem: boolean;
    /** The sign of z in those, which a right-handed scene changes for a map. */
    private readonly north: number;
    /** For a projection that is cut along a meridian: the x halfway round from that. */
    private readonly middleOfCut: number | null;

    public constructor(
        system: IVectorSystem,
        private readonly heights: Source,
        isRightHanded: boolean,
        spacing?: number,
    ) {
        super(system);
        const map = (this.map = system.crs ? heights.georeference : null);
        if (system.crs && !map) {
            throw new Error(
                `The features are on a map, in ${system.crs}, but the heights have no georeference. Open the heights ` +
                    `with the option bounds, or for features in the terrain's x and z, those with coordinates: "world".`,
            );
        }
        // A projected map that does not say which it is, is taken to be the features'.
        this.isSameSystem = !map || map.crs === system.crs || (!map.crs && !map.projection && !system.period);
        if (!this.isSameSystem) {
            requireProjection(map!);
        }
        this.shape = halvedGrid(heights, levelsBelow(Math.max(heights.spacing.x, heights.spacing.z), spacing));
        this.metric = { spacing: this.shape.spacing };
        this.isCylinder = !!map?.period && !!system.period;
        this.north = heights.placement.isMap && isRightHanded ? -1 : 1;
        const [x, y] = [this.shape.width, this.shape.height].map((size) => (size < Infinity ? size / 2 : 0));
        const [here, east, north] = [
            [x, y],
            [x + 1, y],
            [x, y + 1],
        ].map(([u, v]) => orNowhere(() => this.fromGrid(u, v)));
        this.unitsPerTexel = Math.hypot(east[1] - here[1], north[1] - here[1]) || 0;
        const cut =
            system.period && !this.isCylinder ? findCut(system.period, (at) => this.tryToGrid(at, here[1], 0)) : null;
        this.middleOfCut = cut === null ? null : cut - system.period / 2;
    }

    /** Whether any of a rectangle of the features' coordinates lies on the terrain. */
    public meets(edges: Edges): boolean {
        return this.partsOnGround([edges], noLength).length > 0;
    }

    public partsOf(_: number, part: Box): { face: number; part: Box }[] {
        return [{ face: 0, part }];
    }

    public boxesOf(footprint: Edges[], reach: ILength): (level: number) => Box[] {
        const placed = this.partsOnGround(footprint, reach).map((edges) =>
            withSlack(edgesAround(this.probe(edges, (x, y) => this.toGrid(x, y)))),
        );
        return (level) =>
            placed.map((edges) => {
                const [left, bottom, right, top] = this.surround(edges, reach, level).map((edge) => edge / 2 ** level);
                return new Box().set(Math.floor(left), Math.floor(bottom), Math.ceil(right), Math.ceil(top));
            });
    }

    public patchAt(point: ArrayLike<number>, level: number): IGridPatch {
        const scale = this.heights.spacing.x / this.shape.spacing.x / 2 ** level;
        return { level, left: point[0] * scale - 0.5, bottom: point[1] * scale - 0.5, columns: 1, rows: 1, face: 0 };
    }

    protected toGrid(x: number, y: number): number[] {
        const { map, shape } = this;
        const { placement } = this.heights;
        const [east, north] = this.isSameSystem ? [x, y] : this.toMap(x, y);
        const world = map ? map.mapToWorld(east, north) : { x, z: this.north * y };
        return [(world.x - placement.x) / shape.spacing.x, (world.z - placement.z) / shape.spacing.z];
    }

    protected fromGrid(column: number, row: number): number[] {
        const { map, system } = this;
        const { placement } = this.heights;
        const [x, z] = [placement.x + column * this.shape.spacing.x, placement.z + row * this.shape.spacing.z];
        const point = map ? map.worldToMap(x, z) : [x, this.north * z];
        if (this.isSameSystem) {
            return point;
        }
        const [east, north] = system.projection.forward(map!.projection!.inverse(point));
        return [this.isCylinder ? near(east, (point[0] / map!.period) * system.period, system.period) : east, north];
    }

    protected surround(texels: Edges, { metres, pixels }: ILength, level: number): Edges {
        const { spacing, width, height } = this.shape;
        const longest = Math.max(width * spacing.x, height * spacing.z);
        // The coarsest levels' texels are as large as the terrain, and its projection does not hold so far out.
        const reach = metres + Math.min((pixels + fringe) * texelSize(this.metric, level), longest / 2);
        const within = texels.map((edge, at) => (width < Infinity ? clamp(edge, 0, at % 2 ? height : width) : edge));
        return widened(within as Edges, reach / spacing.x, reach / spacing.z);
    }

    /** A mesh cannot follow a jump from one side of the map to the other. */
    protected override project(texels: Edges, face: number, bounds?: Edges | null): Edges | null {
        const {
            middleOfCut: middle,
            system: { period },
        } = this;
        const edges = super.project(texels, face, bounds);
        if (!edges || middle === null) {
            return edges;
        }
        const [own, half] = [(edges[0] + edges[2]) / 2, period * (0.5 - besideCut)];
        const whole: Edges = [middle - half, edges[1], middle + half, edges[3]];
        return edges[2] - edges[0] > period / 2
            ? whole
            : overlap(whole, shifted(edges, near(own, middle, period) - own));
    }

    /** Where both repeat, a place stays on its own turn of the globe. */
    private toMap(x: number, y: number): number[] {
        const { map, system } = this;
        const [east, north] = map!.projection!.forward(system.projection.inverse([x, y]));
        return [this.isCylinder ? near(east, (x / system.period) * map!.period, map!.period) : east, north];
    }

    /** Far from the terrain, its projection may give nonsense. */
    private partsOnGround(footprint: Edges[], reach: ILength): Edges[] {
        const { width, height } = this.shape;
        if (width === Infinity) {
            return footprint;
        }
        const around = this.project(this.surround([0, 0, width, height], reach, reach.pixels ? Infinity : 0), 0);
        // A point has no area to overlap with.
        const solid = footprint.map((edges) => widened(edges, this.unitsPerTexel));
        return solid.flatMap((edges) =>
            (around ? shiftsInto(edges, around, this.system.period) : [])
                .map((shift) => overlap(shifted(edges, shift), around!))
                .filter((part) => part !== null),
        );
    }
}
