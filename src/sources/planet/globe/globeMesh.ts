import { Cube } from "../../../core/planet/cube.js";
import { meshOver, type IMesh } from "../../drape/mesh.js";
import { cellAngleOf, outlineOf, upAt, type IFacePatch } from "../facePatch.js";
import { northingOf, type IGraticule } from "./globeRule.js";

const step = 8;
/** From this many cells away from a pole, a mesh strays by about a hundredth of a sample. */
const poleDistance = 1024;

/**
 * A mesh that spares a patch most of its trigonometry, or null where positions have to be exact: near a pole, and for
 * heights on a face's edge, as the other face may have no mesh there.
 */
export function globeMesh(graticule: IGraticule, patch: IFacePatch, hasPoints: boolean): IMesh | null {
    const outline = outlineOf(patch, hasPoints);
    const nearest = Math.min(...outline.map(([x, y]) => Math.hypot(x, y)));
    if (nearest < poleDistance * cellAngleOf(patch) || (hasPoints && touchesEdge(patch))) {
        return null;
    }
    const [middleX, middleY] = outline[4];
    const middle = Math.atan2(middleY, middleX);
    return meshOver(patch, step, (column, row) => {
        const [x, y, z] = upAt(patch, hasPoints, column, row);
        // Counted from the patch's own, so that it does not jump at the date line.
        const longitude = middle + Math.atan2(middleX * y - middleY * x, middleX * x + middleY * y);
        const northing = northingOf(graticule.isMercator, z, Math.sqrt(x * x + y * y));
        return [graticule.u + graticule.perLongitude * longitude, graticule.v + graticule.perNorthing * northing];
    });
}

function touchesEdge({ cells, face, level, left, bottom, columns, rows }: IFacePatch): boolean {
    const crosses = (along: number, first: number, count: number): boolean =>
        [-0.5, 0.5]
            .map((side) => (new Cube(cells).middle(face, along) + side * cells) / 2 ** level)
            .some((edge) => edge >= first && edge < first + count);
    return crosses(0, left, columns) || crosses(1, bottom, rows);
}
