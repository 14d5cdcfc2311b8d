import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Passes } from "../../runtime/passes.js";
import { scatterCode, scatterNames } from "../../shaders/scatter.js";
import { ScatterMesh } from "./scatterMesh.js";

const pluginName = "TerrainScatter";

/** Lets a standard or PBR material draw a scatter. On any other mesh, the material draws as it did before. */
export class ScatterPlugin extends MaterialPluginBase {
    private constructor(material: Material) {
        super(material, pluginName, 101, { CLIPMAP_SCATTER: false, CLIPMAP_OUTPUT: 0, CLIPMAP_PACKED: false });
        // Scatters can share a material, so each one's state is bound even where Babylon would skip the material.
        this.registerForExtraEvents = this.doNotSerialize = true;
        this._enable(true);
    }

    public static AddTo(material: Material): void {
        if (!material.pluginManager?.getPlugin(pluginName)) {
            new ScatterPlugin(material);
        }
    }

    public override getClassName(): string {
        return "TerrainScatterPlugin";
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        defines.CLIPMAP_SCATTER = mesh instanceof ScatterMesh;
        if (defines.CLIPMAP_SCATTER) {
            const passes = Passes.Of(mesh)!;
            const { CLIPMAP_OUTPUT, CLIPMAP_PACKED } = passes.describe(this._material);
            Object.assign(defines, { CLIPMAP_OUTPUT, CLIPMAP_PACKED }, passes.hasOneTarget && { PREPASS: false });
        }
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(scatterNames.heights.stack, scatterNames.heights.pyramid);
    }

    public override getUniforms(): { externalUniforms: string[] } {
        const { state, rings, pass, heights } = scatterNames;
        return {
            externalUniforms: [
                state,
                rings.state,
                rings.frame,
                pass,
                heights.state,
                heights.fades,
                "depthValues",
                "meshID",
            ],
        };
    }

    public override hardBindForSubMesh(_buffer: unknown, _scene: Scene, _engine: unknown, subMesh: SubMesh): void {
        const mesh = subMesh.getMesh();
        if (mesh instanceof ScatterMesh && subMesh.effect) {
            mesh.bindScatter(subMesh.effect, this._material);
        }
    }

    public override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> {
        return scatterCode(stage === "vertex", language === ShaderLanguage.WGSL);
    }
}
