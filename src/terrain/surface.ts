import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { EditedHeights } from "../core/edits/editedHeights.js";
import type { ISourcePose, Source } from "../core/source.js";
import { smallestScale } from "../runtime/worldFrame.js";
import type { IFileSource, IGeoreference } from "../sources/openOptions.js";

/** A terrain's edited heights, as others get them: with their place on the map, and the terrain's in the world. */
export class Surface extends EditedHeights implements IFileSource {
    public readonly georeference: IGeoreference | null;

    private mesh!: Mesh;

    public constructor(base: Source) {
        super(base);
        this.georeference = (base as Partial<IFileSource>).georeference ?? null;
    }

    /** Follows a terrain's mesh from now on. Over another terrain's surface, the mesh starts where that one is. */
    public attach(mesh: Mesh): void {
        const pose = this.base.getPose?.();
        this.mesh = mesh;
        if (pose) {
            mesh.position.fromArray(pose.position);
            mesh.scaling.fromArray(pose.scale);
        }
    }

    public override getPose(): ISourcePose {
        const { m } = this.mesh.computeWorldMatrix(true);
        return {
            position: [m[12], m[13], m[14]],
            scale: [m[0], m[5], m[10]].map((factor) => factor || smallestScale),
            isRightHanded: this.mesh.getScene().useRightHandedSystem,
        };
    }
}
