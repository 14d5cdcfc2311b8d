import type { TextureBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialBuildStateSharedData } from "@babylonjs/core/Materials/Node/nodeMaterialBuildStateSharedData.js";
import { RingMesh } from "../runtime/ringMesh.js";

/** The textures that each block adds to a stage. One that several blocks read belongs to the first. */
export type TextureUse = Map<NodeMaterialBlock, string[]>;

/** What Babylon's own blocks read in a pixel, as the scene stands. They declare much more, behind defines. */
function stockTextures(block: NodeMaterialBlock, material: NodeMaterial, declared: readonly string[]): string[] {
    const className = block.getClassName();
    const lights = material.getScene().lights.slice(0, material.maxSimultaneousLights);
    const shadows = lights.filter((light) => light.getShadowGenerators()?.size).map(({ name }) => `shadow of ${name}`);
    if (className === "LightBlock") {
        return shadows;
    }
    if (className === "PBRMetallicRoughnessBlock") {
        return ["BRDF", ...shadows];
    }
    const { texture, hasImageSource, samplerName } = block as unknown as Partial<TextureBlock>;
    const isOwn = !hasImageSource && (samplerName === undefined || declared.includes(samplerName));
    return texture && isOwn ? [texture.name?.replace(/[?#].*/, "").slice(-60) || "texture"] : [];
}

interface ITextureList {
    readonly uses: { block: NodeMaterialBlock; textures: string[] }[];
    /** What the terrain adds to any graph. */
    readonly added: string[];
    readonly count: number;
}

/** The textures that a build's pixels read. */
export function listTextures(build: NodeMaterialBuildStateSharedData, ours: TextureUse): ITextureList {
    const { nodeMaterial: material, fragmentOutputNodes } = build;
    const { samplers: declared } = material["_fragmentCompilationState"];
    const blocks = new Set(fragmentOutputNodes);
    blocks.forEach(({ inputs }) => inputs.forEach(({ sourceBlock }) => sourceBlock && blocks.add(sourceBlock)));
    const uses = [...new Set([...ours.keys(), ...blocks])]
        .map((block) => ({ block, textures: ours.get(block) ?? stockTextures(block, material, declared) }))
        .filter(({ textures }) => textures.length > 0);
    const grounds = material.getBindedMeshes().map((mesh) => RingMesh.Of(mesh)?.displacement);
    const added = [
        ...(grounds.some((ground) => ground?.holes.hasHoles) ? ["holes"] : []),
        ...(grounds.some((ground) => ground?.hasOverlays) ? ["overlays' stack", "overlays' pyramid"] : []),
    ];
    return { uses, added, count: uses.reduce((sum, { textures }) => sum + textures.length, added.length) };
}

/** Says what is wrong if a graph's pixels read more textures than the device allows, where a driver would not say. */
export function describeExcess(build: NodeMaterialBuildStateSharedData, ours: TextureUse): string | null {
    const { nodeMaterial: material, scene } = build;
    const { uses, added, count } = listTextures(build, ours);
    const limit = scene.getEngine().getCaps().maxTexturesImageUnits;
    const lines = uses.map(
        ({ block, textures }) => `\n  ${block.getClassName()} "${block.name}": ${textures.join(", ")}`,
    );
    return count > limit
        ? `"${material.name}" reads ${count} textures in a pixel, but this device allows ${limit}. ` +
              `Remove or merge some of these:${lines.join("")}${added.length ? `\n  The terrain: ${added.join(", ")}` : ""}`
        : null;
}
