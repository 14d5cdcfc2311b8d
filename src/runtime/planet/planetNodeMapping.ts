import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IVector } from "../../core/mapping.js";
import { Cube } from "../../core/planet/cube.js";
import { PlanetMapping } from "../../core/planet/planetMapping.js";
import type { Source } from "../../core/source.js";
import type { INodeMapping } from "../nodeMapping.js";

const [turn, position, direction] = [new Quaternion(), new Vector3(), new Vector3()];

/** An atlas's mapping in a scene, which follows the position and rotation of a node. */
export class PlanetNodeMapping extends PlanetMapping implements INodeMapping {
    public constructor(
        atlas: Source,
        private readonly scene: Scene,
        public node: TransformNode | null = null,
    ) {
        super(atlas.body!, Cube.Of(atlas), scene.useRightHandedSystem);
        this.update();
    }

    public get isMirrored(): boolean {
        return this.isRightHanded;
    }

    public get fault(): string | null {
        const { x, y, z } = this.node!.absoluteScaling;
        const isScaled = Math.abs(x - 1) + Math.abs(y - 1) + Math.abs(z - 1) > 1e-5;
        return isScaled ? "is scaled, which a planet cannot be. Give it another radius instead" : null;
    }

    /** From the node's own numbers where it has no parent, as a matrix may have only 32 bits. */
    public update(): void {
        const { node, axes } = this;
        this.setHandedness(this.scene.useRightHandedSystem);
        if (node?.parent) {
            node.computeWorldMatrix(true).decompose(undefined, turn, position);
        } else if (node?.rotationQuaternion) {
            turn.copyFrom(node.rotationQuaternion);
        } else {
            Quaternion.FromEulerVectorToRef(node?.rotation ?? Vector3.ZeroReadOnly, turn);
        }
        write(node?.parent ? position : (node?.position ?? Vector3.ZeroReadOnly), this.center, 0);
        turn.normalize();
        for (let axis = 0; axis < 3; axis++) {
            direction.set(+(axis === 0), axis === 1 ? (this.isRightHanded ? 1 : -1) : 0, +(axis === 2));
            write(direction.applyRotationQuaternionInPlace(turn), axes, 3 * axis);
        }
    }

    public refresh(): this {
        this.update();
        return this;
    }
}

function write({ x, y, z }: Readonly<IVector>, values: Float64Array, at: number): void {
    values[at] = x;
    values[at + 1] = y;
    values[at + 2] = z;
}
