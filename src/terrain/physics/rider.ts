import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsMotionType, PhysicsPrestepType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { focusPosition } from "../../runtime/focus.js";
import { moveUp } from "../moveUp.js";

/** What colliders can follow. */
export type ColliderTarget = PhysicsBody | PhysicsCharacterController | Node | Vector3;

/** Something that needs ground under it. A plain one is a node or a point, which physics does not move. */
export class Rider {
    public readonly position = new Vector3();
    public readonly velocity = new Vector3();
    /** How far it reaches from `position`. */
    public size = 0;
    /** Where it was at the last update, with the height of the ground there as y. NaN unless it was above the ground. */
    public readonly footing = new Vector3(0, NaN, 0);

    private shape: PhysicsShape | null = null;

    public constructor(
        protected readonly target: ColliderTarget,
        protected readonly scene: Scene,
    ) {}

    public measure(): void {
        this.position.copyFrom(focusPosition(this.target as Node | Vector3, this.scene));
    }

    /** Keeps it where it is, or lets it go on as it was going. Called before every step. */
    public hold?(isHeld: boolean): void;

    /** Raises it along with the ground. */
    public lift?(rise: number): void;

    protected measureShape(shape: PhysicsShape | null): void {
        if (shape && shape !== this.shape) {
            const { minimum, maximum } = (this.shape = shape).getBoundingBox();
            this.size = Vector3.Maximize(minimum.negate(), maximum).length();
        }
    }
}

/** A body, or one of its thin instances. */
class BodyRider extends Rider {
    declare protected readonly target: PhysicsBody;
    private held: { gravity: number; linear: Vector3; angular: Vector3 } | null = null;

    public constructor(
        target: PhysicsBody,
        scene: Scene,
        private readonly instance?: number,
    ) {
        super(target, scene);
    }

    private get isDynamic(): boolean {
        return !this.target.isDisposed && this.target.getMotionType(this.instance) === PhysicsMotionType.DYNAMIC;
    }

    public override measure(): void {
        const { target: body, instance } = this;
        if (body.transformNode.parent && instance === undefined) {
            this.position.copyFrom(focusPosition(body.transformNode, this.scene));
        } else {
            body.getObjectCenterWorldToRef(this.position, instance);
        }
        body.getLinearVelocityToRef(this.velocity, instance);
        this.velocity.addInPlace(this.held?.linear ?? Vector3.ZeroReadOnly);
        this.measureShape(body.shape);
    }

    public override hold(isHeld: boolean): void {
        const { target: body, instance, held } = this;
        if (isHeld && this.isDynamic) {
            this.held ??= {
                gravity: body.getGravityFactor(instance),
                linear: body.getLinearVelocity(instance),
                angular: body.getAngularVelocity(instance),
            };
            this.setMotion(0, Vector3.ZeroReadOnly, Vector3.ZeroReadOnly);
        } else if (held && !body.isDisposed) {
            this.held = null;
            this.setMotion(held.gravity, held.linear, held.angular);
        }
    }

    public override lift(rise: number): void {
        const { target: body, instance } = this;
        if (this.isDynamic && instance === undefined) {
            const prestep = body.getPrestepType();
            moveUp(body.transformNode, rise);
            body.setPrestepType(PhysicsPrestepType.TELEPORT);
            (this.scene.getPhysicsEngine()!.getPhysicsPlugin() as HavokPlugin).setPhysicsBodyTransformation(
                body,
                body.transformNode,
            );
            body.setPrestepType(prestep);
        }
    }

    private setMotion(gravity: number, linear: Vector3, angular: Vector3): void {
        const { target: body, instance } = this;
        body.setGravityFactor(gravity, instance);
        body.setLinearVelocity(linear, instance);
        body.setAngularVelocity(angular, instance);
    }
}

/** A character, which its owner moves between steps, and which is therefore held by putting it back. */
class CharacterRider extends Rider {
    declare protected readonly target: PhysicsCharacterController;
    private heldAt: Vector3 | null = null;

    public override measure(): void {
        const { target: character, heldAt } = this;
        const position = character.getPosition();
        // A longer way is a teleport.
        if (heldAt && Vector3.Distance(heldAt, position) < 2 * this.size) {
            character.setPosition(heldAt);
            character.setVelocity(Vector3.ZeroReadOnly);
        }
        this.position.copyFrom(position);
        this.velocity.copyFrom(character.getVelocity());
        this.measureShape(character.shape);
    }

    public override hold(isHeld: boolean): void {
        this.heldAt = isHeld ? this.position.clone() : null;
    }

    public override lift(rise: number): void {
        this.target.setPosition(this.position.addInPlaceFromFloats(0, rise, 0));
    }
}

export function createRiders(target: ColliderTarget, scene: Scene): Rider[] {
    if ("getPosition" in target && "checkSupport" in target) {
        return [new CharacterRider(target, scene)];
    }
    if (!("getMotionType" in target)) {
        return [new Rider(target, scene)];
    }
    const { numInstances } = target;
    return Array.from(
        { length: numInstances || 1 },
        (_, at) => new BodyRider(target, scene, numInstances ? at : undefined),
    );
}
