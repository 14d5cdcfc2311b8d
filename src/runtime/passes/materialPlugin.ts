import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { displacedDefine, type IDisplacement } from "./displacement.js";
import { inject } from "./inject.js";

const pluginName = "ClipmapDisplacement";

const displacementOf = (mesh: AbstractMesh): IDisplacement | undefined => Reflect.get(mesh, "_displacement");

/** Whether a material is one that the plugin fits. */
export const takesPlugin = (className: string): boolean => /^(Standard|Custom|PBR\w*)Material$/.test(className);

/** Gives a standard or PBR material the displacement of the mesh that it draws. Other meshes are drawn as before. */
export class DisplacementPlugin extends MaterialPluginBase {
    private constructor(material: Material) {
        super(material, pluginName, 100, { [displacedDefine]: false, CLIPMAP_KEY: "none" });
        this.doNotSerialize = true;
        this._enable(true);
    }

    public static AddTo(material: Material): void {
        if (!material.pluginManager?.getPlugin(pluginName)) {
            new DisplacementPlugin(material);
        }
    }

    public override getClassName(): string {
        return "ClipmapDisplacementPlugin";
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        const displacement = displacementOf(mesh);
        defines[displacedDefine] = !!displacement;
        defines.CLIPMAP_KEY = displacement?.key ?? "none";
    }

    /** The one hook that knows the mesh as a shader is made. `getCustomCode` does not, and skips what it cannot place. */
    public override getAttributes(_attributes: string[], scene: Scene, mesh: AbstractMesh): void {
        const material = this._material;
        const isWgsl = material.shaderLanguage === ShaderLanguage.WGSL;
        const code = displacementOf(mesh)?.code(isWgsl, true);
        if (code) {
            const host = { name: material.getClassName(), scene, isWgsl, isLit: true };
            const event = material["_eventInfo"];
            event.uniforms.push(...code.uniforms);
            event.samplers.push(...code.samplers);
            event.customCode = (stage, source) => inject({ ...host, stage }, source, code);
        }
    }
}
