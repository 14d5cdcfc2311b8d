import type { Scene } from "@babylonjs/core/scene.js";
import type { StreamedObject } from "../runtime/streamedObject.js";
import type { BoundBlock } from "./boundBlock.js";

/** How a block is told which clipmap to read. With neither property set, it reads the one that has its own name. */
export interface IClipmapChoice<T extends StreamedObject> {
    /** The clipmap to read. A saved graph keeps its name, in `clipmapName`. */
    clipmap: T | null;
    /** The name of the clipmap to read, where that is not the block's own. Renaming the block clears it. */
    clipmapName: string | null;
}

type Chooser<T extends StreamedObject = StreamedObject> = BoundBlock & IClipmapChoice<T>;

/** Adds `IClipmapChoice` to a class of blocks. */
export function withClipmap<Block extends BoundBlock>(
    base: abstract new (name: string) => Block,
): abstract new <T extends StreamedObject>(
    ...parameters: ConstructorParameters<typeof BoundBlock>
) => Block & IClipmapChoice<T> {
    abstract class ChoosingBlock extends (base as unknown as typeof BoundBlock) {
        public clipmap = null;
        public clipmapName: string | null = null;

        public override get name(): string {
            return super.name;
        }

        public override set name(name: string) {
            this.clipmapName = name === super.name ? this.clipmapName : null;
            super.name = name;
        }

        protected override _savedProperties(): Record<string, unknown> {
            return { ...super._savedProperties(), clipmapName: wantedName(this) };
        }
    }
    return ChoosingBlock as never;
}

/** The name that a block has been told to look for, if any. */
export function wantedName({ clipmap, clipmapName }: Chooser): string | null {
    return clipmap?.name ?? clipmapName;
}

/** The clipmap assigned to a block, if a scene can draw with it. */
export function findAssigned<T extends StreamedObject>({ clipmap }: Chooser<T>, scene: Scene): T | undefined {
    return clipmap?.getScene().getEngine() === scene.getEngine() && !clipmap.isDisposed ? clipmap : undefined;
}

export function describeMissing(block: Chooser, className: string): string {
    return (
        `${block.getClassName()} "${block.name}" wants a ${className} named "${wantedName(block) ?? block.name}", ` +
        `but the scene has none. Create one of that name, rename the block, or set its clipmap property.`
    );
}
