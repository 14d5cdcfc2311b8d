import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { Box } from "../../core/box.js";
import type { ILease } from "../../core/source.js";
import type { Ground } from "../ground.js";
import { leaseFinest } from "../retention.js";
import { createHeightFields, createMesh, patchSize, type IPatchGrid } from "./patchShapes.js";

/** A square of the finest level, kept in memory, and the static body that stands for it. */
export class ColliderPatch {
    /** Whether the ground has changed since the body was made. */
    public isStale = true;
    /** Whether the patch has been made, even if it is all holes and so has no body. */
    public isBuilt = false;
    /** The last update in which something was near. */
    public lastWanted = 0;
    public body: PhysicsBody | null = null;
    /** The samples, of which the last row and column are shared with the next patches. */
    public readonly box: Box;

    private readonly lease: ILease;
    private shapes: PhysicsShape[] = [];

    public constructor(
        private readonly ground: Ground,
        column: number,
        row: number,
    ) {
        const [x, y] = [column * patchSize, row * patchSize];
        this.box = ground.surface.extent(0).intersectInPlace(new Box().set(x, y, x + patchSize + 1, y + patchSize + 1));
        this.lease = leaseFinest(ground, (changed) => {
            this.isStale ||= !new Box().copyFrom(changed).intersectInPlace(this.box).isEmpty;
        });
        this.lease.hold(this.box, x, y);
    }

    /** Makes the body anew, if its heights are at hand, and says whether they were. */
    public build({ shape, friction, restitution }: { shape: string; friction: number; restitution: number }): boolean {
        const { box } = this;
        const { surface, scene, frame, query } = this.ground;
        const heights = surface.has(0, box) && new Float32Array(box.cellCount);
        if (!heights || !query.readBox(box, heights)) {
            return false;
        }
        this.removeBody();
        this.isStale = false;
        this.isBuilt = true;
        const [unitX, unitY, unitZ] = frame.unit;
        // Havok splits every cell from (−x, +z) to (+x, −z). Where ours are split the other way, the body turns by 90°.
        const isTurned = unitX * unitZ > 0;
        const toSample = (column: number, row: number): number[] => {
            const [x, z] = isTurned ? [patchSize - row, patchSize - column] : [column, patchSize - row];
            return [unitX > 0 ? x : patchSize - x, unitZ > 0 ? z : patchSize - z];
        };
        const grid: IPatchGrid = {
            cellX: Math.abs(isTurned ? unitZ : unitX),
            cellZ: Math.abs(isTurned ? unitX : unitZ),
            heightAt(column, row) {
                const [x, y] = toSample(column, row);
                return unitY * (heights[y * box.size(0) + x] ?? 0);
            },
            isSolid(column, row) {
                const [x, y] = toSample(column + 0.5, row + 0.5).map((at, axis) => box.min[axis] + at - 0.5);
                return x < box.max[0] - 1 && y < box.max[1] - 1 && !surface.isHole(x, y);
            },
        };
        this.shapes = (shape === "mesh" ? createMesh : createHeightFields)(grid, scene);
        if (this.shapes.length > 0) {
            const node = new TransformNode("terrain collider", scene);
            const [x, z] = box.min.map((first) => first + patchSize / 2);
            node.position.set(frame.origin[0] + x * unitX, frame.origin[1], frame.origin[2] + z * unitZ);
            node.rotation.y = isTurned ? Math.PI / 2 : 0;
            node.doNotSerialize = true;
            node.computeWorldMatrix(true);
            this.shapes.forEach((each) => (each.material = { friction, restitution }));
            this.body = new PhysicsBody(node, PhysicsMotionType.STATIC, false, scene);
            this.body.shape = this.shapes[0];
        }
        return true;
    }

    public dispose(): void {
        this.removeBody();
        this.lease.release();
    }

    private removeBody(): void {
        this.body?.transformNode.dispose();
        this.body = null;
        this.shapes.splice(0).forEach((shape) => shape.dispose());
    }
}
