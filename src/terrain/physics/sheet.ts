import type { Scene } from "@babylonjs/core/scene.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { Box } from "../../core/box.js";
import type { IGroundBox } from "../../core/edits/frozenEdits.js";
import type { Mapping } from "../../core/mapping.js";
import type { Surface } from "../surface/surface.js";
import type { IPose } from "./havok/havok.js";
import type { IBounds, ISolid } from "./havok/sweeper.js";
import { createHeightFields, createMesh, patchSize, type IPatchGrid } from "./patchShapes.js";

export interface ISheetOptions {
    readonly shape: "heightField" | "mesh";
    readonly friction: number;
    readonly restitution: number;
}

/** Havok splits every cell from (−x, +z) to (+x, −z). Where ours are split the other way, the body turns by 90°. */
const isTurned = ({ scale }: Mapping): boolean => scale[0] * scale[1] > 0;

/** Level, and in the middle of a patch. On round ground it is at that sample's height, so that vertices keep their bits. */
function poseOf({ min }: Box, heights: Float32Array, place: Mapping): IPose {
    const middle = [min[0] + patchSize / 2, min[1] + patchSize / 2, place.curvature ? heights[heights.length >> 1] : 0];
    const rotation = Quaternion.FromEulerAngles(0, isTurned(place) ? Math.PI / 2 : 0, 0);
    if (place.curvature) {
        const [x, y] = [Vector3.Right(), Vector3.Up()].map((axis) =>
            place.tiltInPlace(middle, axis.applyRotationQuaternionInPlace(rotation)),
        );
        Quaternion.RotationQuaternionFromAxisToRef(x, y, x.cross(y), rotation).normalize();
    }
    return { position: place.toWorld(middle, new Vector3()), rotation };
}

/** A patch's ground as it was at one time. It never changes, so what stood on it can be told from what lay under it. */
export class Sheet implements ISolid {
    public readonly position: Vector3;
    public readonly rotation: Quaternion;

    /** @param shapes the whole and then its parts, or none if all cells are holes */
    private constructor(
        private readonly box: Box,
        private readonly heights: Float32Array,
        public readonly shapes: readonly PhysicsShape[],
        private readonly place: Mapping,
    ) {
        ({ position: this.position, rotation: this.rotation } = poseOf(box, heights, place));
    }

    /** The sheet of a box of samples, if they are at hand. */
    public static Read(
        { source, scene, query }: Surface,
        box: Box,
        place: Mapping,
        options: ISheetOptions,
    ): Sheet | null {
        const heights = source.has(0, box) && new Float32Array(box.cellCount);
        if (!heights || !query.readBox(box, heights)) {
            return null;
        }
        return Sheet.Of({ heights, isHole: (x, y) => source.isHole(x, y) }, box, place, options, scene);
    }

    public static Of(ground: IGroundBox, box: Box, place: Mapping, options: ISheetOptions, scene: Scene): Sheet {
        const { heights } = ground;
        const [unitX, unitZ, unitY] = place.scale;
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
        if (place.curvature) {
            const { position, rotation } = poseOf(box, heights, place);
            const toLocal = rotation.conjugate();
            grid.vertexAt = (column, row) => {
                const [x, y] = toSample(column, row);
                const vertex = place.toWorld(
                    [box.min[0] + x, box.min[1] + y, grid.heightAt(column, row)],
                    new Vector3(),
                );
                return vertex.subtractInPlace(position).applyRotationQuaternionInPlace(toLocal);
            };
        }
        const { shape, friction, restitution } = options;
        const shapes = (shape === "mesh" ? createMesh : createHeightFields)(grid, scene);
        shapes.forEach((each) => (each.material = { friction, restitution }));
        return new Sheet(box, heights, shapes, place);
    }

    public get shape(): PhysicsShape {
        return this.shapes[0];
    }

    /** The same shapes where the terrain has moved to. */
    public movedTo(place: Mapping): Sheet {
        return new Sheet(this.box, this.heights, this.shapes, this.place.clone(place));
    }

    /** How far over a point the lowest and the highest of the cells under some bounds are, holes or not. */
    public rangeUnder(bounds: IBounds, point: Vector3): [number, number] {
        const { box, heights, place } = this;
        let [low, high] = [Infinity, -Infinity];
        for (const { min, max } of place.samplesUnder(bounds).map((under) => under.intersectInPlace(box))) {
            for (let y = min[1]; y < max[1]; y++) {
                for (let x = min[0]; x < max[0]; x++) {
                    const height = place.scale[2] * heights[(y - box.min[1]) * box.size(0) + x - box.min[0]];
                    low = Math.min(low, height);
                    high = Math.max(high, height);
                }
            }
        }
        const zero = (place.curvature ? 0 : this.position.y) - place.altitudeOf(point);
        // Between the vertices of round ground, a triangle sags.
        return [zero + low - (place.curvature * place.cellSize ** 2) / 2, zero + high];
    }
}

/** A patch's samples, of which the last row and column are shared with the next patches. */
export function boxOfPatch({ source }: Surface, column: number, row: number): Box {
    const [x, y] = [column * patchSize, row * patchSize];
    return source.extent(0).intersectInPlace(new Box().set(x, y, x + patchSize + 1, y + patchSize + 1));
}
