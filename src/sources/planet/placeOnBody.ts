import { DerivedSource } from "../../core/derivedSource.js";
import type { IBody } from "../../core/planet/body.js";
import { Cube, fewestCells, mostCells } from "../../core/planet/cube.js";
import type { Source, SourceKind } from "../../core/source.js";
import { DrapedAtlas } from "./drapedAtlas.js";
import { PlacedMap } from "./placedMap.js";

/** Imagery and data are no vertices, and can be finer than heights. */
const mostTexels = 2 ** 28;

/** The body that a source is a map of, if it says. */
export function bodyOf(source: Source): IBody | null {
    return source.body ?? source.georeference?.body ?? null;
}

/** A source as an atlas of a body. The caller disposes the result, which leaves `source` open. */
export function placeOnBody(option: string, source: Source, body: IBody): Source {
    if (source.body) {
        return new DerivedSource(source);
    }
    const map = new PlacedMap(`The ${option}`, source);
    const cube = cubeToShow(source.kind, map.sampleAngle);
    return new DrapedAtlas([map.layerOn(cube)], body, cube);
}

/** Heights get cells of at most half their spacing, so that the triangles follow the curve through their samples. */
function cubeToShow(kind: SourceKind, sampleAngle: number): Cube {
    const [wanted, most] = kind === "heights" ? [1.999, mostCells] : [0.9, mostTexels];
    const cells = 2 ** Math.ceil(Math.log2((wanted * Math.PI) / 2 / sampleAngle));
    return new Cube(Math.max(fewestCells, Math.min(cells, most)));
}
