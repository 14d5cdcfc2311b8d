import type { Material } from "@babylonjs/core/Materials/material.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IAtlas } from "../../../core/impostor/atlas.js";
import type { IPart } from "../parts.js";

/** What a card takes over from the model's main material, where both have it. All else that shows is baked. */
export const copiedMembers = [
    ...["maxSimultaneousLights", "disableLighting", "fogEnabled", "useLogarithmicDepth", "ambientColor"],
    ...["imageProcessingConfiguration", "reflectionTexture", "reflectionColor", "unlit", "specularPower"],
    ...[
        "directIntensity",
        "environmentIntensity",
        "specularIntensity",
        "usePhysicalLightFalloff",
        "useGLTFLightFalloff",
    ],
    ...["metallicF0Factor", "metallicReflectanceColor", "indexOfRefraction", "baseDiffuseRoughness"],
    ...["useEmissiveAsIllumination", "linkEmissiveWithDiffuse", "useRadianceOcclusion"],
];
export const translucencyMembers = ["isTranslucencyEnabled", "translucencyIntensity", "translucencyColor", "tintColor"];

/** The simpler PBR materials keep private what they do not offer. */
export const memberOf = (owner: object, name: string): unknown =>
    Reflect.get(owner, name) ?? Reflect.get(owner, `_${name}`);

const hasBlock = (material: Material, className: string): boolean =>
    !!(material as NodeMaterial).attachedBlocks?.some((block) => block.getClassName() === className);

export const isPbr = (material: Material): boolean =>
    material.getClassName().startsWith("PBR") || hasBlock(material, "PBRMetallicRoughnessBlock");

/** The index of the part that has the most area. */
export function findMainPart(parts: readonly IPart[]): number {
    const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
    const areas = parts.map(({ vertexData: { positions, indices } }) => {
        let area = 0;
        for (let at = 0; at < indices!.length; at += 3) {
            [a, b, c].forEach((corner, index) => corner.fromArray(positions!, 3 * indices![at + index]));
            area += Vector3.CrossToRef(b.subtractInPlace(a), c.subtractInPlace(a), c).length();
        }
        return area;
    });
    return areas.indexOf(Math.max(...areas));
}

/** A material that lights a card as `main` does its mesh. It is `old`, if that is of the right kind. */
export function fitCardMaterial(
    name: string,
    old: Material | null,
    main: Material,
    parts: readonly IPart[],
    atlas: IAtlas,
): Material {
    const Kind = isPbr(main) ? PBRMaterial : StandardMaterial;
    const card = old instanceof Kind ? old : new Kind(name, main.getScene());
    const copy = (to: object, from: object | undefined, names: string[]): void => {
        for (const member of names.filter((each) => from && each in to && memberOf(from, each) !== undefined)) {
            Reflect.set(to, member, memberOf(from!, member));
        }
    };
    Object.assign(card, { backFaceCulling: false, doNotSerialize: true, emissiveColor: Color3.FromArray(atlas.glow) });
    copy(card, main, copiedMembers);
    if (card instanceof PBRMaterial) {
        const [metallic, roughness, occlusion] = atlas.surface;
        const environmentIntensity = occlusion * ((memberOf(main, "environmentIntensity") as number) ?? 1);
        Object.assign(card, { metallic, roughness, environmentIntensity, forceIrradianceInFragment: true });
        copy(card.subSurface, (main as PBRMaterial).subSurface, translucencyMembers);
    } else {
        const colors = parts.map(({ material }) => (material as StandardMaterial).diffuseColor ?? Color3.White());
        card.diffuseColor = new Color3(
            ...(["r", "g", "b"] as const).map((key) => Math.max(...colors.map((color) => color[key]))),
        );
        card.specularColor = Color3.FromArray(atlas.surface);
        if (main.getClassName() === "NodeMaterial") {
            card.disableLighting = !hasBlock(main, "LightBlock");
            // A graph does not limit its light, and with so dark a colour neither does the card.
            card.diffuseColor.setAll(0.05);
            card.emissiveColor.setAll(card.disableLighting ? 0.05 : 0);
        }
    }
    return card;
}
