import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { IAtlas } from "../../../core/impostor/atlas.js";
import { surfaceAreaOf, type ITriangles } from "../../../core/impostor/hull.js";
import { hasBlock, isGraph, isPbr } from "../looks/materialKind.js";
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
const memberOf = (owner: object, name: string): unknown => Reflect.get(owner, name) ?? Reflect.get(owner, `_${name}`);

/** The index of the part that has the most area. */
export function findMainPart(parts: readonly IPart[]): number {
    const areas = parts.map(({ vertexData }) => surfaceAreaOf(vertexData as ITriangles));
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
    card.fogEnabled &&= !isGraph(main) || hasBlock(main, "FogBlock");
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
        if (isGraph(main)) {
            // Whatever tone mapping the graph has is baked.
            card.imageProcessingConfiguration = new ImageProcessingConfiguration();
            card.disableLighting = !hasBlock(main, "LightBlock");
            // A graph does not limit its light, and with so dark a colour neither does the card.
            card.diffuseColor.setAll(0.05);
            card.emissiveColor.setAll(card.disableLighting ? 0.05 : 0);
        }
    }
    return card;
}
