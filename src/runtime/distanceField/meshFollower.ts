import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { GlobalDistanceField } from "../../core/distanceField/globalDistanceField.js";
import type { IDistanceInstance } from "../../core/distanceField/instance.js";
import type { IDistanceShape } from "../../core/distanceField/shapes.js";
import { thinMatricesOf } from "../gpuTexture.js";

interface ICopy {
    /** `null` while its matrix is flat, or not a number. */
    instance: IDistanceInstance | null;
    readonly matrix: Matrix;
    /** The last frame that drew it. */
    frame: number;
}

/** Keeps an instance in a field for each copy of a mesh that is drawn: itself, its instances and its thin instances. */
export class MeshFollower {
    /** `null` until the bake is done. */
    public shape: IDistanceShape | null = null;

    /** By node, or by the index of a thin instance. */
    private readonly copies = new Map<AbstractMesh | number, ICopy>();
    /** Made here, because a matrix gets its precision from the engine. */
    private readonly thinMatrix = new Matrix();
    private frame = 0;

    public constructor(
        private readonly mesh: Mesh,
        private readonly field: GlobalDistanceField,
    ) {}

    public follow(): void {
        const { mesh, thinMatrix } = this;
        if (!this.shape) {
            return;
        }
        this.frame++;
        const thin = mesh.hasThinInstances && thinMatricesOf(mesh);
        if (thin && isDrawn(mesh)) {
            const world = mesh.computeWorldMatrix();
            for (let index = 0; index < mesh.thinInstanceCount; index++) {
                this.place(index, Matrix.FromArrayToRef(thin, 16 * index, thinMatrix).multiplyToRef(world, thinMatrix));
            }
        } else if (isDrawn(mesh)) {
            this.place(mesh, mesh.computeWorldMatrix());
        }
        for (const instance of mesh.instances) {
            if (isDrawn(instance)) {
                this.place(instance, instance.computeWorldMatrix());
            }
        }
        this.removeUnseen();
    }

    public dispose(): void {
        this.frame++;
        this.removeUnseen();
    }

    private place(key: AbstractMesh | number, matrix: Matrix): void {
        let copy = this.copies.get(key);
        if (!copy) {
            this.copies.set(key, (copy = { instance: null, matrix: Matrix.Zero(), frame: 0 }));
        }
        copy.frame = this.frame;
        if (copy.matrix.equals(matrix)) {
            return;
        }
        copy.matrix.copyFrom(matrix);
        const [scale, rotation, position] = [new Vector3(), new Quaternion(), new Vector3()];
        const isSolid =
            matrix.decompose(scale, rotation, position) && Number.isFinite(scale.length() + position.length());
        const transform = { position: position.asArray(), rotation: rotation.asArray(), scale: scale.asArray() };
        if (!isSolid) {
            this.remove(copy);
        } else if (copy.instance && this.field.octree.homes.has(copy.instance as never)) {
            this.field.move(copy.instance, transform);
        } else {
            copy.instance = this.field.add(this.shape!, transform);
        }
    }

    private removeUnseen(): void {
        this.copies.forEach((copy, key) => {
            if (copy.frame !== this.frame) {
                this.remove(copy);
                this.copies.delete(key);
            }
        });
    }

    private remove(copy: ICopy): void {
        if (copy.instance) {
            this.field.remove(copy.instance);
            copy.instance = null;
        }
    }
}

const isDrawn = (mesh: AbstractMesh): boolean => mesh.isVisible && mesh.isEnabled();
