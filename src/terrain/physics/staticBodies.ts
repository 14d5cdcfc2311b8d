import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Havok, IPose } from "./havok/havok.js";
import type { IRegion } from "./havok/internals.js";
import type { ISolid } from "./havok/sweeper.js";

/** One shape's static bodies: one in each region that needs it. */
export class StaticBodies extends Map<IRegion, PhysicsBody> {
    public constructor(
        private readonly name: string,
        private readonly scene: Scene,
        private readonly havok: Havok,
    ) {
        super();
    }

    public add(region: IRegion, solid: ISolid): PhysicsBody {
        const node = new TransformNode(this.name, this.scene);
        node.doNotSerialize = true;
        // At its own place, Babylon might start another region for it.
        node.position.copyFrom(region.floatingOrigin);
        const body = new PhysicsBody(node, PhysicsMotionType.STATIC, false, this.scene);
        body.shape = solid.shape;
        this.havok.pin(body, region, solid);
        this.set(region, body);
        return body;
    }

    /** Those that this takes out of their regions are removed. */
    public moveTo(pose: IPose): void {
        this.forEach((body, region) => {
            if (this.havok.isWithin(region, pose.position)) {
                this.havok.pin(body, region, pose);
            } else {
                body.transformNode.dispose();
                this.delete(region);
            }
        });
    }

    public removeAll(): void {
        this.forEach((body) => body.transformNode.dispose());
        this.clear();
    }
}
