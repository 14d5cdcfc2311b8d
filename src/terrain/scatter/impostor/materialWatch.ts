import type { Material } from "@babylonjs/core/Materials/material.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { ValueWatch } from "../../../runtime/valueWatch.js";
import type { IPart } from "../parts.js";
import { copiedMembers, translucencyMembers } from "./cardMaterial.js";

const values = [
    ...["albedoColor", "diffuseColor", "emissiveColor", "emissiveIntensity", "specularColor", "metallic", "roughness"],
    ...["microSurface", "alpha", "alphaCutOff", "transparencyMode", "backFaceCulling", "twoSidedLighting"],
    ...["buildId", "buildWasSuccessful"],
    ...["useAlphaFromAlbedoTexture", "useAlphaFromDiffuseTexture", "invertNormalMapX", "invertNormalMapY"],
    ...copiedMembers,
];
const textures = [
    "albedo",
    "diffuse",
    "opacity",
    "bump",
    "emissive",
    "ambient",
    "metallic",
    "specular",
    "reflectivity",
].map((name) => `${name}Texture`);

/** The names under which a material has those members. */
const namesIn = (material: Material, names: string[]): string[] =>
    names.map((name) => (name in material ? name : `_${name}`)).filter((name) => name in material);

/** Tells when the materials of a model would give another impostor. */
export class MaterialWatch extends ValueWatch {
    private readonly names = new WeakMap<Material, { values: string[]; textures: string[] }>();

    public takeChange(parts: readonly IPart[]): boolean {
        for (let index = 0; index < parts.length; index++) {
            this.noteMaterial(parts[index].material);
        }
        return this.endRound();
    }

    /** A bake has no fog, and shows one moment of whatever follows the clock or the pointer. */
    protected override noteInput(input: InputBlock, material: NodeMaterial): void {
        if (!input.isSystemValue && !input.animationType) {
            super.noteInput(input, material);
        }
    }

    private noteMaterial(material: Material): void {
        if (!this.names.has(material)) {
            this.names.set(material, { values: namesIn(material, values), textures: namesIn(material, textures) });
        }
        const names = this.names.get(material)!;
        this.note(material);
        this.noteMembers(material, names.values);
        for (let index = 0; index < names.textures.length; index++) {
            const texture: BaseTexture | undefined = Reflect.get(material, names.textures[index]);
            this.noteTexture(texture);
            this.note(texture?.hasAlpha);
        }
        const { subSurface, attachedBlocks } = material as PBRMaterial & NodeMaterial;
        if (subSurface) {
            this.noteMembers(subSurface, translucencyMembers);
        }
        if (attachedBlocks) {
            this.noteBlocks(attachedBlocks, material as NodeMaterial);
        }
    }

    private noteMembers(owner: object, names: readonly string[]): void {
        for (let index = 0; index < names.length; index++) {
            const value = Reflect.get(owner, names[index]);
            this.note(value);
            if (value?.r !== undefined) {
                this.noteValue(value);
            }
        }
    }
}
