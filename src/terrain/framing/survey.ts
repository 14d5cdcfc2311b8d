import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../core/box.js";
import type { Surface } from "../surface/surface.js";

/** The lowest and the highest corner of a box, in world space. */
export interface IGroundBounds {
    min: Vector3;
    max: Vector3;
}

/** The level that is read has at most this many cells along the area's longer side. */
const mostCells = 128;

/** The box around the ground over an area of level 0's samples, as a coarse level has it. */
export function surveyAsync(surface: Surface, area: Box): Promise<IGroundBounds> {
    const { source } = surface;
    const cells = Math.max(area.size(0), area.size(1)) - 1;
    const level = Math.max(Math.ceil(Math.log2(cells / mostCells)), 0);
    // Rounded down, since a level's last sample can lie beyond the source's edge.
    const [left, bottom, right, top] = [...area.min, area.max[0] - 1, area.max[1] - 1].map((index) =>
        Math.floor(index / 2 ** level),
    );
    const box = new Box().set(left, bottom, right + 1, top + 1);
    const measure = (): IGroundBounds => {
        const heights = new Float32Array(box.size(0) * box.size(1));
        source.read(level, box, heights);
        heights.sort();
        const [first, last] = [
            [area.min[0], area.min[1], heights[0]],
            [area.max[0] - 1, area.max[1] - 1, heights.at(-1)!],
        ].map((corner) => surface.mapping.toWorld(corner, new Vector3()));
        return { min: Vector3.Minimize(first, last), max: Vector3.Maximize(first, last) };
    };
    return surface.withBoxAsync(level, box, measure);
}
