import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsMotionType, PhysicsPrestepType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Mapping } from "../../core/mapping.js";
import { focusPosition } from "../../runtime/focus.js";
import { standUpInPlace } from "../surface/upright.js";
import type { ColliderTarget } from "./colliderTarget.js";
import type { Havok } from "./havok/havok.js";
import type { IBodyData, ICharacterData, IRegion } from "./havok/internals.js";
import type { IBounds } from "./havok/sweeper.js";

/** Babylon's longest step, in seconds. */
export const longestStep = 0.1;
/** How far ahead data is fetched, in seconds. */
export const lookAhead = 0.5;

/** How far all terrains together have lifted each body and character, so that none takes a lift for a teleport. */
const lifts = new WeakMap<object, Vector3>();
const spot = new Vector3();

/** Something that needs ground under it. */
export abstract class Rider {
    public readonly position = new Vector3();
    public readonly rotation = Quaternion.Identity();
    public readonly velocity = new Vector3();
    /** The ground's, at `position`. */
    public readonly up = Vector3.Up();
    public shape: PhysicsShape | null = null;
    /** How far it reaches from `position`. */
    public size = 0;
    /** The region whose ground it needs, or null if any will do. */
    public region: IRegion | null = null;
    /** How high `position` was above the heights at hand, at the last update. NaN where there were none. */
    public clearance = NaN;

    /** Where it would have been without lifts, and how fast, when it was last tracked. */
    private readonly lastSpot = new Vector3(NaN, NaN, NaN);
    private lastSpeed = 0;

    /** What its riders on all terrains have in common. */
    public get key(): object {
        return this;
    }

    /** Whether its owner can move it between two steps. */
    public get canTeleport(): boolean {
        return false;
    }

    public get isNew(): boolean {
        return Number.isNaN(this.lastSpot.x);
    }

    /** Whether physics moves it, so that it has to be held and lifted. */
    public get isLoose(): boolean {
        return false;
    }

    /** The gap that it keeps from what it stands on. */
    public get skin(): number {
        return 0;
    }

    /** A box that holds it however it is turned. */
    public get roughBounds(): IBounds {
        const reach = new Vector3().setAll(this.size);
        return { min: this.position.subtract(reach), max: this.position.add(reach) };
    }

    /** Measures it, and says whether it has been teleported since the last time. */
    public track(mapping: Mapping): boolean {
        const { position, lastSpot } = this;
        this.measure();
        mapping.upToRef(position, this.up);
        position.subtractToRef(lifts.get(this.key) ?? Vector3.ZeroReadOnly, spot);
        const speed = this.velocity.length();
        const way = Vector3.Distance(spot, lastSpot);
        const isTeleported = way > 2 * this.size + Math.max(speed, this.lastSpeed) * longestStep;
        lastSpot.copyFrom(spot);
        this.lastSpeed = speed;
        return isTeleported;
    }

    /** Keeps it where it is, or lets it go on as it was going. Called before every step. */
    public hold?(isHeld: boolean): void;

    /** Tells it that the ground has changed, and raises it by 0 or more. */
    public lift?(rise: number): void;

    /** Stands it along `up`, if physics does not turn it. */
    public standUp?(): void;

    protected abstract measure(): void;

    protected noteLift(rise: number): void {
        lifts.set(this.key, this.up.scale(rise).addInPlace(lifts.get(this.key) ?? Vector3.ZeroReadOnly));
    }

    protected measureShape(shape: PhysicsShape | null): void {
        if (shape && shape !== this.shape) {
            const { minimum, maximum } = shape.getBoundingBox();
            this.size = Vector3.Maximize(minimum.negate(), maximum).length();
        }
        this.shape = shape;
    }
}

/** A node or a point, which physics does not move. */
class PointRider extends Rider {
    public constructor(
        private readonly target: Node | Vector3,
        private readonly scene: Scene,
    ) {
        super();
    }

    protected measure(): void {
        this.position.copyFrom(focusPosition(this.target, this.scene));
    }
}

/** A body, or one of its thin instances. */
class BodyRider extends Rider {
    private held: IBodyData | null = null;

