import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import { angleOver, capToRef } from "../../core/planet/cap.js";
import { faceCount, faceUnder, type Cube } from "../../core/planet/cube.js";
import { offsetsFrom } from "../../core/planet/footprints.js";
import type { PlanetMapping } from "../../core/planet/planetMapping.js";
import { meshOfPieceAsync } from "../mesh/meshOfPiece.js";
import type { PlanetMeshOptions } from "../mesh/meshOptions.js";
import { checkCellCount, checkSize, readOptions } from "../mesh/piece.js";
import { placeOfBrush } from "./planetBrush.js";
import type { PlanetSurface } from "./planetSurface.js";

const scratch = new Float64Array(3);

/** The cells of a planet that a rectangle around a place reaches, as a mesh. */
export function createMeshAsync(surface: PlanetSurface, asked: PlanetMeshOptions): Promise<Mesh> {
    const options = readOptions(asked, ["longitude", "latitude", "x", "y", "z"]);
    const { mapping } = surface;
    const { body, cube } = mapping;
    const place = placeOfBrush(options, mapping, "mesh");
    // A face of fewer than four cells has no room for an apron, from which normals come.
    const level = checkSize(options, Math.log2(cube.cells) - 2);
    const halfWayRound = Math.PI * body.radius;
    const halves = [options.width, options.depth].map((size) => Math.min(size / 2, halfWayRound));
    checkCellCount((2 * Math.max(...halves)) / mapping.cellSize, level);

    const angle = angleOver(body, Math.hypot(...halves)) * (1 + body.eccentricitySquared);
    const boxes = Array.from({ length: faceCount }, (_, at) => {
        const { min, max, isEmpty } = capToRef(cube, place, angle, (faceUnder(place) + at) % faceCount, new Box());
        const [left, bottom] = min.map((index) => Math.floor(index / 2 ** level));
        const [right, top] = max.map((index) => Math.ceil((index - 1) / 2 ** level));
        return isEmpty ? [] : new Box().set(left, bottom, right, top);
    }).flat();
    const offsetTo = offsetsFrom(body, place);
    return meshOfPieceAsync(surface, {
        level,
        boxes,
        middle: cube.locate(place, new Float64Array(2)),
        size: halves.map((half) => 2 * half),
        chart(x, y, target, at) {
            offsetTo(cube.upToRef(x, y, scratch));
            target[at] = scratch[0];
            target[at + 1] = scratch[1];
        },
        reaches: (charted, lower, upper) =>
            halves.every((half, axis) => {
                const [a, b] = [lower + axis, upper + axis];
                const least = Math.min(charted[a], charted[a + 2], charted[b], charted[b + 2]);
                const most = Math.max(charted[a], charted[a + 2], charted[b], charted[b + 2]);
                // Around the antipode, a cell's corners lie in all directions.
                return most - least > halfWayRound ? half === halfWayRound : least <= half && most >= -half;
            }),
        seamAt: (x, y) => seamAt(cube, x, y),
        turnOf: (lying) => {
            const longitude = Math.atan2(place[1], place[0]);
            const east = [-Math.sin(longitude), Math.cos(longitude), 0];
            const [x, y] = [east, place].map((axis) => (lying as PlanetMapping).turnToWorld(axis, new Vector3()));
            return Quaternion.RotationQuaternionFromAxis(x, y, x.cross(y)).normalize();
        },
    });
}

function seamAt(cube: Cube, x: number, y: number): string | undefined {
    const face = cube.faceAt(x, y);
    const isOnEdge =
        2 * Math.max(Math.abs(x - cube.middle(face, 0)), Math.abs(y - cube.middle(face, 1))) === cube.cells;
    return isOnEdge ? cube.toCubePoint([x, y], scratch).join() : undefined;
}
