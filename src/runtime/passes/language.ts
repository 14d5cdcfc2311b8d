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
