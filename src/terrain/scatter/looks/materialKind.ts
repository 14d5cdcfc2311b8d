import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";

export const isGraph = (material: Material | null | undefined): material is NodeMaterial =>
    material?.getClassName() === "NodeMaterial";

export const hasBlock = (material: Material, className: string): boolean =>
    isGraph(material) && material.attachedBlocks.some((block) => block.getClassName() === className);

export const isPbr = (material: Material): boolean =>
    material.getClassName().startsWith("PBR") || hasBlock(material, "PBRMetallicRoughnessBlock");
