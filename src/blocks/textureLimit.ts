import type { TextureBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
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

/**
 * Says what is wrong if a graph's pixels read more textures than the device allows, where a driver would not say.
 * @param declared the textures that the fragment stage declares
 */
export function describeExcess(
    material: NodeMaterial,
    ours: TextureUse,
    outputs: readonly NodeMaterialBlock[],
    declared: readonly string[],
): string | null {
    const blocks = new Set(outputs);
    blocks.forEach(({ inputs }) => inputs.forEach(({ sourceBlock }) => sourceBlock && blocks.add(sourceBlock)));
    const limit = material.getScene().getEngine().getCaps().maxTexturesImageUnits;
    const uses = [...new Set([...ours.keys(), ...blocks])]
        .map((block) => ({ block, textures: ours.get(block) ?? stockTextures(block, material, declared) }))
        .filter(({ textures }) => textures.length > 0);
    const hasHoles = material.getBindedMeshes().some((mesh) => RingMesh.Of(mesh)?.displacement.holes.hasHoles);
    const count = uses.reduce((sum, { textures }) => sum + textures.length, +hasHoles);
    const lines = uses.map(
        ({ block, textures }) => `\n  ${block.getClassName()} "${block.name}": ${textures.join(", ")}`,
    );
    return count > limit
        ? `"${material.name}" reads ${count} textures in a pixel, but this device allows ${limit}. ` +
              `Remove or merge some of these:${lines.join("")}${hasHoles ? "\n  The terrain: holes" : ""}`
        : null;
}
