import type { Scene } from "@babylonjs/core/scene.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { Box } from "../../core/box.js";
import type { IGroundBox } from "../../core/edits/frozenEdits.js";
import type { Ground } from "../ground.js";
import type { IBounds, ISolid } from "./havok/sweeper.js";
import { createHeightFields, createMesh, patchSize, type IPatchGrid } from "./patchShapes.js";

/** Where a terrain lay at some time: world = origin + unit × (x, height, y). */
export interface IPlace {
    readonly origin: Float64Array;
    readonly unit: Float64Array;
}

export const copyOf = ({ origin, unit }: IPlace): IPlace => ({ origin: origin.slice(), unit: unit.slice() });
export const differ = (a: Float64Array, b: Float64Array): boolean => a[0] !== b[0] || a[1] !== b[1] || a[2] !== b[2];

export interface ISheetOptions {
    readonly shape: "heightField" | "mesh";
    readonly friction: number;
    readonly restitution: number;
}

/** Havok splits every cell from (−x, +z) to (+x, −z). Where ours are split the other way, the body turns by 90°. */
const isTurned = ({ unit }: IPlace): boolean => unit[0] * unit[2] > 0;

/** A patch's ground as it was at one time. It never changes, so what stood on it can be told from what lay under it. */
export class Sheet implements ISolid {
    public readonly position: Vector3;
    public readonly rotation: Quaternion;

    /** @param shapes the whole and then its parts, or none if all cells are holes */
    private constructor(
        private readonly box: Box,
        private readonly heights: Float32Array,
        public readonly shapes: readonly PhysicsShape[],
        private readonly place: IPlace,
    ) {
        const { origin, unit } = place;
        const [x, z] = box.min.map((first) => first + patchSize / 2);
        this.position = new Vector3(origin[0] + x * unit[0], origin[1], origin[2] + z * unit[2]);
        this.rotation = Quaternion.FromEulerAngles(0, isTurned(place) ? Math.PI / 2 : 0, 0);
    }

    /** The sheet of a box of samples, if they are at hand. */
    public static Read(
        { surface, scene, query }: Ground,
        box: Box,
        place: IPlace,
        options: ISheetOptions,
    ): Sheet | null {
        const heights = surface.has(0, box) && new Float32Array(box.cellCount);
        if (!heights || !query.readBox(box, heights)) {
            return null;
        }
        return Sheet.Of({ heights, isHole: (x, y) => surface.isHole(x, y) }, box, place, options, scene);
    }

    public static Of(ground: IGroundBox, box: Box, place: IPlace, options: ISheetOptions, scene: Scene): Sheet {
        const { heights } = ground;
        const [unitX, unitY, unitZ] = place.unit;
        const turns = isTurned(place);
        const toSample = (column: number, row: number): number[] => {
            const [x, z] = turns ? [patchSize - row, patchSize - column] : [column, patchSize - row];
            return [unitX > 0 ? x : patchSize - x, unitZ > 0 ? z : patchSize - z];
        };
        const grid: IPatchGrid = {
            cellX: Math.abs(turns ? unitZ : unitX),
            cellZ: Math.abs(turns ? unitX : unitZ),
            heightAt(column, row) {
                const [x, y] = toSample(column, row);
                return unitY * (heights[y * box.size(0) + x] ?? 0);
            },
            isSolid(column, row) {
                const [x, y] = toSample(column + 0.5, row + 0.5).map((at, axis) => box.min[axis] + at - 0.5);
                return x < box.max[0] - 1 && y < box.max[1] - 1 && !ground.isHole(x, y);
            },
        };
        const { shape, friction, restitution } = options;
        const shapes = (shape === "mesh" ? createMesh : createHeightFields)(grid, scene);
        shapes.forEach((each) => (each.material = { friction, restitution }));
        return new Sheet(box, heights, shapes, place);
    }

    public get shape(): PhysicsShape {
        return this.shapes[0];
    }

    /** The same shapes at another origin. */
    public movedTo(origin: Float64Array): Sheet {
        return new Sheet(this.box, this.heights, this.shapes, { origin, unit: this.place.unit });
    }

    /** The lowest and the highest world y of the cells under some bounds, holes or not. */
    public rangeUnder(bounds: IBounds): [number, number] {
        const { box, heights, place } = this;
        const [[left, right], [bottom, top]] = samplesUnder(place, bounds);
        let [low, high] = [Infinity, -Infinity];
        for (let y = Math.max(bottom, box.min[1]); y <= top && y < box.max[1]; y++) {
            for (let x = Math.max(left, box.min[0]); x <= right && x < box.max[0]; x++) {
                const height = place.unit[1] * heights[(y - box.min[1]) * box.size(0) + x - box.min[0]];
                low = Math.min(low, height);
                high = Math.max(high, height);
            }
        }
        return [place.origin[1] + low, place.origin[1] + high];
    }
}

/** Along each of the source's axes, the first and the last sample of the cells under some bounds. */
export function samplesUnder({ origin, unit }: IPlace, { min, max }: IBounds): number[][] {
    return (["x", "z"] as const).map((name, axis) => {
        const ends = [min, max].map((corner) => (corner[name] - origin[2 * axis]) / unit[2 * axis]);
        return [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))];
    });
}

/** A patch's samples, of which the last row and column are shared with the next patches. */
export function boxOfPatch({ surface }: Ground, column: number, row: number): Box {
    const [x, y] = [column * patchSize, row * patchSize];
    return surface.extent(0).intersectInPlace(new Box().set(x, y, x + patchSize + 1, y + patchSize + 1));
}
