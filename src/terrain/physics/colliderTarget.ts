// Apart from the riders, whose declarations need Havok's, which users need not have installed.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";

/** What colliders can follow. */
export type ColliderTarget = PhysicsBody | PhysicsCharacterController | Node | Vector3;
