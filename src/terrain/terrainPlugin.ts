import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { holeTextureName } from "../runtime/holeTexture.js";
import { Rings } from "../runtime/rings.js";
import { pluginCode, pluginNames } from "../shaders/plugin.js";

const pluginName = "ClipmapTerrain";
const initialDefines = {
    CLIPMAP_TERRAIN: false,
    CLIPMAP_IMAGERY: false,
    CLIPMAP_OUTPUT: 0,
    CLIPMAP_PACKED: false,
    CLIPMAP_HOLES: false,
};

/** Lets a standard or PBR material draw a terrain. On any other mesh, the material draws as it did before. */
export class TerrainPlugin extends MaterialPluginBase {
    private constructor(material: Material) {
        super(material, pluginName, 100, initialDefines);
        // The pieces differ from pass to pass, so they are bound even where Babylon would skip the material.
        this.registerForExtraEvents = true;
        this.doNotSerialize = true;
        this._enable(true);
    }

    public static AddTo(material: Material): void {
        if (!material.pluginManager?.getPlugin(pluginName)) {
            new TerrainPlugin(material);
        }
    }

    public override getClassName(): string {
        return "ClipmapTerrainPlugin";
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        const rings = Rings.Of(mesh);
        const pass = rings?.passes.describe(this._material);
        Object.assign(defines, rings?.passes.hasOneTarget && { PREPASS: false }, {
            CLIPMAP_TERRAIN: !!rings,
            CLIPMAP_IMAGERY: rings?.maps.get("imagery")?.source.kind === "imagery",
            CLIPMAP_OUTPUT: pass?.CLIPMAP_OUTPUT ?? 0,
            CLIPMAP_PACKED: !!pass?.CLIPMAP_PACKED,
            CLIPMAP_HOLES: !!pass?.CLIPMAP_HOLES,
        });
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(
            holeTextureName,
            ...[pluginNames.heights, pluginNames.imagery].flatMap(({ stack, pyramid }) => [stack, pyramid]),
            pluginNames.heights.slopes,
        );
    }

    public override getUniforms(): { externalUniforms: string[] } {
        const { heights, imagery, rings, pass } = pluginNames;
        const stacks = [heights, imagery].flatMap(({ state, fades }) => [state, fades]);
        return { externalUniforms: [...stacks, rings.state, rings.frame, pass, "depthValues", "meshID"] };
    }

    public override hardBindForSubMesh(_buffer: unknown, _scene: Scene, _engine: unknown, subMesh: SubMesh): void {
        const rings = Rings.Of(subMesh.getMesh());
        const { effect } = subMesh;
        if (rings && effect) {
            rings.bind(effect, pluginNames.rings);
            rings.passes.bind(effect, this._material, pluginNames.pass);
            rings.heights._bind(effect, pluginNames.heights);
            rings.maps.get("imagery")?._bind(effect, pluginNames.imagery);
        }
    }

    public override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> {
        return pluginCode(stage === "vertex", language === ShaderLanguage.WGSL);
    }
}
