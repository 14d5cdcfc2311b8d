import { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../../core/box.js";
import { createMapPoint } from "../../../core/mapping.js";
import { forEachCandidateAlong, judge } from "../../../core/scatter/corridor.js";
import { finest } from "../../../core/scatter/needs.js";
import type { Placement } from "../../../core/scatter/placement.js";
import type { ClipmapGround } from "../../clipmapGround.js";
import type { IScatterInstance, ScatterInstances } from "../instances.js";
import { radiusOf } from "../model.js";
import type { IPart } from "../parts.js";
import type { InstanceEdits } from "./instanceEdits.js";
import { ModelShape, type IModelHit } from "./modelShape.js";
import { stretchesOf, type IStation } from "./track.js";

/** The instances that a ray may hit. */
export interface IScope {
    /** They stand within `reach` of one of these, on the map. */
    readonly centers: readonly Vector3[];
    readonly reach: number;
    /** Says whether the instance that has a foot, and a number in its cell, counts. */
    admits(foot: Vector3, index: number): boolean;
}

/** A stretch passes about this many candidates in a row. */
const squaresInStretch = 24;

const [foot, offset, box] = [new Vector3(), new Vector3(), new Box()];
const line = [createMapPoint(), createMapPoint()];

/** Finds the first instance on a ray. It places only those near the ray's track, so it needs no view and keeps nothing. */
export class InstanceRay {
    public readonly model: ModelShape;

    /** How far an instance of size 1 reaches from its foot, and from its upright axis. */
    private readonly radius: number;
    private readonly width: number;

    public constructor(
        private readonly terrain: ClipmapGround,
        private readonly instances: ScatterInstances,
        private readonly edits: InstanceEdits,
        parts: readonly IPart[],
    ) {
        this.model = new ModelShape(parts);
        this.radius = radiusOf(parts);
        this.width = Math.max(...parts.map(({ width }) => width));
    }

    /** The ray's direction has a length of 1. The ground hides what lies behind it. */
    public cast({ origin, direction, length }: Ray, scope: IScope): IModelHit | null {
        const surface = this.terrain._surface;
        const { mapping } = surface;
        const { rules, lattice } = this.instances.placer;
        const aside = rules.scale[1] * (rules.lean ? this.radius : this.width);
        const longest = Math.max((squaresInStretch * lattice.cellSize) / lattice.squaresPerSide, 2 * aside);
        // On a planet a stretch is not quite straight on the map.
        const step = Math.min(longest, Math.sqrt(aside / mapping.curvature) || longest, 0.125 / mapping.curvature);
        const margin = aside + (step * step * mapping.curvature) / 2;
        const reach = 1.1 * (scope.reach + this.edits.largest * this.radius);
        // It is cut short at each hit.
        const ray = new Ray(origin, direction, length);
        let hit: IModelHit | null = null;
        let hasAskedGround = false;
        for (const stretch of stretchesOf(
            mapping,
            { origin, direction, length },
            { centers: scope.centers, reach, step },
        )) {
            for (const instance of this.instancesBy(stretch, margin, ray, scope)) {
                hit = this.model.cast(ray, instance) ?? hit;
                ray.length = Math.min(hit?.distance ?? length, ray.length);
            }
            // A long ray over the ground is costly, so that is asked only once it matters.
            const { distance } = stretch[1];
            if (!hasAskedGround && (hit || surface.clearanceOf(direction.scale(distance).addInPlace(origin)) < 0)) {
                const ground = this.terrain.pickWithRay(ray);
                hit = ground.hit ? null : hit;
                ray.length = ground.hit ? ground.distance : ray.length;
                hasAskedGround = true;
            }
            if (distance >= ray.length) {
                break;
            }
        }
        return hit;
    }

    /** Those within `margin` of a stretch whose bounds the ray meets, roughly the nearest first. */
    private instancesBy([from, to]: IStation[], margin: number, ray: Ray, scope: IScope): IScatterInstance[] {
        const { instances } = this;
        const surface = this.terrain._surface;
        const { mapping } = surface;
        const { placer } = instances;
        const chord = Vector3.Distance(from.foot, to.foot);
        const addedReach = 1.1 * this.edits.changes.largest * this.radius;
        const found: IScatterInstance[] = [];
        const isMet = (point: ArrayLike<number>, index: number, size: number): boolean => {
            const along = mapping.toWorld(point, foot).subtractToRef(ray.origin, offset).dot(ray.direction);
            ray.direction.scaleAndAddToRef(-Math.min(Math.max(along, 0), ray.length), offset);
            return offset.length() <= size * this.radius && scope.admits(foot, index);
        };
        const offer = (placement: Placement | null): void => {
            const ground = placement && surface.findAt(placement.point);
            if (ground && isMet(ground.point, placement.index, placement.size)) {
                found.push(instances.toInstance(placement));
            }
        };
        placer.ground.options.faces.forEach((face, at) => {
            if (addedReach > 0) {
                placer.visitAdded(surface.boxNear(from.foot, chord + addedReach, at, box, line[0]), finest, offer);
            }
            const reach = 1.1 * (chord + margin);
            if ([from, to].every((end, index) => !surface.boxNear(end.foot, reach, at, box, line[index]).isEmpty)) {
                forEachCandidateAlong(placer, face, line, margin, (candidate) => {
                    const ground = surface.findAt(candidate.point);
                    if (ground && isMet(ground.point, candidate.index, placer.rules.scale[1])) {
                        offer(judge(placer, face, candidate));
                    }
                });
            }
        });
        return found.sort((a, b) => a.position.dot(ray.direction) - b.position.dot(ray.direction));
    }
}
