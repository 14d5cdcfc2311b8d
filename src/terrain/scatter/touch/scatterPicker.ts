import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { check } from "../../../core/checks.js";
import { rankWithin } from "../../../core/scatter/reach.js";
import { hasDevice } from "../../../runtime/gpuTexture.js";
import type { ClipmapGround } from "../../clipmapGround.js";
import type { ScatterInstances } from "../instances.js";
import type { IPart } from "../parts.js";
import type { InstanceEdits } from "./instanceEdits.js";
import { InstanceRay, type IScope } from "./instanceRay.js";
import { footOf } from "./track.js";

export interface IScatterPickerOptions {
    readonly instances: ScatterInstances;
    readonly edits: InstanceEdits;
    readonly parts: readonly IPart[];
    /** The focus of each view, as of the last frame. None before the first. */
    listFoci(): Vector3[];
}

/** What stands closer together than this is ground cover, which would hide the ground from every pointer. */
export const coverDensity = 0.25;

/** A ray of this length has no end, and one that has an end is followed over at most so many ranges. */
const [endless, mostRanges] = [1e12, 100];

/** Casts rays at a scatter, also for Babylon's own picking, to which its meshes are one instance at the origin. */
export class ScatterPicker {
    private caster: InstanceRay | undefined;

    public constructor(
        private readonly scatter: { readonly meshes: readonly Mesh[] },
        private readonly terrain: ClipmapGround,
        private readonly options: IScatterPickerOptions,
    ) {
        const [first, ...others] = scatter.meshes;
        others.forEach((mesh) => (mesh.intersects = () => new PickingInfo()));
        first.intersects = (ray) => {
            // A predicate makes Babylon pass over `isPickable`.
            if (!first.isPickable || !terrain.isEnabled()) {
                return new PickingInfo();
            }
            const foci = hasDevice(first.getEngine()) ? options.listFoci() : [];
            const inWorld = Ray.Transform(ray, first.getWorldMatrix());
            return this.pick(inWorld, foci.length > 0 ? this.shownFrom(foci) : this.allAlong(inWorld));
        };
    }

    public pickWithRay(ray: Ray): PickingInfo {
        check(!!ray?.origin?.subtract && !!ray.direction?.subtract, "ray", "a Ray", ray);
        return Object.assign(this.pick(ray, this.allAlong(ray)), { ray });
    }

    private pick({ origin, direction, length }: Ray, scope: IScope): PickingInfo {
        const { instances, edits, parts } = this.options;
        const speed = direction.length();
        if (!instances.hasAny || !(speed > 0 && length > 0 && Number.isFinite(speed + origin.length()))) {
            return new PickingInfo();
        }
        const caster = (this.caster ??= new InstanceRay(this.terrain, instances, edits, parts));
        const ray = new Ray(origin.clone(), direction.scale(1 / speed), Math.min(length * speed, endless));
        const hit = caster.cast(ray, scope);
        const { scatter } = this;
        return hit
            ? Object.assign(caster.model.describe(hit, ray), { scatter, pickedMesh: scatter.meshes[0] })
            : new PickingInfo();
    }

    /** All instances, drawn or not, as far as a ray is followed. */
    private allAlong({ origin, length }: Ray): IScope {
        const { mapping } = this.terrain._surface;
        const { range } = this.options.instances.placer.rules;
        const centers = length < endless ? [origin] : [origin, ...this.options.listFoci()];
        const reach = length < endless ? mostRanges * range : range;
        const feet = centers.map((center) => footOf(mapping, center));
        const admits = (foot: Vector3): boolean =>
            feet.some((each) => Vector3.Distance(each, footOf(mapping, foot)) <= reach);
        return { centers, reach, admits };
    }

    /** Those that have not thinned out or faded away. */
    private shownFrom(foci: Vector3[]): IScope {
        const { mapping } = this.terrain._surface;
        const { rules, lattice } = this.options.instances.placer;
        const distanceTo = (foot: Vector3, focus: Vector3): number =>
            Math.hypot(
                Vector3.Distance(footOf(mapping, foot), footOf(mapping, focus)),
                Math.max(mapping.altitudeOf(focus) - mapping.altitudeOf(foot), 0),
            );
        const admits = (foot: Vector3, index: number): boolean =>
            foci.some(
                (focus) => Math.max(index + 0.5, 0) / lattice.capacity < rankWithin(rules, distanceTo(foot, focus)),
            );
        return { centers: foci, reach: rules.range, admits };
    }
}
