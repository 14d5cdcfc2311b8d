import { Atmosphere } from "@babylonjs/addons/atmosphere/atmosphere.js";
import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { ClipmapPlanet, PlanetAtmosphere, type IClipmapSource, type TerrainLayers } from "babylon-clipmaps";
import { mix, smoothstep } from "../shared/patterns.js";
import type { IQuality } from "../showcase/quality.js";
import { coverAsync } from "../showcase/scenery.js";
import { openClimateAsync, planetLandscape } from "./climate.js";

export interface IWorldData {
    heights: IClipmapSource;
    imagery?: IClipmapSource;
    isGenerated: boolean;
}

/** A planet at one quality. One with a sea has air, and unless it has imagery, layers and plants. */
export class World {
    public readonly planet: ClipmapPlanet;
    /** Resolves when the planet is shown. */
    public readonly layers: Promise<TerrainLayers | null>;

    public constructor(data: IWorldData, sun: DirectionalLight, quality: IQuality) {
        const { gridSize, normalDetail } = quality;
        const { heights, imagery } = data;
        this.planet = new ClipmapPlanet("planet", sun.getScene(), { heights, imagery, gridSize, normalDetail });
        if (this.planet.seaLevel !== null) {
            addAir(this.planet, sun);
        }
        this.layers = this.dressAsync(data, sun, quality);
    }

    private async dressAsync(
        data: IWorldData,
        sun: DirectionalLight,
        quality: IQuality,
    ): Promise<TerrainLayers | null> {
        const { planet } = this;
        const [mesh] = planet.meshes;
        if (data.imagery || planet.seaLevel === null) {
            const material = new PBRMaterial("ground", planet.getScene());
            const albedoColor = data.imagery ? Color3.White() : new Color3(0.2, 0.19, 0.18);
            planet.material = Object.assign(material, { albedoColor, metallic: 0, roughness: 1, metallicF0Factor: 0 });
            mesh.onDisposeObservable.add(() => material.dispose());
            return null;
        }
        mesh.isVisible = false;
        const climate = await openClimateAsync(data.isGenerated);
        mesh.onDisposeObservable.add(() => climate.dispose());
        const { layers } = await coverAsync(planet, planetLandscape(climate, quality.textureSize), sun, quality);
        mesh.isVisible = true;
        return layers;
    }
}

function addAir(planet: ClipmapPlanet, sun: DirectionalLight): void {
    const linear = { isLinearSpaceLight: true, isLinearSpaceComposition: true };
    const look = { groundAlbedo: new Color3(0.1, 0.14, 0.16), aerialPerspectiveIntensity: 0.99 };
    const { atmosphere } = new PlanetAtmosphere(
        planet,
        (options) => new Atmosphere("air", planet.getScene(), [sun], { ...options, ...linear, ...look }),
    );
    // From orbit, true haze would turn the forests as blue as the sea. Reaching 1 would recompile its shaders.
    atmosphere.onAfterUpdateVariablesForCameraObservable.add(() => {
        const kilometres = atmosphere.cameraAtmosphereVariables.cameraHeight;
        atmosphere.aerialPerspectiveIntensity = mix(
            look.aerialPerspectiveIntensity,
            0.66,
            smoothstep(2, 60, kilometres),
        );
    });
}
