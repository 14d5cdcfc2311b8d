import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { Box } from "../../core/box.js";
import type { ILease } from "../../core/source.js";
import type { Mapping } from "../../core/mapping.js";
import type { Surface } from "../surface/surface.js";
import { leaseFinest } from "../surface/retention.js";
import type { Havok } from "./havok/havok.js";
import type { IRegion } from "./havok/internals.js";
import { patchSize } from "./patchShapes.js";
import { boxOfPatch, Sheet, type ISheetOptions } from "./sheet.js";

/** A square of the finest level, kept in memory, and a static body for it in each region that needs one. */
export class ColliderPatch {
    /** Whether the sheet is missing or out of date. */
    public isStale = true;
    /** Whether the ground has been edited since the last update. */
    public isEdited = false;
    /** The last update in which something was near. */
    public lastWanted = 0;
    public sheet: Sheet | null = null;
    /** The sheet as the last update left it. */
    public lastSheet: Sheet | null = null;
    public readonly bodies = new Map<IRegion, PhysicsBody>();
    public readonly box: Box;

    private readonly lease: ILease;
    private readonly stopListening: () => void;

    public constructor(
        private readonly surface: Surface,
        private readonly havok: Havok,
        column: number,
        row: number,
    ) {
        this.box = boxOfPatch(surface, column, row);
        this.lease = leaseFinest(surface);
        this.stopListening = surface.source.onChange((changed) => {
            this.isEdited ||= !new Box().copyFrom(changed).intersectInPlace(this.box).isEmpty;
            this.isStale ||= this.isEdited;
        });
        this.lease.hold(this.box, column * patchSize, row * patchSize);
    }

    /** Makes the sheet anew, if its heights are at hand. */
    public build(place: Mapping, options: ISheetOptions): void {
        const sheet = Sheet.Read(this.surface, this.box, place, options);
        if (sheet) {
            this.removeBodies();
            this.sheet = sheet;
            this.isStale = false;
        }
    }

    /** Makes the body for a region, unless there is one or all cells are holes. */
    public addBody(region: IRegion): PhysicsBody | null {
        const { sheet } = this;
        if (!sheet?.shape || this.bodies.has(region)) {
            return null;
        }
        const { scene } = this.surface;
        const node = new TransformNode("terrain collider", scene);
        node.doNotSerialize = true;
        // At its own place, Babylon might start another region for it.
        node.position.copyFrom(region.floatingOrigin);
        const body = new PhysicsBody(node, PhysicsMotionType.STATIC, false, scene);
        body.shape = sheet.shape;
        this.havok.pin(body, region, sheet);
        this.bodies.set(region, body);
        return body;
    }

    public moveTo(place: Mapping): void {
        const sheet = (this.sheet &&= this.sheet.movedTo(place));
        this.bodies.forEach((body, region) => {
            if (this.havok.isWithin(region, sheet!.position)) {
                this.havok.pin(body, region, sheet!);
            } else {
                body.transformNode.dispose();
                this.bodies.delete(region);
            }
        });
    }

    /** Ends an update: forgets what the ground was before it. */
    public settle(): void {
        if (this.lastSheet?.shapes !== this.sheet?.shapes) {
            this.lastSheet?.shapes.forEach((shape) => shape.dispose());
        }
        this.lastSheet = this.sheet;
        this.isEdited = false;
    }

    public dispose(): void {
        this.removeBodies();
        this.settle();
        this.sheet = null;
        this.settle();
        this.lease.release();
        this.stopListening();
    }

    private removeBodies(): void {
        this.bodies.forEach((body) => body.transformNode.dispose());
        this.bodies.clear();
    }
}
