import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { ClipmapManager } from "../../../runtime/clipmapManager.js";
import type { TerrainScatter } from "../../scatter/terrainScatter.js";
import type { IScatterHit } from "../../scatter/touch/hit.js";
import type { Surface } from "../../surface/surface.js";
import type { Havok } from "../havok/havok.js";
import { longestStep, lookAhead, type Rider } from "../rider.js";
import { ScatterColliders } from "./scatterColliders.js";
import type { SolidInstance } from "./solidInstance.js";

/** Unless a radius is asked for, bodies are made this many gaps around, as 8 coarse cells would hold thousands. */
const usualGaps = 2;

/** The bodies of those of a terrain's scatters that have a `collider`. It imports none of their code. */
export class InstanceColliders {
    private readonly all = new Map<TerrainScatter, ScatterColliders>();
    private readonly owners = new WeakMap<PhysicsBody, { scatter: TerrainScatter; solid: SolidInstance }>();
    private readonly observers = new Map<TerrainScatter, { remove(defer: boolean): void }>();

    public constructor(
        private readonly terrain: object,
        private readonly surface: Surface,
        private readonly havok: Havok,
        private readonly onBodyCreated: (body: PhysicsBody) => void,
    ) {}

    public get bodies(): PhysicsBody[] {
        const bodies: PhysicsBody[] = [];
        this.all.forEach((each) =>
            each.forEachPlot(({ solids }) => solids.forEach((solid) => bodies.push(...solid.bodies.values()))),
        );
        return bodies;
    }

    public find(body: PhysicsBody): IScatterHit | null {
        const owner = this.owners.get(body);
        return owner ? { scatter: owner.scatter, instance: owner.solid.instance } : null;
    }

    public beginUpdate(hasTerrainMoved: boolean): void {
        for (const object of ClipmapManager.Get(this.surface.scene)._objects) {
            const scatter = object as TerrainScatter;
            const isOurs = scatter._owner === this.terrain && scatter.getClassName() === "TerrainScatter";
            if (isOurs && scatter._collider && !this.all.has(scatter)) {
                this.add(scatter);
            }
        }
        this.all.forEach((each) => each.beginUpdate(hasTerrainMoved));
    }

    /**
     * Makes the bodies around a rider. Returns how high over the ground those that are late may reach, or else 0.
     * @param isAsked whether `radius` is the user's
     */
    public cover(rider: Rider, radius: number, isAsked: boolean): number {
        let late = 0;
        for (const each of this.all.values()) {
            late = each.cover(rider, longestStep, 0) ? late : Math.max(late, each.reach);
            each.cover(rider, lookAhead, isAsked ? radius : Math.min(radius, usualGaps * each.gap), isAsked);
        }
        return late;
    }

    public endUpdate(): void {
        this.all.forEach((each) => each.endUpdate());
    }

    public whenAtHandAsync(signal: AbortSignal): Promise<unknown> {
        return Promise.all([...this.all.values()].map((each) => each.whenAtHandAsync(signal)));
    }

    public dispose(): void {
        this.all.forEach((_, scatter) => this.remove(scatter));
    }

    private add(scatter: TerrainScatter): void {
        const colliders = new ScatterColliders(scatter, this.surface, this.havok, (body, solid) => {
            this.owners.set(body, { scatter, solid });
            this.onBodyCreated(body);
        });
        this.all.set(scatter, colliders);
        // A scatter and its meshes end together.
        this.observers.set(
            scatter,
            scatter.meshes[0].onDisposeObservable.add(() => this.remove(scatter)),
        );
    }

    private remove(scatter: TerrainScatter): void {
        this.all.get(scatter)?.dispose();
        this.all.delete(scatter);
        this.observers.get(scatter)?.remove(true);
        this.observers.delete(scatter);
    }
}
