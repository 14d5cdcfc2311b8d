import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";

/** The shaders with which Babylon's passes draw any mesh, whatever its material. */
const passShaders: unknown[] = ["shadowMap", "depth", "geometry", "glowMapGeneration", "picking"];

/** Where a mesh keeps its shader for one pass. Given a pass's stock shader, it keeps a displaced copy instead. */
export class PassWrapper extends DrawWrapper {
    private stock: Effect | null = null;
    /** The copy that is to be drawn with, once it has compiled. */
    private wanted: Effect | null = null;
    /** Shaders are shared and counted. This holds one count of each. */
    private readonly claims = new Set<Effect>();

    /** @param copy gives the displaced copy, or `null` while there can be none */
    public constructor(
        engine: AbstractEngine,
        private readonly copy: (stock: Effect) => Effect | null,
    ) {
        super(engine);
    }

    public override setEffect(effect: Effect | null, defines?: string | MaterialDefines | null, reset?: boolean): void {
        super.setEffect(effect, defines, reset);
        this.stock = this.wanted = effect && passShaders.includes(effect.name) ? this.claim(effect) : null;
        this.refresh(false);
        if (this.stock && (effect!.name === "shadowMap" || effect!.name === "picking")) {
            // Their next step is to ask the shader that they made whether it is ready, not the one that is kept.
            effect!.isReady = () => Reflect.deleteProperty(effect!, "isReady") && this.effect!.isReady();
        }
    }

    /** Makes the copy again. If the last one `stillFits`, it stays in use while the new one compiles. */
    public refresh(stillFits: boolean): void {
        if (this.stock) {
            const copy = this.copy(this.stock);
            const wanted = (this.wanted = copy ? this.claim(copy) : this.stock);
            const use = (): void => {
                if (this.wanted === wanted && this.effect !== wanted) {
                    super.setEffect(wanted);
                }
            };
            if (stillFits) {
                wanted.executeWhenCompiled(use);
            } else {
                use();
            }
        }
    }

    /** Frees the copies that were made for another material, or another build. */
    public releaseUnused(): void {
        for (const effect of this.claims) {
            if (effect !== this.effect && effect !== this.stock && this.claims.delete(effect)) {
                effect.dispose();
            }
        }
    }

    public override dispose(immediate?: boolean): void {
        this.stock = this.wanted = null;
        this.releaseUnused();
        super.dispose(immediate);
    }

    private claim(effect: Effect): Effect {
        if (this.claims.has(effect)) {
            effect.dispose();
        }
        this.claims.add(effect);
        return effect;
    }
}
