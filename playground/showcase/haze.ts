import type { Material } from "@babylonjs/core/Materials/material.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { RegisterMaterialPlugin } from "@babylonjs/core/Materials/materialPluginManager.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";

/** A `PBRMaterial` takes fog before tone mapping, and more of it than a node material does. This one takes it as the ground does. */
class Haze extends MaterialPluginBase {
    public constructor(material: Material) {
        super(material, "Haze", 200, undefined, true, true);
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> | null {
        const color =
            language === ShaderLanguage.WGSL ? "toGammaSpaceVec3(uniforms.vFogColor)" : "toGammaSpace(vFogColor)";
        const hazed = `finalColor = vec4(mix(${color}, finalColor.rgb, CalcFogFactor()), finalColor.a);`;
        const code = {
            "!fog=toLinearSpace\\(fog\\);": "fog=1.0;",
            CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR: `#ifdef FOG\n${hazed}\n#endif`,
        };
        return stage === "fragment" ? code : null;
    }
}

/** Acts on the materials that are made from now on, and so on impostors' too. */
export function hazeLikeTheGround(): void {
    RegisterMaterialPlugin("Haze", (material) =>
        material.getClassName() === "PBRMaterial" ? new Haze(material) : null,
    );
}
