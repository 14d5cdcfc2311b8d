import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";

const holdsGlsl = (block: NodeMaterialBlock): boolean => block.getClassName() === "CustomBlock";

/**
 * A node material is GLSL unless its maker says otherwise, and for GLSL on WebGPU, Babylon downloads two compilers. This
 * builds such a graph again as WGSL, and says whether it has. A graph with GLSL of its own stays as it is, as does any
 * once the app has asked for the compilers.
 */
export function switchToWgsl(material: NodeMaterial): boolean {
    const engine = material.getScene().getEngine();
    const wouldDownload =
        engine.isWebGPU &&
        material.shaderLanguage === ShaderLanguage.GLSL &&
        !Reflect.get(engine, "_workingGlslangAndTintPromise");
    if (!wouldDownload || material.attachedBlocks.some(holdsGlsl)) {
        return false;
    }
    material.shaderLanguage = ShaderLanguage.WGSL;
    material.build();
    return true;
}

/**
 * Babylon's WGSL for a texture that is scaled, moved or turned does not compile: it names the matrix as GLSL would, and
 * makes two components of four. This mends a graph's vertex code.
 */
export function mendTextureMatrices(code: string): string {
    return code.replace(/= vec2f\((textureTransform\d*) \* (vec4f\(.*\))\);/g, "= (uniforms.$1 * $2).xy;");
}
