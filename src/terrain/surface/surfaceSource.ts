import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { EditedHeights } from "../../core/edits/editedHeights.js";
import type { EditLayers } from "../../core/edits/editLayers.js";
import { smallestScale } from "../../core/mapping.js";
import type { ISourcePose, Source } from "../../core/source.js";

/** A terrain's edited heights as a source: with the terrain's place in the world. */
export class SurfaceSource extends EditedHeights {
    /** Lasts until `signal` aborts. Over another terrain's surface, `node` starts where that one is. */
    public constructor(
        base: Source,
        private readonly node: TransformNode,
        signal: AbortSignal,
        Layers?: typeof EditLayers,
    ) {
        super(base, signal, Layers);
        const pose = base.getPose?.();
        if (pose) {
            node.position.fromArray(pose.position);
            node.scaling.fromArray(pose.scale);
        }
    }

    public override getPose(): ISourcePose {
        const { m } = this.node.computeWorldMatrix(true);
        return {
            position: [m[12], m[13], m[14]],
            // A planet is never scaled, but may be turned.
            scale: this.body ? [1, 1, 1] : [m[0], m[5], m[10]].map((factor) => factor || smallestScale),
            isRightHanded: this.node.getScene().useRightHandedSystem,
        };
    }
}
