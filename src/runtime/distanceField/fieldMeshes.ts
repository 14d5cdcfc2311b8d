import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { abortError, check } from "../../core/checks.js";
import type { IBakeOptions } from "../../core/distanceField/bake.js";
import type { GlobalDistanceField } from "../../core/distanceField/globalDistanceField.js";
import type { IDistanceShape } from "../../core/distanceField/shapes.js";
import { BakeDistanceFieldAsync } from "../../sources/bake/bakeAsync.js";
import { endSpareWorkers } from "../../sources/workers/jobWorker.js";
import { MeshFollower } from "./meshFollower.js";

const sourceOf = (mesh: AbstractMesh): Mesh => (mesh as InstancedMesh)?.sourceMesh ?? mesh;

/** The meshes that have been added to a field, and their bakes. */
export class FieldMeshes {
    public pendingBakes = 0;

    private readonly followers = new Map<Mesh, MeshFollower>();
    /** For each geometry, by resolution. */
    private readonly bakes = new WeakMap<Geometry, Map<number | undefined, Promise<IDistanceShape>>>();
    private readonly disposal = new AbortController();

    public constructor(private readonly field: GlobalDistanceField) {}

    /** Throws at once if this is no mesh with vertices. */
    public addAsync(given: AbstractMesh, options: IBakeOptions): Promise<void> {
        const mesh = sourceOf(given);
        check(typeof mesh?.getVerticesData === "function", "mesh", "a mesh", given);
        const { geometry } = mesh;
        if (!geometry?.isVerticesDataPresent("position")) {
            throw new RangeError(
                `The mesh "${mesh.name}" has no vertices. If it is a parent, add each of its getChildMeshes().`,
            );
        }
        const follower = this.followers.get(mesh) ?? new MeshFollower(mesh, this.field);
        this.followers.set(mesh, follower);
        return this.bakeAsync(mesh, geometry, options).then((shape) => {
            if (follower.shape !== shape) {
                follower.dispose();
                follower.shape = shape;
            }
        });
    }

    public remove(given: AbstractMesh): boolean {
        const mesh = sourceOf(given);
        this.followers.get(mesh)?.dispose();
        return this.followers.delete(mesh);
    }

    public follow(): void {
        this.followers.forEach((follower, mesh) => (mesh.isDisposed() ? this.remove(mesh) : follower.follow()));
    }

    public dispose(): void {
        endSpareWorkers();
        this.disposal.abort(abortError("The distance field's texture"));
        this.followers.forEach((_, mesh) => this.remove(mesh));
    }

    private async bakeAsync(mesh: Mesh, geometry: Geometry, options: IBakeOptions): Promise<IDistanceShape> {
        const { signal } = this.disposal;
        const bakes = this.bakes.get(geometry) ?? new Map();
        this.bakes.set(geometry, bakes);
        if (!bakes.has(options.resolution)) {
            const indices = mesh.isUnIndexed ? null : mesh.getIndices();
            bakes.set(
                options.resolution,
                BakeDistanceFieldAsync(mesh.getVerticesData("position")!, indices?.length ? indices : null, {
                    ...options,
                    signal,
                }),
            );
        }
        this.pendingBakes++;
        try {
            const shape = await bakes.get(options.resolution);
            signal.throwIfAborted();
            return shape;
        } catch (error) {
            bakes.delete(options.resolution);
            throw error;
        } finally {
            this.pendingBakes--;
        }
    }
}
