import { Quaternion, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../../core/box.js";
import { checkKeys } from "../../../core/checkKeys.js";
import { check } from "../../../core/checks.js";
import type { IArea } from "../../../core/edits/callQueue.js";
import type { Change } from "../../../core/edits/editLayers.js";
import { isRecord, keyOfRecord } from "../../../core/edits/records.js";
import { listen, onAbort } from "../../../core/listen.js";
import { ScatterChanges } from "../../../core/scatter/changes.js";
import { isIn } from "../../../core/scatter/ground.js";
import { isAddedId, mostScale, nameOfRecord, type InstanceRecord } from "../../../core/scatter/instanceRecord.js";
import { finest } from "../../../core/scatter/needs.js";
import { Placement } from "../../../core/scatter/placement.js";
import { hashOf } from "../../../core/scatter/random.js";
import type { ClipmapGround } from "../../clipmapGround.js";
import type { IScatterInstance, ScatterInstances } from "../instances.js";

/** Where an instance is added, in the world. */
export interface IScatterPlacement {
    /** It stands on the ground under or over this point. */
    position: Vector3;
    /** Upright by default. */
    rotationQuaternion?: Quaternion | null;
    /** In times the scatter's mesh. 1 by default. */
    scale?: number;
}

const kind = "instances";
/** They read no ground, so they wait only for each other, and for what changes all edits. */
const area: IArea = { subject: kind, boxes: [/* @__PURE__ */ new Box().set(-Infinity, -Infinity, Infinity, Infinity)] };

/** Machines differ in the last digits, and an id must not. */
const tidy = (value: number): number => +value.toFixed(7) || 0;

/** Turns calls on a scatter into edits of its terrain, and follows those of the terrain's edits that have its name. */
export class InstanceEdits {
    public readonly changes: ScatterChanges;

    public constructor(
        public readonly name: string,
        private readonly terrain: ClipmapGround,
        private readonly instances: ScatterInstances,
        signal: AbortSignal,
    ) {
        const { source } = terrain._surface;
        instances.changes = this.changes = new ScatterChanges(instances.placer.lattice.key);
        onAbort(signal, listen(source.applyListeners, this.follow));
        this.follow([...source.records.values()]);
    }

    /** At least the scale of the largest instance, generated or added. */
    public get largest(): number {
        return Math.max(this.instances.placer.rules.scale[1], this.changes.largest);
    }

    public remove(id: string): void {
        const { name: scatter } = this;
        const { lattice } = this.instances.placer;
        const candidate = lattice.parseId(id);
        const expected =
            "the id of one of this scatter's instances, which holds for one seed, density, range and clumping";
        check(!!candidate || isAddedId(id), "id", expected, id);
        const value = candidate ? { scatter, id: candidate.join(), lattice: lattice.key } : undefined;
        this.edit(nameOfRecord(value ?? { scatter, id }), value);
    }

    public add(placement: IScatterPlacement): string {
        const { position, rotationQuaternion: turn, scale = 1 } = placement ?? {};
        const { rules, ground } = this.instances.placer;
        const most = Math.min(100 * Math.max(rules.scale[1], 0.01), mostScale);
        const isPoint = [position?.x, position?.y, position?.z].every(Number.isFinite);
        check(isPoint, "The placement's position", "a finite Vector3", position);
        // With `id`, an instance that a query gave can be planted again.
        checkKeys("A placement", placement as IScatterInstance, ["position", "rotationQuaternion", "scale", "id"]);
        const length = turn ? Math.hypot(turn.x, turn.y, turn.z, turn.w) : 1;
        check(length > 0 && length < Infinity, "rotationQuaternion", "a finite Quaternion of a length above 0", turn);
        check(typeof scale === "number" && scale > 0 && scale <= most, "scale", `above 0 and at most ${most}`, scale);
        const upright = new Placement();
        const { point } = upright;
        const { mapping, source } = this.terrain._surface;
        const place = mapping.toMap(position);
        point.set(place.map(tidy));
        // A planet's faces end just before their last samples.
        const face = ground.options.faces.find(({ min, max }) =>
            point.every((at, axis) => axis > 1 || (at >= min[axis] && at <= max[axis])),
        );
        check(!!face, "The placement's position", "over the terrain", [position.x, position.y, position.z]);
        if (!isIn(face, point)) {
            face.max.forEach((edge, axis) => (point[axis] = Math.min(point[axis], tidy(edge - 1e-5))));
        }
        const level = this.instances.toInstance(upright).rotationQuaternion;
        const rotation = turn
            ? level
                  .conjugate()
                  .multiply(new Quaternion(turn.x, turn.y, turn.z, turn.w))
                  .normalize()
            : Quaternion.Identity();
        const pose = { at: [point[0], point[1]], rotation: rotation.asArray().map(tidy), scale };
        // Edits outlast a change of detail, so the id counts in the samples of the heights without any.
        const plain = place.slice(0, 2).map((at) => tidy(at / 2 ** source.addedLevels));
        const text = `${plain} ${pose.rotation} ${scale}`;
        const value = { scatter: this.name, id: `+${hashOf(text)}${hashOf(`+${text}`)}`, ...pose };
        this.edit(nameOfRecord(value), value);
        return value.id;
    }

    /** An added instance, if there is ground under it. */
    public find(id: string): IScatterInstance | null {
        const { instances } = this;
        const found = instances.hasAny && this.changes.findAdded(nameOfRecord({ scatter: this.name, id }));
        return found && instances.placer.ground.dropInPlace(found.point, finest) ? instances.toInstance(found) : null;
    }

    private edit(id: string, value?: InstanceRecord): void {
        const { records } = this.terrain._surface.source;
        const record = { kind, id, value } as const;
        void this.terrain.edits._ordered.edit(area, () =>
            records.has(keyOfRecord(record)) === !!value ? [] : [record],
        );
    }

    private readonly follow = (applied: Change[]): void => {
        const { name } = this;
        const { source, report } = this.terrain._surface;
        const values = new Map<string, InstanceRecord | undefined>();
        for (const record of applied) {
            if (isRecord(record) && record.kind === kind) {
                const value = source.records.get(keyOfRecord(record))?.value as InstanceRecord | undefined;
                values.set(`${record.id}`, value?.scatter === name ? value : undefined);
            }
        }
        const strays = values.size > 0 ? this.changes.follow(values, this.instances.placer) : 0;
        if (strays > 0) {
            const cause = `The edits remove ${strays} of the instances of a scatter "${name}" that had another seed, density, range or clumping.`;
            report(
                new Error(
                    `${cause} This one's stand elsewhere, so none is removed. Give it those options, or another name.`,
                ),
            );
        }
    };
}
