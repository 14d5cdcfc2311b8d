import type { Box } from "../../core/box.js";
import { DerivedSource } from "../../core/derivedSource.js";
import type { IBody } from "../../core/planet/body.js";
import { Cube, fewestCells, mostCells, mostTexels } from "../../core/planet/cube.js";
import type { Source, SourceKind } from "../../core/source.js";
import { DetailedSource } from "../detail/detailedHeights.js";
import { scaledLayer } from "../drape/scaledLayer.js";
import { partsOf } from "../mosaic/parts.js";
import { DrapedAtlas } from "./drapedAtlas.js";
import { PlacedMap } from "./placedMap.js";
import { withPlanetDetail } from "./planetDetail.js";

interface IPlaced {
    readonly atlas: Source;
    /** The angle between the finest samples that it was made from. */
    readonly sampleAngle: number;
}

/** The flat relief grows with its source's spacing, and is made for one of up to this many metres. */
const widestFlatSpacing = 90;

/** The body that a source is a map of, if it says. */
export function bodyOf(source: Source): IBody | null {
    return source.body ?? source.georeference?.body ?? null;
}

/** A source as an atlas of a body. The caller disposes the result, which leaves `source` open. */
export function placeOnBody(option: string, source: Source, body: IBody): Source {
    const own = source.body ?? body;
    if (own.radius !== body.radius || Math.abs(own.eccentricitySquared - body.eccentricitySquared) > 1e-9) {
        throw new Error(
            `The ${option} cannot be placed on a planet with ${radiiOf(body)}, being made for one with ` +
                `${radiiOf(own)}. Give both the same radius option.`,
        );
    }
    return place(`The ${option}`, source, body).atlas;
}

const radiiOf = ({ radius, eccentricitySquared }: IBody): string =>
    eccentricitySquared
        ? `radii of ${radius} and ${Math.round(radius * Math.sqrt(1 - eccentricitySquared))} m`
        : `a radius of ${radius} m`;

function place(name: string, source: Source, body: IBody): IPlaced {
    if (source instanceof DetailedSource) {
        return placeDetailed(name, source, body);
    }
    const [base, ...others] = partsOf(source);
    if (base.body && !others.length && !(base instanceof DetailedSource)) {
        return { atlas: new BorrowedAtlas(base), sampleAngle: Cube.Of(base).cellAngle };
    }
    const finer = others.map((part) => new PlacedMap(name, part));
    if (base.body || base instanceof DetailedSource) {
        return layOver(place(name, base, body), finer, body);
    }
    const maps = [new PlacedMap(name, base), ...finer];
    const sampleAngle = Math.min(...maps.map((map) => map.sampleAngle));
    const cube = new Cube(cellsToShow(source.kind, sampleAngle));
    const layers = [...maps[0].baseLayersOn(cube), ...finer.map((map) => map.layerOn(cube, maps[0].sampleAngle))];
    return { atlas: new DrapedAtlas(layers, body, cube), sampleAngle };
}

/** Maps over an atlas, which the result owns. */
function layOver(under: IPlaced, finer: PlacedMap[], body: IBody): IPlaced {
    const { atlas: base } = under;
    const { cells } = Cube.Of(base);
    const cube = new Cube(Math.max(cells, ...finer.map((map) => cellsToShow(base.kind, map.sampleAngle))));
    const layers = [
        scaledLayer(base, Math.log2(cube.cells / cells)),
        ...finer.map((map) => map.layerOn(cube, under.sampleAngle * 2 ** base.addedLevels)),
    ];
    const sampleAngle = Math.min(under.sampleAngle, ...finer.map((map) => map.sampleAngle));
    return { atlas: new DrapedAtlas(layers, body, cube, [base]), sampleAngle };
}

/** Each part of a mosaic gets detail from its own spacing down, or the base would be smooth between the two. */
function placeDetailed(name: string, { base: original, options }: DetailedSource, body: IBody): IPlaced {
    const plain = place(name, original, body);
    const plainCells = Cube.Of(plain.atlas).cells;
    const wanted = 2 ** Math.round(Math.log2(Math.PI / 2 / plain.sampleAngle) + options.levels);
    const cube = new Cube(Math.max(plainCells, Math.min(wanted, mostCells)));
    const refine = ({ atlas }: IPlaced): Source =>
        withPlanetDetail(atlas, { ...options, levels: Math.log2(cube.cells / Cube.Of(atlas).cells) });
    const sampleAngle = plain.sampleAngle / 2 ** options.levels;
    const [base, ...others] = partsOf(original);
    if (!others.length) {
        return { atlas: refine(plain), sampleAngle: Math.max(sampleAngle, cube.cellAngle) };
    }
    plain.atlas.dispose();
    const under = place(name, base, body);
    const finer = others.map((part) => {
        const angle = new PlacedMap(name, part).sampleAngle;
        const levels = Math.max(0, Math.min(Math.round(Math.log2(angle / cube.cellAngle)), 16));
        const strength = options.strength * Math.min(1, Math.sqrt(widestFlatSpacing / (angle * body.radius)));
        return new DetailedSource(part, { ...options, levels, strength });
    });
    const ground = refine(under);
    const layers = [
        scaledLayer(ground, 0),
        ...finer.map((part) => new PlacedMap(name, part).layerOn(cube, under.sampleAngle)),
    ];
    const atlas = new DrapedAtlas(layers, body, cube, [ground, ...finer], Math.log2(cube.cells / plainCells));
    return { atlas, sampleAngle: Math.max(sampleAngle, cube.cellAngle) };
}

/** Heights get cells of at most half their spacing, so that the triangles follow the curve through their samples. */
function cellsToShow(kind: SourceKind, sampleAngle: number): number {
    const [wanted, most] = kind === "heights" ? [1.999, mostCells] : [0.9, mostTexels];
    return Math.max(fewestCells, Math.min(2 ** Math.ceil(Math.log2((wanted * Math.PI) / 2 / sampleAngle)), most));
}

/** An atlas as it is, which is not disposed with this. */
class BorrowedAtlas extends DerivedSource {
    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        return this.base.readCell(level, cell, target);
    }
}
