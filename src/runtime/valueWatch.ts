import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";

/** What Babylon's blocks read of themselves in each frame, not only in a build. */
const textureMembers = ["texture", "textureY", "textureZ"];
const switches = ["convertToGammaSpace", "convertToLinearSpace"];
const components = ["x", "y", "z", "w", "r", "g", "b", "a"];

const updates = new WeakMap<BaseTexture, number>();

/** The ways in which a texture gets new pixels. */
interface IUpdated {
    readonly onAfterUnbindObservable?: Observable<unknown>;
    readonly onGeneratedObservable?: Observable<unknown>;
    update?(...parameters: unknown[]): unknown;
}

/** Render targets and procedural textures tell of new pixels. Raw, dynamic and video ones do not, so their `update` is wrapped. */
function countUpdates(texture: BaseTexture & IUpdated): number {
    if (!updates.has(texture)) {
        const { update, onAfterUnbindObservable, onGeneratedObservable } = texture;
        const count = (): unknown => updates.set(texture, updates.get(texture)! + 1);
        updates.set(texture, 0);
        (onAfterUnbindObservable ?? onGeneratedObservable)?.add(count);
        if (update) {
            texture.update = (...parameters) => (count(), update.apply(texture, parameters));
        }
    }
    return updates.get(texture)!;
}

/** Babylon's materials and blocks say nothing when a value changes, so this compares them all in each frame. */
export class ValueWatch {
    private readonly values: unknown[] = [];
    private count = 0;
    private hasChanged = false;

    /** Ends a round of notes, and says whether they differ from the last round's. */
    protected endRound(): boolean {
        const { hasChanged } = this;
        this.count = 0;
        this.hasChanged = false;
        return hasChanged;
    }

    protected note(value: unknown): void {
        this.hasChanged ||= !Object.is(this.values[this.count], value);
        this.values[this.count++] = value;
    }

    protected noteBlocks(blocks: readonly NodeMaterialBlock[], material: NodeMaterial): void {
        for (let index = 0; index < blocks.length; index++) {
            const block = blocks[index] as NodeMaterialBlock & Record<string, BaseTexture | undefined>;
            if (block.isInput) {
                this.noteInput(block as NodeMaterialBlock as InputBlock, material);
            }
            for (let at = 0; at < switches.length; at++) {
                this.note(block[switches[at]]);
            }
            for (let at = 0; at < textureMembers.length; at++) {
                this.noteTexture(block[textureMembers[at]]);
            }
        }
    }

    protected noteInput({ isSystemValue, value, valueCallback }: InputBlock, material: NodeMaterial): void {
        this.noteValue(isSystemValue ? material.getScene().fogColor : (valueCallback?.() ?? value));
        this.note(isSystemValue && material.alpha);
    }

    /** A number, or a vector, a colour or a matrix, which may have been changed in place. */
    protected noteValue(value: unknown): void {
        if (typeof value !== "object" || !value) {
            return this.note(value);
        }
        const { m } = value as { m?: ArrayLike<number> };
        for (let at = 0; at < (m ?? components).length; at++) {
            this.note(m ? m[at] : Reflect.get(value, components[at]));
        }
    }

    protected noteTexture(texture: BaseTexture | undefined): void {
        this.note(texture);
        if (texture?.getTextureMatrix) {
            const internal = texture.getInternalTexture();
            this.note(internal);
            this.note(internal?.isReady);
            this.note(internal?.samplingMode);
            this.note(texture.level);
            this.note(texture.wrapU + 4 * texture.wrapV + 16 * +texture.gammaSpace);
            this.note(countUpdates(texture));
            this.noteValue(texture.getTextureMatrix());
        }
    }
}