    public constructor(
        private readonly body: PhysicsBody,
        private readonly havok: Havok,
        private readonly instance?: number,
    ) {
        super();
    }

    public override get key(): IBodyData {
        return this.havok.dataOf(this.body, this.instance);
    }

    public override get canTeleport(): boolean {
        return this.body.getPrestepType() === PhysicsPrestepType.TELEPORT;
    }

    public override get isLoose(): boolean {
        return this.body.getMotionType(this.instance) === PhysicsMotionType.DYNAMIC;
    }

    protected measure(): void {
        const { body, instance } = this;
        this.region = this.havok.locate(body, instance, this);
        body.getLinearVelocityToRef(this.velocity, instance);
        this.measureShape(body.shape);
    }

    public override hold(isHeld: boolean): void {
        const { havok } = this;
        const data = isHeld && this.isLoose ? this.key : null;
        if (this.held && this.held !== data) {
            havok.holds.remove(this.held, this);
        }
        if (data) {
            havok.holds.add(data, this);
        }
        this.held = data;
    }

    public override lift(rise: number): void {
        this.noteLift(rise);
        this.havok.raise(this.body, this.instance, rise, this.up);
    }
}

/** Where each held character waits, its upward speed, and the riders that hold it, one for each terrain. */
const waits = new WeakMap<PhysicsCharacterController, { position: Vector3; climb: number; holders: Set<Rider> }>();

/** A character, which its owner moves between steps, and which is therefore held by putting it back. */
class CharacterRider extends Rider {
    private readonly ownUp = new Vector3();

    public constructor(private readonly character: PhysicsCharacterController) {
        super();
    }

    public override get key(): object {
        return this.character;
    }

    public override get canTeleport(): boolean {
        return true;
    }

    public override get isLoose(): boolean {
        return true;
    }

    public override get skin(): number {
        return this.character.keepDistance;
    }

    protected measure(): void {
        const { character, position, velocity, up } = this;
        const wait = waits.get(character);
        this.measureShape(character.shape);
        position.copyFrom(character.getPosition());
        velocity.copyFrom(character.getVelocity());
        this.rotation.copyFrom((character as unknown as ICharacterData)._orientation);
        if (wait) {
            // A longer way is a teleport.
            if (Vector3.Distance(wait.position, position) < 2 * this.size + velocity.length() * longestStep) {
                character.setPosition(position.copyFrom(wait.position));
                // Its owner goes on adding gravity.
                up.scaleAndAddToRef(Math.max(wait.climb - velocity.dot(up), 0), velocity);
                character.setVelocity(velocity);
            }
            wait.position.copyFrom(position);
            wait.climb = velocity.dot(up);
        }
    }

    public override hold(isHeld: boolean): void {
        const { character } = this;
        const wait = waits.get(character);
        if (isHeld && wait) {
            wait.holders.add(this);
        } else if (isHeld) {
            const climb = this.velocity.dot(this.up);
            waits.set(character, { position: this.position.clone(), climb, holders: new Set([this]) });
        } else if (wait?.holders.delete(this) && wait.holders.size === 0) {
            waits.delete(character);
        }
    }

    public override lift(rise: number): void {
        this.noteLift(rise);
        this.character.setPosition(this.up.scaleAndAddToRef(rise, this.position));
        waits.get(this.character)?.position.copyFrom(this.position);
    }

    public override standUp(): void {
        const { _orientation: orientation, _transformNode: node } = this.character as unknown as ICharacterData;
        // The vector that it has may be shared.
        this.character.up = this.ownUp.copyFrom(this.up);
        node.rotationQuaternion!.copyFrom(orientation.copyFrom(standUpInPlace(this.rotation, this.up)));
    }
}

export function createRiders(target: ColliderTarget, scene: Scene, havok: Havok): Rider[] {
    if ("getPosition" in target && "checkSupport" in target) {
        return [new CharacterRider(target)];
    }
    if (!("getMotionType" in target)) {
        return [new PointRider(target, scene)];
    }
    const { numInstances } = target;
    return Array.from(
        { length: numInstances || 1 },
        (_, at) => new BodyRider(target, havok, numInstances ? at : undefined),
    );
}
