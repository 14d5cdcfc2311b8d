import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Source } from "../core/source.js";

/** Stands in for a scale of 0, such as an exaggeration that starts from flat, so that it can be divided by. */
export const smallestScale = 1e-12;

/**
 * Where a source's samples lie in a scene: world = origin + unit × (x, height, y), axis by axis.
 * x and y count points for heights, and the edges of texels for imagery.
 */
export class WorldFrame {
    public readonly origin = new Float64Array(3);
    public readonly unit = new Float64Array(3);
    /** The node whose position and scale the source follows. */
    public node: TransformNode | null = null;

    /** The node's position and scaling at the last `refresh`. */
    private readonly position = new Vector3(NaN);
    private readonly scaling = new Vector3();

    public constructor(
        private readonly source: Source,
        private readonly scene: Scene,
    ) {
        this.update();
    }

    /** A map's north is −z in a right-handed scene. */
    public get isMirrored(): boolean {
        return this.source.placement.isMap && this.scene.useRightHandedSystem;
    }

    /** Only the node's position and scale are followed. */
    public get isRotated(): boolean {
        const matrix = this.node?.getWorldMatrix().m;
        return !!matrix && Math.abs(matrix[1]) + Math.abs(matrix[2]) + Math.abs(matrix[6]) > 1e-6 * Math.abs(matrix[0]);
    }

    public update(): void {
        const { origin, unit } = this;
        const { placement, spacing, kind } = this.source;
        const north = this.isMirrored ? -1 : 1;
        const toEdge = kind === "heights" ? 0 : 0.5;
        origin[0] = placement.x - toEdge * spacing.x;
        origin[1] = 0;
        origin[2] = north * (placement.z - toEdge * spacing.z);
        unit[0] = spacing.x;
        unit[1] = 1;
        unit[2] = north * spacing.z;
        const matrix = this.node?.getWorldMatrix().m;
        for (let axis = 0; matrix && axis < 3; axis++) {
            origin[axis] = origin[axis] * matrix[5 * axis] + matrix[12 + axis];
            unit[axis] *= matrix[5 * axis] || smallestScale;
        }
    }

    /** Catches up with a node that has moved since the last frame, which on a server never comes. */
    public refresh(): this {
        const { node, position, scaling } = this;
        if (node && (node.parent || !node.position.equals(position) || !node.scaling.equals(scaling))) {
            position.copyFrom(node.position);
            scaling.copyFrom(node.scaling);
            node.computeWorldMatrix(true);
            this.update();
        }
        return this;
    }

    public toSamples(x: number, z: number, result: Float64Array): Float64Array {
        result[0] = (x - this.origin[0]) / this.unit[0];
        result[1] = (z - this.origin[2]) / this.unit[2];
        return result;
    }
}
