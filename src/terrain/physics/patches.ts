import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { Box } from "../../core/box.js";
import { GridMap } from "../../core/gridMap.js";
import { createMapPoint, type Mapping } from "../../core/mapping.js";
import type { Surface } from "../surface/surface.js";
import { ColliderPatch } from "./colliderPatch.js";
import type { Havok } from "./havok/havok.js";
import type { IBounds } from "./havok/sweeper.js";
import { patchSize } from "./patchShapes.js";
import type { Rider } from "./rider.js";
import type { ISheetOptions } from "./sheet.js";

export const mostCells = 256;
/** A patch that nothing is near lasts this many updates, in case something comes back. */
export const patience = 60;

const box = new Box();
const point = createMapPoint();
const ahead = new Vector3();

/** Whether a box of samples has too many patches to list. */
export const isVast = (samples: Box): boolean => Math.max(samples.size(0), samples.size(1)) > 2 * mostCells;

/** The columns and rows of the patches that have the cells between some samples. */
export function patchesIn({ min, max }: Box): [column: number, row: number][] {
    const found: [number, number][] = [];
    for (let row = Math.floor(min[1] / patchSize); row * patchSize < max[1] - 1; row++) {
        for (let column = Math.floor(min[0] / patchSize); column * patchSize < max[0] - 1; column++) {
            found.push([column, row]);
        }
    }
    return found;
}

/** The patches of one terrain, which come and go with its riders. */
export class Patches {
    public readonly all = new GridMap<ColliderPatch>();
    /** Where the terrain is, and where it was at the last update. They are one object unless it has moved. */
    public place: Mapping;
    public lastPlace: Mapping;
    /** Whether this update has replaced or moved any ground. */
    public hasChanged = false;

    private updates = 0;

    public constructor(
        private readonly surface: Surface,
        private readonly havok: Havok,
        private readonly options: ISheetOptions,
        private readonly onBodyCreated: (body: PhysicsBody) => void,
    ) {
        this.place = this.lastPlace = surface.mapping.clone();
    }

    public get hasMoved(): boolean {
        return this.place !== this.lastPlace;
    }

    public beginUpdate(): void {
        const { mapping } = this.surface;
        const isScaled = !mapping.hasScaleOf(this.place);
        this.updates++;
        if (!mapping.equals(this.place)) {
            this.place = mapping.clone();
            this.hasChanged = true;
            this.all.forEach((patch) => (isScaled ? (patch.isStale = true) : patch.moveTo(this.place)));
        }
    }

    /** Makes the patches within `margin` of a rider's way in the next `seconds`, and says whether all are there. */
    public cover(rider: Rider, seconds: number, margin: number): boolean {
        const { surface, place } = this;
        const { position, velocity, size, up } = rider;
        const most = mostCells * place.cellSize;
        up.scaleToRef(-velocity.dot(up), ahead).addInPlace(velocity);
        // Flat ground is covered in squares, and round ground in circles.
        const speed = place.curvature ? ahead.length() : Math.max(Math.abs(ahead.x), Math.abs(ahead.z));
        const way = speed * (seconds / 2);
        // A very fast body gets only the first part of its way, or it would need thousands of patches.
        ahead.scaleInPlace((seconds / 2) * Math.min(1, most / 8 / way)).addInPlace(position);
        const reach = Math.min(size + margin + Math.min(way, most / 8), most);
        let isCovered = true;
        for (let face = 0; face < surface.faceCount; face++) {
            isCovered = this.coverBox(surface.boxNear(ahead, reach, face, box, point), rider) && isCovered;
        }
        return isCovered;
    }

    /** The patches that lie under some bounds while the terrain is at a place. */
    public under(bounds: IBounds, place = this.place): ColliderPatch[] {
        const boxes = place.samplesUnder(bounds);
        if (boxes.some(isVast)) {
            const all: ColliderPatch[] = [];
            this.all.forEach((patch) => all.push(patch));
            return all;
        }
        return boxes.flatMap(patchesIn).flatMap(([column, row]) => this.all.get(column, row) ?? []);
    }

    public endUpdate(): void {
        this.lastPlace = this.place;
        this.hasChanged = false;
        this.all.forEach((patch, column, row) => {
            patch.settle();
            if (this.updates - patch.lastWanted > (patch.isStale ? 0 : patience)) {
                patch.dispose();
                this.all.delete(column, row);
            }
        });
    }

    public dispose(): void {
        this.all.forEach((patch) => patch.dispose());
        this.all.clear();
    }

    private coverBox({ min, max }: Box, rider: Rider): boolean {
        const { surface, all, place } = this;
        const [left, bottom, right, top] = [min[0], min[1], max[0] - 1, max[1] - 1];
        let isCovered = true;
        for (let row = Math.floor(bottom / patchSize); row * patchSize < top; row++) {
            for (let column = Math.floor(left / patchSize); column * patchSize < right; column++) {
                const patch =
                    all.get(column, row) ?? all.set(column, row, new ColliderPatch(surface, this.havok, column, row));
                patch.lastWanted = this.updates;
                if (patch.isStale) {
                    patch.build(place, this.options);
                    this.hasChanged ||= !!patch.lastSheet;
                }
                const body = patch.sheet?.shape && patch.addBody(rider.region ?? this.havok.regionAt(rider.position));
                if (body) {
                    this.onBodyCreated(body);
                }
                isCovered &&= !!patch.sheet;
            }
        }
        return isCovered;
    }
}
