import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { Box } from "../../../core/box.js";
import { clamp } from "../../../core/clamp.js";
import { GridMap } from "../../../core/gridMap.js";
import { callAll } from "../../../core/listen.js";
import { createMapPoint } from "../../../core/mapping.js";
import { stretchOf } from "../../../core/scatter/ground.js";
import type { Placer } from "../../../core/scatter/placer.js";
import type { IScatterInstance } from "../../scatter/instances.js";
import type { TerrainScatter } from "../../scatter/terrainScatter.js";
import type { Surface } from "../../surface/surface.js";
import type { Havok } from "../havok/havok.js";
import { patience } from "../patches.js";
import type { Rider } from "../rider.js";
import { createModelCollider } from "./modelCollider.js";
import { Plot } from "./plot.js";
import { SolidInstance } from "./solidInstance.js";

/** A plot's side spans at most so many candidates, and so many samples. */
const [squaresInPlot, samplesInPlot] = [4, 64];
/** In plots: the most of a rider's way that is covered, and the farthest from its middle. */
const [longestWay, farthest] = [8, 16];

const [box, point] = [new Box(), createMapPoint()];
const [way, middle, offset] = [new Vector3(), new Vector3(), new Vector3()];

/** The bodies of one scatter's instances, which come and go with the riders. */
export class ScatterColliders {
    private readonly model: PhysicsShape;
    /** How far that reaches from the foot. */
    private readonly radius: number;
    /** For each face. */
    private readonly plots: GridMap<Plot>[];
    private placer: Placer | null = null;
    private stopListening = (): void => {};
    private updates = 0;

    public constructor(
        private readonly scatter: TerrainScatter,
        private readonly surface: Surface,
        private readonly havok: Havok,
        private readonly onBodyCreated: (body: PhysicsBody, solid: SolidInstance) => void,
    ) {
        this.model = createModelCollider(scatter._collider!, scatter._levels.parts, surface.scene);
        const { minimum, maximum } = this.model.getBoundingBox();
        this.radius = Vector3.Maximize(minimum.negate(), maximum).length();
        this.plots = Array.from({ length: surface.faceCount }, () => new GridMap());
    }

    /** How far the largest instance reaches from its foot. */
    public get reach(): number {
        return this.radius * this.scatter._edits.largest;
    }

    /** The usual distance between two instances. */
    public get gap(): number {
        return 1 / Math.sqrt(this.placer?.rules.density ?? Infinity);
    }

    public beginUpdate(hasTerrainMoved: boolean): void {
        const instances = this.scatter._instances;
        const placer = instances.hasAny ? instances.placer : null;
        this.updates++;
        if (placer !== this.placer) {
            this.clear();
            this.placer = placer;
            const touch = (area: Box): void => this.forEachPlot((plot) => plot.touch(area));
            this.stopListening = callAll(placer ? [placer.needs.onChange(touch), placer.changes!.onChange(touch)] : []);
        }
        this.forEachPlot((plot) => {
            plot.isStale ||= hasTerrainMoved;
            if (plot.isStale) {
                plot.relist(instances);
            }
        });
    }

