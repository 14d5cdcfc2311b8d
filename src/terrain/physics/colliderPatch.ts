import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { Box } from "../../core/box.js";
import type { ILease } from "../../core/source.js";
import type { Mapping } from "../../core/mapping.js";
import type { Surface } from "../surface/surface.js";
import { leaseFinest } from "../surface/retention.js";
import type { Havok } from "./havok/havok.js";
import type { IRegion } from "./havok/internals.js";
import { patchSize } from "./patchShapes.js";
import { boxOfPatch, Sheet, type ISheetOptions } from "./sheet.js";
import { StaticBodies } from "./staticBodies.js";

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
    public readonly bodies: StaticBodies;
    public readonly box: Box;

    private readonly lease: ILease;
    private readonly stopListening: () => void;

    public constructor(
        private readonly surface: Surface,
        havok: Havok,
        column: number,
        row: number,
    ) {
        this.bodies = new StaticBodies("terrain collider", surface.scene, havok);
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
            this.bodies.removeAll();
            this.sheet = sheet;
            this.isStale = false;
        }
    }

    /** Makes the body for a region, unless there is one or all cells are holes. */
    public addBody(region: IRegion): PhysicsBody | null {
        const { sheet, bodies } = this;
        return sheet?.shape && !bodies.has(region) ? bodies.add(region, sheet) : null;
    }

    public moveTo(place: Mapping): void {
        if (this.sheet) {
            this.bodies.moveTo((this.sheet = this.sheet.movedTo(place)));
        }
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
        this.bodies.removeAll();
        this.settle();
        this.sheet = null;
        this.settle();
        this.lease.release();
        this.stopListening();
    }
}
