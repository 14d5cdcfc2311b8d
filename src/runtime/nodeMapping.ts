import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Mapping } from "../core/mapping.js";
import type { Source } from "../core/source.js";

/** A source's mapping in a scene, which follows a node. */
export interface INodeMapping extends Mapping {
    node: TransformNode | null;
    readonly isMirrored: boolean;
    /** The end of a sentence about a node whose transform cannot be followed. */
    readonly fault: string | null;
    update(): void;
    /** Catches up with a node that has moved since the last frame, which on a server never comes. */
    refresh(): this;
}

/** That of a flat source, which follows the node's position and scale. */
export class NodeMapping extends Mapping implements INodeMapping {
    /** The node's position, scaling and having a parent, at the last `refresh`. */
    private readonly position = new Vector3(NaN);
    private readonly scaling = new Vector3();
    private hadParent = false;

    public constructor(
        private readonly source: Source,
        private readonly scene: Scene,
        public node: TransformNode | null = null,
    ) {
        super();
        this.update();
    }

    public get isMirrored(): boolean {
        return this.source.placement.isMap && this.scene.useRightHandedSystem;
    }

    public get fault(): string | null {
        const matrix = this.node!.getWorldMatrix().m;
        const isRotated = Math.abs(matrix[1]) + Math.abs(matrix[2]) + Math.abs(matrix[6]) > 1e-6 * Math.abs(matrix[0]);
        return isRotated ? "is rotated, which a terrain cannot be" : null;
    }

    public update(): void {
        this.place(this.source, this.scene.useRightHandedSystem, this.node?.getWorldMatrix().m);
    }

    public refresh(): this {
        const { node, position, scaling } = this;
        if (
            node &&
            (node.parent || this.hadParent || !node.position.equals(position) || !node.scaling.equals(scaling))
        ) {
            position.copyFrom(node.position);
            scaling.copyFrom(node.scaling);
            this.hadParent = !!node.parent;
            node.computeWorldMatrix(true);
            this.update();
        }
        return this;
    }
}
