import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js";
import "@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IDisposable } from "@babylonjs/core/scene.js";
import { TerrainLayers, TerrainScatter, type ClipmapGround, type ClipmapTerrain } from "babylon-clipmaps";
import type { IDaylight } from "../shared/daylight.js";
import { landscapes, type ILandscape, type ISite, type Plant } from "./landscapes.js";
import type { IQuality } from "./quality.js";
import { createWater } from "./water.js";

const shadowRange = 14_000;

/** Sets the lights and the tone mapping for the scenery's PBR materials, or back for plain ones. */
export function exposeForScenery({ sun, skylight }: IDaylight, isOn: boolean): void {
    sun.intensity = isOn ? 3.9 : 1;
    skylight.intensity = isOn ? 1.1 : 1;
    const toneMappingType = ImageProcessingConfiguration.TONEMAPPING_ACES;
    Object.assign(sun.getScene().imageProcessingConfiguration, {
        toneMappingEnabled: true,
        toneMappingType,
        exposure: 1.35,
    });
}

/** Gives a terrain layers, plants, water and shadows, which last as long as it does. */
export async function addSceneryAsync(
    terrain: ClipmapTerrain,
    landscape: keyof typeof landscapes,
    site: ISite,
    daylight: IDaylight,
    quality: IQuality,
): Promise<void> {
    const { casters } = await coverAsync(
        terrain,
        landscapes[landscape](site, quality.textureSize),
        daylight.sun,
        quality,
    );
    if (site.road && landscape === "alpine") {
        const points = site.road.map(([x, z]) => ({ x, z }));
        terrain.edits.addSpline({ points, closed: true, width: 5, falloff: 8, maxGrade: 0.1, paint: "road" });
    }
    if (site.water !== undefined && landscape === "alpine") {
        const water = createWater(site.water, [daylight.sky, ...(quality.hasMirror ? casters : [])]);
        terrain.meshes[0].onDisposeObservable.add(() => water.dispose());
    }
}

/** Gives a terrain or a planet layers, plants and shadows, which last as long as it does. */
export async function coverAsync(
    terrain: ClipmapGround,
    { plants, ...surface }: ILandscape,
    sun: DirectionalLight,
    quality: IQuality,
): Promise<{ layers: TerrainLayers; casters: Mesh[] }> {
    const [ground] = terrain.meshes;
    const { textureSize } = quality;
    const stackSize =
        surface.splatMaps || surface.layers.some(({ name }) => name === "road") ? 2 * (quality.gridSize + 1) : 64;
    const layers = await TerrainLayers.CreateAsync(terrain, { ...surface, textureSize, stackSize });
    layers.anisotropicFilteringLevel = quality.anisotropy;
    layers.cacheSize = Math.min(layers.cacheSize, quality.cacheSize);

    const owned: IDisposable[] = [];
    ground.onDisposeObservable.add(() => owned.forEach((each) => each.dispose()));
    const casters = [ground];
    for (const { castsShadow, ...plant } of plants) {
        const { meshes } = scatter(terrain, plant, quality, owned);
        casters.push(...(castsShadow ? meshes : []));
    }
    if (quality.shadowSize > 0) {
        owned.push(castShadows(casters, sun, quality.shadowSize));
    }
    return { layers, casters };
}

/** A scatter copies a model's triangles and shares its materials, which are added to `owned`. */
function scatter(
    terrain: ClipmapGround,
    plant: Omit<Plant, "castsShadow">,
    quality: IQuality,
    owned: IDisposable[],
): TerrainScatter {
    const { name, model: create, range, ...options } = plant;
    const model = create(terrain.getScene(), quality);
    const result = new TerrainScatter(name, terrain, { ...options, ...model, range: range * quality.plantRange });
    const materials = [model.mesh, ...model.mesh.getChildMeshes()].map(({ material }) => material!);
    owned.push(...materials.flatMap((material) => [...material.getActiveTextures(), material]));
    [model, ...(model.lods ?? [])].forEach(({ mesh }) => mesh.dispose());
    return result;
}

function castShadows(casters: Mesh[], sun: DirectionalLight, size: number): CascadedShadowGenerator {
    const shadows = new CascadedShadowGenerator(size, sun);
    Object.assign(shadows, { lambda: 0.985, stabilizeCascades: true, frustumEdgeFalloff: 0.3 });
    Object.assign(shadows, { bias: 0.002, normalBias: 0.05, filteringQuality: CascadedShadowGenerator.QUALITY_MEDIUM });
    casters.forEach((mesh) => shadows.addShadowCaster(mesh));
    // The last cascade's texels are wider than a tree.
    const groundAlone = casters.slice(0, 1);
    shadows.getShadowMap()!.getCustomRenderList = (cascade) =>
        cascade === shadows.numCascades - 1 ? groundAlone : null;
    // Cascades are cut from the camera's near plane, which backs off with height, at last beyond their range.
    const observer = sun.getScene().onBeforeCameraRenderObservable.add(({ minZ }) => {
        sun.shadowEnabled = minZ < shadowRange / 10;
        shadows.shadowMaxZ = shadowRange;
        shadows.splitFrustum();
    });
    shadows.getShadowMap()!.onDisposeObservable.add(() => observer.remove());
    return shadows;
}
