import type { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { IAimTarget } from "../core/aim.js";
import { MeshShape } from "../core/meshShape.js";
import type { Sight } from "../core/sight.js";
import { Eye } from "./eye.js";
import { mainCamera } from "./focus.js";

/** How a mesh reads a clipmap. */
interface IUse {
    readonly material: Material | null;
    /** The vertex attribute that is the clipmap's uv, if one is. */
    readonly attribute: string | null;
    /** What `shape` was made from. */
    readonly data: unknown;
    readonly shape: MeshShape | null;
    readonly uvs: ArrayLike<number> | null;
}

const inverse = new Matrix();
const [spot, step] = [new Vector3(), new Vector3()];
const local = [0, 0, 0];
const direction = [0, 0, 0];

/** Finds where the main camera needs a clipmap's detail, on the meshes that read it. */
export class MeshFocus implements IAimTarget {
    public readonly rise = 0;
    public revision = 0;
    /** The focus of the terrain whose material reads the clipmap, if one does. */
    public terrainFocus: Vector3 | null = null;

    private readonly uses = new Map<AbstractMesh, IUse>();
    /** The meshes and instances that show in this frame. */
    private readonly shown: { mesh: AbstractMesh; use: IUse }[] = [];
    private readonly uv = new Vector2();
    private eye: Eye | null = null;

    public get isAimed(): boolean {
        return this.eye?.aim.isSettled ?? true;
    }

    /** Called whenever a mesh's material is asked whether it is ready. */
    public add(mesh: AbstractMesh, attribute: string | null): void {
        const { material } = mesh;
        const known = this.uses.get(mesh);
        const data = (mesh as Mesh).geometry?.getVertexBuffer("position")?.getData();
        if (known?.material !== material || known.data !== data || (attribute && !known.attribute)) {
            const positions = mesh.getVerticesData("position") ?? [];
            const indices = mesh.getIndices()?.length ? mesh.getIndices()! : [...Array(positions.length / 3).keys()];
            const shape = positions.length > 0 ? new MeshShape(positions, indices) : null;
            this.uses.set(mesh, {
                material,
                attribute,
                data,
                shape,
                uvs: attribute ? mesh.getVerticesData(attribute) : null,
            });
        }
    }

    /** Called once a frame. Gives the focus in uv or in the world, or `null` while no mesh tells. */
    public follow(scene: Scene, fadeStep: number): Vector2 | Vector3 | null {
        const camera = mainCamera(scene);
        this.shown.length = this.revision = 0;
        this.uses.forEach(this.gather);
        if (!camera || this.shown.length === 0) {
            this.eye = null;
            return this.terrainFocus;
        }
        const eye = (this.eye = this.eye?.camera === camera ? this.eye : new Eye(camera));
        eye.follow(this, fadeStep);
        const inView = this.shown.filter(({ mesh }) => camera.isInFrustum(mesh, true));
        let least = Infinity;
        for (const { mesh, use } of inView.length > 0 ? inView : this.shown) {
            const { centerWorld, radiusWorld } = mesh.getBoundingInfo().boundingSphere;
            if (use.uvs && Vector3.Distance(eye.focus, centerWorld) - radiusWorld < least) {
                const shape = use.shape!;
                const world = mesh.getWorldMatrix();
                Vector3.TransformCoordinatesToRef(eye.focus, world.invertToRef(inverse), spot).toArray(local);
                shape.approach(local);
                spot.set(shape.valueAt(0), shape.valueAt(1), shape.valueAt(2));
                const distance = Vector3.Distance(eye.focus, Vector3.TransformCoordinatesToRef(spot, world, spot));
                if (distance < least) {
                    least = distance;
                    this.uv.set(shape.valueAt(0, 2, use.uvs), shape.valueAt(1, 2, use.uvs));
                }
            }
        }
        return least < Infinity ? this.uv : eye.focus;
    }

    public depthAt(sight: Sight, u: number, v: number): number {
        let depth = sight.far;
        for (const { mesh, use } of this.shown) {
            mesh.getWorldMatrix().invertToRef(inverse);
            sight.pointToRef(u, v, 1, step).subtractInPlace(sight.pointToRef(u, v, 0, spot));
            Vector3.TransformCoordinatesToRef(spot, inverse, spot).toArray(local);
            Vector3.TransformNormalToRef(step, inverse, step).toArray(direction);
            depth = use.shape!.cast(local, direction, sight.near, depth);
        }
        return depth < sight.far ? depth : NaN;
    }

    private readonly gather = (use: IUse, source: AbstractMesh): void => {
        if (source.isDisposed() || source.material !== use.material) {
            this.uses.delete(source);
            return;
        }
        for (const mesh of use.shape ? [source, ...(source as Mesh).instances] : []) {
            if (mesh.isEnabled() && mesh.isVisible) {
                this.revision += mesh.computeWorldMatrix(!mesh.isSynchronized()).updateFlag;
                this.shown.push({ mesh, use });
            }
        }
    };
}
