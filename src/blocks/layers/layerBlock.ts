import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RingMesh } from "../../runtime/ringMesh.js";
import { Stage, Type, type BlockCode } from "../blockCode.js";
import { StackBlock } from "../stackBlock.js";

/** @internal What the blocks write. It comes with `TerrainLayers`, without which they are not asked to. */
export const layerCode = {} as {
    weights(block: LayerBlock, code: BlockCode): void;
    blend(block: LayerBlock, code: BlockCode): void;
};

/** A block that reads the `TerrainLayers` of the terrain being drawn. */
export abstract class LayerBlock extends StackBlock {
    public readonly worldPosition = this._input("worldPosition", [Type.Vector4, Type.Vector3]);
    /** The ground's own normal, which tells how steep it is. */
    public readonly worldNormal = this._input("worldNormal", [Type.Vector4, Type.Vector3]);

    /** @internal */
    protected override readonly _part = "layers";

    public constructor(name: string) {
        super(name, Stage.Fragment);
    }

    /** @internal */
    public override _describeMissing(mesh: AbstractMesh | undefined): string {
        return RingMesh.Of(mesh)
            ? `${this.getClassName()} "${this.name}" wants layers, but the terrain "${mesh!.name}" has none. ` +
                  `Give it some with TerrainLayers.CreateAsync.`
            : super._describeMissing(mesh);
    }
}
