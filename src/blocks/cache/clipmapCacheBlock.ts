import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { toError } from "../../core/checks.js";
import { ClipmapManager } from "../../runtime/clipmapManager.js";
import { Stage, Type, type BlockCode } from "../blockCode.js";
import { BoundBlock } from "../boundBlock.js";
import { registerBlock } from "../clipmapBlock.js";
import { editable, Editor } from "../editable.js";
import { cacheContents, cachePart, cacheSizes } from "./cachePart.js";

const sizeList = { options: cacheSizes.map((value) => ({ label: `${value}`, value })) };
const contentList = { options: ["Automatic", "Color", "Data"].map((label, value) => ({ label, value })) };
const { Float, Vector2, Vector3, Vector4, Color3, Color4 } = Type;

/** Works out what feeds it once a texel, into a clipmap on the terrain, and gives the filtered result. */
export class ClipmapCacheBlock extends BoundBlock {
    /** A `content` that is `COLOR` for an input of a colour's type, and otherwise `DATA`. */
    public static readonly AUTOMATIC: number = cacheContents.automatic;
    /** A `content` from 0 to 1, in four bytes a texel, with finer steps in the dark. */
    public static readonly COLOR: number = cacheContents.color;
    /** A `content` of any sign up to 65,504, in four half floats a texel. */
    public static readonly DATA: number = cacheContents.data;

    /** A number, a vector or a colour that depends on the ground, but not on the camera or the time. */
    public readonly input = this._input("input", [Type.AutoDetect]);

    /** A number is in all of red, green and blue. Alpha is 1 if the input has none. */
    public readonly rgba = this._output("rgba", Color4);
    public readonly rgb = this._output("rgb", Color3);
    /** The number, or the first channel. */
    public readonly value = this._output("value", Float);
    public readonly r = this._output("r", Float);
    public readonly g = this._output("g", Float);
    public readonly b = this._output("b", Float);
    public readonly a = this._output("a", Float);
    /** The level used, with a fraction where two are blended. */
    public readonly level = this._output("level", Float);

    /**
     * The finest texel's side, in the units of the heights' spacing, of which it is rounded down to a half, a quarter and
     * so on. 0 stands for an eighth of that spacing, or of a metre if that is less.
     */
    public spacing = 0;

    /** The side of each level: a power of two from 64 to 4096. */
    public stackSize = 1024;

    /** How texels are stored: `AUTOMATIC`, `COLOR` or `DATA`. */
    public content: number = ClipmapCacheBlock.AUTOMATIC;

    /** @internal */
    public readonly _mayCache = true;

    public constructor(name = "ClipmapCache") {
        super(name, Stage.Fragment);
        this.input.addExcludedConnectionPointFromAllowedTypes(Float | Vector2 | Vector3 | Vector4 | Color3 | Color4);
    }

    public override getClassName(): string {
        return "ClipmapCacheBlock";
    }

    /** The first build waits for the rest of the code, as it does for that of Babylon's texture block. */
    public override initialize({ sharedData }: NodeMaterialBuildState): void {
        if (!cachePart.loaded && this._codeIsReady) {
            this._codeIsReady = false;
            void import(/* webpackChunkName: "caches" */ "./cacheCode.js")
                .catch((error) => ClipmapManager.Get(sharedData.scene)._report(toError(error)))
                .then(() => {
                    this._codeIsReady = true;
                    this.onCodeIsReadyObservable.notifyObservers(this);
                });
        }
    }

    /** @internal */
    public _describeMissing(): string {
        return "";
    }

    /** @internal */
    protected _emit(code: BlockCode): void {
        if (cachePart.loaded) {
            cachePart.loaded.emitCache(this, code, (binding) => this._share(code, binding, () => binding));
        } else {
            code.fail(`Block "${this.name}" could not load its code. Check the connection, and build again.`);
        }
    }
}

editable(ClipmapCacheBlock, "spacing", "Finest spacing", Editor.Float);
editable(ClipmapCacheBlock, "stackSize", "Stack size", Editor.List, sizeList);
editable(ClipmapCacheBlock, "content", "Content", Editor.List, contentList);
registerBlock("ClipmapCacheBlock", ClipmapCacheBlock);
