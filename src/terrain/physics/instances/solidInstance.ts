import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeContainer, type PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IScatterInstance } from "../../scatter/instances.js";
import type { Havok, IPose } from "../havok/havok.js";
import type { IRegion } from "../havok/internals.js";
import { StaticBodies } from "../staticBodies.js";

const poseOf = ({ position, rotationQuaternion }: IScatterInstance): IPose => ({
    position,
    rotation: rotationQuaternion,
});

/** An instance that something has come near, with its bodies. */
export class SolidInstance {
    /** The last update in which something was near. */
    public lastWanted = 0;
    public readonly bodies: StaticBodies;

    /** Holds the model's shape at the instance's scale, so that no triangle is copied. */
    private readonly shape: PhysicsShape;

    public constructor(
        public instance: IScatterInstance,
        model: PhysicsShape,
        scene: Scene,
        havok: Havok,
    ) {
        this.bodies = new StaticBodies("instance collider", scene, havok);
        this.shape = new PhysicsShapeContainer(scene);
        this.shape.addChild(model, undefined, undefined, new Vector3().setAll(instance.scale));
    }

    public addBody(region: IRegion): PhysicsBody {
        return this.bodies.add(region, { shape: this.shape, ...poseOf(this.instance) });
    }

    /** Follows the instance to where the ground has taken it. */
    public moveTo(instance: IScatterInstance): void {
        const { position, rotationQuaternion } = this.instance;
        if (!position.equals(instance.position) || !rotationQuaternion.equals(instance.rotationQuaternion)) {
            this.bodies.moveTo(poseOf((this.instance = instance)));
        }
    }

    public dispose(): void {
        this.bodies.removeAll();
        this.shape.dispose();
    }
}
