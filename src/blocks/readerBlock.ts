import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ClipmapManager } from "../runtime/clipmapManager.js";
import { Rings } from "../runtime/rings.js";
import { TextureClipmap } from "../runtime/textureClipmap.js";
import { StackBlock } from "./stackBlock.js";

/**
 * A block that reads a texture clipmap: the one assigned to it, else the one that has the block's own name, else the
 * heights of the terrain being drawn.
 */
export abstract class ReaderBlock extends StackBlock {
    /** The clipmap to read. A saved graph keeps its name, in `clipmapName`. */
    public clipmap: TextureClipmap | null = null;
    /** The name of the clipmap to read, where that is not the block's own. Renaming the block clears it. */
    public clipmapName: string | null = null;

    public override get name(): string {
        return super.name;
    }

    public override set name(name: string) {
        this.clipmapName = name === super.name ? this.clipmapName : null;
        super.name = name;
    }

    /** @internal */
    public override _findClipmap(mesh: AbstractMesh | undefined, scene: Scene): TextureClipmap | undefined {
        if (this.clipmap?.getScene().getEngine() === scene.getEngine() && !this.clipmap.isDisposed) {
            return this.clipmap;
        }
        const wanted = this.clipmap?.name ?? this.clipmapName;
        const name = wanted ?? this.name;
        const rings = Rings.Of(mesh);
        const named = rings?.maps.get(name) ?? ClipmapManager.Get(scene)._find(TextureClipmap, name);
        return named ?? (wanted === null ? rings?.heights : undefined);
    }

    /** @internal */
    public override _describeMissing(): string {
        const name = this.clipmap?.name ?? this.clipmapName ?? this.name;
        return (
            `${this.getClassName()} "${this.name}" wants a TextureClipmap named "${name}", but the scene has none. ` +
            `Create one of that name, rename the block, or set its clipmap property.`
        );
    }

    /** @internal */
    protected override _savedProperties(): Record<string, unknown> {
        return { ...super._savedProperties(), clipmapName: this.clipmap?.name ?? this.clipmapName };
    }
}