    /**
     * Makes the bodies within `margin` of a rider's way in the next `seconds`, and says whether all are there.
     * @param isOnMap whether that is measured on the map, so that it does not matter how high the rider is
     */
    public cover(rider: Rider, seconds: number, margin: number, isOnMap = false): boolean {
        const { placer, surface } = this;
        if (!placer) {
            return true;
        }
        const { lattice, ground } = placer;
        const { mapping, faces } = ground.options;
        const size = Math.min(
            (squaresInPlot * lattice.cellSize) / lattice.squaresPerSide,
            samplesInPlot * mapping.cellSize,
        );
        rider.velocity.scaleToRef(Math.min(seconds, (longestWay * size) / rider.velocity.length()), way);
        way.scaleToRef(0.5, middle).addInPlace(rider.position);
        const reach = Math.min(way.length() / 2 + rider.size + margin + this.reach, farthest * size);
        const [sideX, sideY] = [size / Math.abs(mapping.scale[0]), size / Math.abs(mapping.scale[1])];
        const span = (reach * stretchOf(mapping)) / size;
        let isCovered = true;
        for (let face = 0; face < faces.length; face++) {
            if (surface.boxNear(middle, reach, face, box, point).isEmpty) {
                continue;
            }
            const [x, y] = [point[0] / sideX, point[1] / sideY];
            for (let row = Math.floor(y - span); row <= y + span; row++) {
                for (let column = Math.floor(x - span); column <= x + span; column++) {
                    box.set(column * sideX, row * sideY, (column + 1) * sideX, (row + 1) * sideY);
                    if (!box.intersectInPlace(faces[face]).isEmpty) {
                        const plot =
                            this.plots[face].get(column, row) ??
                            this.plots[face].set(column, row, this.createPlot(box));
                        isCovered = this.coverPlot(plot, rider, margin, isOnMap) && isCovered;
                    }
                }
            }
        }
        return isCovered;
    }

    public endUpdate(): void {
        const oldest = this.updates - patience;
        for (const plots of this.plots) {
            plots.forEach((plot, column, row) => {
                plot.solids.forEach(({ lastWanted }, id) => lastWanted < oldest && plot.drop(id));
                if (plot.lastWanted < (plot.instances ? oldest : this.updates)) {
                    plot.dispose();
                    plots.delete(column, row);
                }
            });
        }
    }

    /** Resolves when the data of all the plots has arrived. */
    public async whenAtHandAsync(signal: AbortSignal): Promise<void> {
        const loads: Promise<void>[] = [];
        this.forEachPlot(({ area }) =>
            loads.push(this.placer!.needs.withFinestAsync(area, signal, () => {}, this.surface.report)),
        );
        await Promise.all(loads);
    }

    public forEachPlot(visit: (plot: Plot) => void): void {
        this.plots.forEach((plots) => plots.forEach(visit));
    }

    public dispose(): void {
        this.clear();
        if (this.model !== this.scatter._collider!.shape) {
            this.model.dispose();
        }
    }

    private clear(): void {
        this.stopListening();
        this.forEachPlot((plot) => plot.dispose());
        this.plots.forEach((plots) => plots.clear());
        this.placer = null;
    }

    private createPlot(area: Box): Plot {
        const plot = new Plot(this.surface, this.placer!, new Box().copyFrom(area));
        plot.relist(this.scatter._instances);
        return plot;
    }

    private coverPlot(plot: Plot, rider: Rider, margin: number, isOnMap: boolean): boolean {
        const { instances, solids } = plot;
        plot.lastWanted = this.updates;
        for (const instance of instances ?? []) {
            if (gapTo(instance, rider, isOnMap) <= instance.scale * this.radius + rider.size + margin) {
                const solid =
                    solids.get(instance.id) ?? new SolidInstance(instance, this.model, this.surface.scene, this.havok);
                const region = rider.region ?? this.havok.regionAt(rider.position);
                solids.set(instance.id, solid);
                solid.lastWanted = this.updates;
                if (!solid.bodies.has(region)) {
                    this.onBodyCreated(solid.addBody(region), solid);
                }
            }
        }
        return !!instances;
    }
}

/** From an instance's foot to the rider's `way`. */
function gapTo(instance: IScatterInstance, { position, up }: Rider, isOnMap: boolean): number {
    instance.position.subtractToRef(position, offset);
    const level = isOnMap ? Math.sqrt(Math.max(offset.lengthSquared() - offset.dot(up) ** 2, 0)) : Infinity;
    way.scaleAndAddToRef(-clamp(offset.dot(way) / (way.lengthSquared() || 1), 0, 1), offset);
    return Math.min(offset.length(), level);
}
