import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { RingMesh } from "../runtime/ringMesh.js";
import { TextureClipmap } from "../runtime/textureClipmap.js";
import { describeMissing, findAssigned, wantedName, withClipmap } from "./clipmapChoice.js";
import { StackBlock } from "./stackBlock.js";

/**
 * A block that reads a texture clipmap: the one assigned to it, else the one that has the block's own name, else the
 * heights of the terrain being drawn.
 */
export abstract class ReaderBlock extends withClipmap(StackBlock)<TextureClipmap> {
    /** @internal */
    public override _findClipmap(mesh: AbstractMesh | undefined, scene: Scene): TextureClipmap | undefined {
        const wanted = wantedName(this);
        const name = wanted ?? this.name;
        const rings = RingMesh.Of(mesh);
        return (
            findAssigned(this, scene) ??
            rings?.maps.get(name) ??
            ClipmapManager.Get(scene)._find(TextureClipmap, name) ??
            (wanted === null ? rings?.heights : undefined)
        );
    }

    /** @internal */
    public override _describeMissing(): string {
        return describeMissing(this, "TextureClipmap");
    }
}
